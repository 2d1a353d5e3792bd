//! Finding things in Molang text outside of brackets.

use bbmcp_protocol::limits::{MAX_MOLANG_BYTES, MAX_MOLANG_DEPTH};

/// Each byte that lies in no bracket, with its position. Brackets themselves are left out.
pub(crate) fn top_level(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut depth = 0isize;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        depth += depth_change(byte);
        depth == 0 && depth_change(byte) == 0
    })
}

fn depth_change(byte: u8) -> isize {
    match byte {
        b'(' | b'{' => 1,
        b')' | b'}' => -1,
        _ => 0,
    }
}

/// The lowest bracket depth that the text reaches, and the depth at its end. Both are 0 if it is balanced.
pub(crate) fn lowest_and_final_depth(text: &str) -> (isize, isize) {
    text.bytes().fold((0, 0), |(lowest, depth), byte| {
        let depth = depth + depth_change(byte);
        (lowest.min(depth), depth)
    })
}

/// Whether the text is past the limits at first sight. Parsers go over it once more for each level.
pub(crate) fn is_too_complex(text: &str) -> bool {
    let mut depth = 0;
    text.len() > MAX_MOLANG_BYTES
        || text.bytes().any(|byte| {
            depth += depth_change(byte);
            depth > MAX_MOLANG_DEPTH as isize
        })
}

/// A text with the punctuation that lies in no bracket, so that trying many symbols goes over it only once.
pub(crate) struct Level<'a> {
    pub text: &'a str,
    marks: Vec<usize>,
}

impl<'a> Level<'a> {
    pub fn of(text: &'a str) -> Self {
        let marks = top_level(text).filter(|&(_, byte)| byte.is_ascii() && !is_name_byte(byte));
        Self { text, marks: marks.map(|(at, _)| at).collect() }
    }

    fn places(&self, symbol: &str) -> impl Iterator<Item = usize> {
        self.marks.iter().copied().filter(move |at| self.text[*at..].starts_with(symbol))
    }

    pub fn split_first(&self, symbol: &str) -> Option<(&'a str, &'a str)> {
        self.places(symbol).next().map(|at| (&self.text[..at], &self.text[at + symbol.len()..]))
    }

    /// Splits at each `symbol` whose preceding text `accepts` agrees to.
    pub fn split_where(&self, symbol: &str, accepts: impl Fn(&str) -> bool) -> Vec<&'a str> {
        let mut pieces = Vec::new();
        let mut start = 0;
        for at in self.places(symbol) {
            if at >= start && accepts(&self.text[..at]) {
                pieces.push(&self.text[start..at]);
                start = at + symbol.len();
            }
        }
        pieces.push(&self.text[start..]);
        pieces
    }

    pub fn split(&self, symbol: &str) -> Vec<&'a str> {
        self.split_where(symbol, |_| true)
    }
}

pub(crate) fn split<'a>(text: &'a str, symbol: &str) -> Vec<&'a str> {
    Level::of(text).split(symbol)
}

/// Digits with an optional minus and fraction: the only spelling of a number that every dialect reads.
pub(crate) fn plain_number(text: &str) -> Option<f64> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    unsigned.splitn(2, '.').all(is_digits).then(|| text.parse().ok())?
}

pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.')
}

/// The variable and value of `v.name=value`, given lower-case text without whitespace.
pub(crate) fn assignment(text: &str) -> Option<(&str, &str)> {
    let (name, value) = text.split_at(text.bytes().position(|byte| !is_name_byte(byte))?);
    let value = value.strip_prefix('=').filter(|value| !value.starts_with('='))?;
    let (prefix, key) = name.split_once('.')?;
    let assignable =
        matches!(prefix, "v" | "t" | "variable" | "temp") && !key.is_empty() && !key.contains('.');
    assignable.then_some((name, value))
}

/// The text as parsers see it: in lower case and without whitespace.
pub(crate) fn squeeze(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_whitespace()).map(|letter| letter.to_ascii_lowercase()).collect()
}
