//! Editing a text in place, for JSON and TOML alike.

use std::ops::Range;

pub fn line_break(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// `text` less the given ranges.
pub fn without(text: &str, mut cuts: Vec<Range<usize>>) -> String {
    cuts.sort_by_key(|cut| cut.start);
    let (mut kept, mut done) = (String::new(), 0);
    for cut in cuts {
        kept += &text[done..cut.start.max(done)];
        done = done.max(cut.end);
    }
    kept + &text[done..]
}
