//! Telling whether two runs gave the same, and showing how they differ.

mod frames;
mod substance;

use std::{collections::HashSet, time::Duration};

use bbmcp_protocol::{Binary, json};
pub use frames::{FrameMatch, Pictures, decode_frames, frames};
use serde_json::{Map, Value};
use similar::TextDiff;
pub(crate) use substance::keep_substance;

use crate::sha256;

/// How base64 begins for a PNG and for a GIF.
pub(crate) const PICTURE_STARTS: [(&str, &str); 2] = [("iVBORw0KGg", "png"), ("R0lGOD", "gif")];

#[derive(Clone, Debug, thiserror::Error)]
#[error("{diff}")]
pub struct Difference {
    /// A unified diff from the expected to the actual, then a line for each pair of pictures.
    pub diff: String,
    pub pictures: Vec<PicturePair>,
}

/// Encoded pictures that differ.
#[derive(Clone, Debug)]
pub struct PicturePair {
    pub expected: Vec<u8>,
    pub actual: Vec<u8>,
    /// A PNG with the differing pixels in red, if the sizes agree.
    pub difference: Option<Vec<u8>>,
    pub verdict: String,
}

/// Compares the values of one run after another's.
#[derive(Default)]
pub struct Comparer {
    /// Frames that were close enough, and so still are when a later call reads them from a file.
    accepted: HashSet<[String; 2]>,
}

/// Key order and number spelling do not count, and pictures count by their pixels. All else must be equal.
pub fn values(expected: &Value, actual: &Value, pictures: Pictures) -> Result<(), Difference> {
    Comparer::default().values(expected, actual, pictures)
}

impl Comparer {
    pub fn values(&mut self, expected: &Value, actual: &Value, mode: Pictures) -> Result<(), Difference> {
        let mut pictures = Vec::new();
        let actual = self.reconcile(expected, actual, mode, &mut pictures);
        if *expected == actual {
            return Ok(());
        }
        let mut diff = unified_diff(&listing(expected), &listing(&actual));
        diff.extend(pictures.iter().map(|pair| format!("{}\n", pair.verdict)));
        Err(Difference { diff, pictures })
    }

    /// `actual`, spelled like `expected` wherever the two count as equal.
    fn reconcile(
        &mut self,
        expected: &Value,
        actual: &Value,
        mode: Pictures,
        differing: &mut Vec<PicturePair>,
    ) -> Value {
        match (expected, actual) {
            _ if expected == actual => expected.clone(),
            (Value::Number(_), Value::Number(_)) if same_json(expected, actual) => expected.clone(),
            (Value::Array(left), Value::Array(right)) => {
                let items = right.iter().enumerate().map(|(at, item)| match left.get(at) {
                    Some(expected) => self.reconcile(expected, item, mode, differing),
                    None => item.clone(),
                });
                items.collect()
            }
            (Value::Object(left), Value::Object(right)) => {
                let shared = left.iter().filter_map(|(key, member)| {
                    Some((key.clone(), self.reconcile(member, right.get(key)?, mode, differing)))
                });
                let mut members: Map<_, _> = shared.collect();
                let added = right.iter().filter(|(key, _)| !left.contains_key(*key));
                members.extend(added.map(|(key, member)| (key.clone(), member.clone())));
                members.into()
            }
            (Value::String(left), Value::String(right)) => {
                let Some((left, right)) = picture_bytes(left).zip(picture_bytes(right)) else {
                    return actual.clone();
                };
                let pair = [sha256(&left), sha256(&right)];
                if !self.accepted.contains(&pair)
                    && let Some(pictures) = frames::differing(left, right, mode)
                {
                    differing.push(pictures);
                    return actual.clone();
                }
                self.accepted.insert(pair);
                expected.clone()
            }
            _ => actual.clone(),
        }
    }
}

/// Equality in which `1` is `1.0`.
pub(crate) fn same_json(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => left.as_f64() == right.as_f64(),
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| same_json(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(key, left)| right.get(key).is_some_and(|right| same_json(left, right)))
        }
        _ => left == right,
    }
}

/// The picture in a text that is base64 or a data URL.
pub(crate) fn picture_bytes(text: &str) -> Option<Vec<u8>> {
    let encoded =
        text.strip_prefix("data:image/").and_then(|url| url.split_once(',')).map_or(text, |url| url.1);
    PICTURE_STARTS.iter().find(|(start, _)| encoded.starts_with(start))?;
    Binary(encoded.to_owned()).decode().ok()
}

/// One line, short enough for a message.
pub(crate) fn abridged(value: &Value) -> String {
    shortened(json::compact(value), 600)
}

pub(crate) fn shortened(mut text: String, limit: usize) -> String {
    if text.len() > limit {
        text.truncate(text.floor_char_boundary(limit));
        text.push('…');
    }
    text
}

fn unified_diff(expected: &str, actual: &str) -> String {
    const MAX_LINES: usize = 80;
    let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(expected, actual);
    let diff = diff.unified_diff().context_radius(4).header("expected", "actual").to_string();
    let mut shown: String =
        diff.lines().take(MAX_LINES).map(|line| shortened(line.into(), 800) + "\n").collect();
    if let Some(more @ 1..) = diff.lines().count().checked_sub(MAX_LINES) {
        shown += &format!("… and {more} more lines\n");
    }
    shown
}

/// A value laid out for reading and diffing: texts line by line, pictures by hash.
pub(crate) fn listing(value: &Value) -> String {
    fn list(label: &str, value: &Value, indent: usize, out: &mut String) {
        let mut line = |text: &str| *out += &format!("{:indent$}{label}{text}\n", "");
        match value {
            Value::Object(members) if !members.is_empty() => {
                if !label.is_empty() {
                    line("");
                }
                let indent = if label.is_empty() { indent } else { indent + 2 };
                members.iter().for_each(|(key, member)| list(&format!("{key}: "), member, indent, out));
            }
            Value::Array(items) if !items.iter().all(Value::is_number) => {
                line("");
                items.iter().for_each(|item| list("- ", item, indent + 2, out));
            }
            Value::String(text) if let Some(bytes) = picture_bytes(text) => {
                line(&format!("picture {}", &sha256(bytes)[..12]));
            }
            Value::String(text) if text.contains('\n') => {
                line("");
                text.split('\n')
                    .for_each(|text| *out += &format!("{:indent$}  |{}\n", "", text.replace('\r', "␍")));
            }
            _ => line(&json::compact(value)),
        }
    }
    let mut out = String::new();
    list("", value, 0, &mut out);
    out
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn shows_the_line_of_a_file_that_differs() {
        let run = |size: Value, line: &str| json!({"size": size, "file": format!("a\n{line}\nc")});
        values(&run(json!(1), "b"), &run(json!(1.0), "b"), Pictures::Exact).unwrap();
        let diff = values(&run(json!(1), "b"), &run(json!(1), "b\r"), Pictures::Exact).unwrap_err().diff;
        assert!(diff.contains("\n-  |b\n+  |b␍\n"), "{diff}");
    }
}
