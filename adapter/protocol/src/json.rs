//! JSON as it is read, and as it is written, with numbers spelled as JavaScript spells them: `1`, not `1.0`, and never `-0`.

use std::io;

use jsonc_parser::ParseOptions;
use serde::Serialize;

use crate::limits::MAX_JSON_MARKS;

/// JSON as people keep it in files: comments are allowed, and none of the parser's other liberties.
pub const WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

struct JsNumbers;

impl serde_json::ser::Formatter for JsNumbers {
    fn write_f64<W: ?Sized + io::Write>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        // Most coordinates are whole, and integers print several times faster.
        let whole = value as i32;
        if f64::from(whole) == value {
            return self.write_i32(writer, whole);
        }
        // Where neither uses an exponent, serde_json's quicker spelling is JavaScript's too.
        if (1e-4..1e9).contains(&value.abs()) {
            return serde_json::ser::CompactFormatter.write_f64(writer, value);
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

/// Whether the text has too many commas and brackets to be parsed.
pub fn is_crowded(text: &[u8]) -> bool {
    has_more_marks(text, MAX_JSON_MARKS)
}

/// Whether it has more commas and brackets than `limit`.
pub fn has_more_marks(text: &[u8], limit: usize) -> bool {
    let marks = text.iter().filter(|byte| matches!(byte, b',' | b'[' | b']' | b'{' | b'}'));
    text.len() > limit && marks.count() > limit
}

/// The number that an export holds for `value`.
pub fn round(value: f64) -> f64 {
    let scaled = value * 1e5;
    let below = scaled.floor();
    (if scaled - below >= 0.5 { below + 1.0 } else { below }) / 1e5 + 0.0
}

/// JavaScript's `String(value)`.
pub fn number(value: f64) -> String {
    ryu_js::Buffer::new().format(value).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_spells_a_number_as_javascript_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let digits = 10f64.powi(random.i32(0..17));
            let value = ((random.f64() - 0.5) * digits).round() / digits * 10f64.powi(random.i32(-8..24));
            assert_eq!(compact(&value), number(value));
        }
    }
}
