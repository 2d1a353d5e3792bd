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

pub(crate) fn split_first<'a>(text: &'a str, symbol: &str) -> Option<(&'a str, &'a str)> {
    let (at, _) = top_level(text).find(|&(at, _)| text.as_bytes()[at..].starts_with(symbol.as_bytes()))?;
    Some((&text[..at], &text[at + symbol.len()..]))
}

/// Splits at each top-level `symbol` whose preceding text `accepts` agrees to.
pub(crate) fn split_where<'a>(text: &'a str, symbol: &str, accepts: impl Fn(&str) -> bool) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, _) in top_level(text) {
        if at >= start && text.as_bytes()[at..].starts_with(symbol.as_bytes()) && accepts(&text[..at]) {
            pieces.push(&text[start..at]);
            start = at + symbol.len();
        }
    }
    pieces.push(&text[start..]);
    pieces
}

pub(crate) fn split<'a>(text: &'a str, symbol: &str) -> Vec<&'a str> {
    split_where(text, symbol, |_| true)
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
