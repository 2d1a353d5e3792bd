//! JSON with numbers spelled as JavaScript spells them: `1`, not `1.0`, and never `-0`.

use std::io;

use serde::Serialize;

struct JsNumbers;

impl serde_json::ser::Formatter for JsNumbers {
    fn write_f64<W: ?Sized + io::Write>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        // Most coordinates are whole, and integers print several times faster.
        let whole = value as i32;
        if f64::from(whole) == value {
            return self.write_i32(writer, whole);
        }
        writer.write_all(ryu_js::Buffer::new().format_finite(value).as_bytes())
    }
}

pub fn compact(value: &impl Serialize) -> String {
    let mut text = Vec::with_capacity(256);
    value
        .serialize(&mut serde_json::Serializer::with_formatter(&mut text, JsNumbers))
        .expect("our types serialise to JSON");
    String::from_utf8(text).expect("serde_json writes UTF-8")
}

/// JavaScript's `String(value)`.
pub fn number(value: f64) -> String {
    ryu_js::Buffer::new().format(value).to_owned()
}
