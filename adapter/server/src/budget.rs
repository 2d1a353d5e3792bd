//! Keeps every reply within what clients pass on whole. Tools page what can be asked for in parts; whatever else
//! turns out too long is shortened here.

use bbmcp_protocol::{abridged, json};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

/// Gemini CLI cuts a result at 40,000 characters, and Codex at about as many bytes after quoting it once more.
pub const MAX_REPLY_SIZE: usize = 32_000;
/// What a tool may fill with a page or a listing. The rest is for its summary and its small fields.
pub const REPLY_BUDGET_BYTES: usize = 28_000;
/// A shortened result, with the account of what is missing, leaves room for the summary.
const SHORTENED_SIZE: usize = 29_000;
/// A longer text is worth abridging.
const LONG_TEXT_BYTES: usize = 400;
/// An object with more keys is a map, whose entries may go. One with fewer keeps its fields.
const MAX_FIELDS: usize = 32;
const MAX_NAMED_CUTS: usize = 4;

/// The bytes that JSON text takes inside a JSON string, which is how a reply travels.
pub fn quoted_size(text: &str) -> usize {
    text.len() + text.bytes().filter(|byte| matches!(byte, b'"' | b'\\')).count()
}

pub fn size_of(value: &impl Serialize) -> usize {
    quoted_size(&json::compact(value))
}

/// Whether the arguments say how much they want, or ask for a picture as text. These names mean that in every tool.
pub fn asks_for_bulk(arguments: &Value) -> bool {
    ["limit", "max_bytes"].iter().any(|key| arguments.get(key).is_some()) || arguments["data_url"] == true
}

/// For each place that was shortened, how many items, entries or bytes it lost.
pub type Cuts = IndexMap<String, usize>;

/// Takes the ends off the largest lists in `value`, and the middle out of the largest texts, until it fits.
pub fn shorten(value: &mut Value, name: &str) -> Cuts {
    let mut cuts = Cuts::new();
    while let size = size_of(value)
        && let Some(excess @ 1..) = (size + size_of(&cuts)).checked_sub(SHORTENED_SIZE)
    {
        let (path, lost) = cut(value, name.to_owned(), size, excess);
        *cuts.entry(abridged(&path)).or_default() += lost;
        cuts.truncate(MAX_NAMED_CUTS);
    }
    cuts
}

/// Makes one cut in `value`, which has `size`, or in the part that makes it large.
fn cut(value: &mut Value, path: String, size: usize, excess: usize) -> (String, usize) {
    let (sizes, has_fields): (Vec<_>, _) = match value {
        Value::Array(items) => (items.iter().map(|item| size_of(item) + 1).collect(), false),
        Value::Object(entries) => {
            (entries.iter().map(|entry| size_of(&entry) - 1).collect(), entries.len() <= MAX_FIELDS)
        }
        Value::String(text) => {
            let before = text.len();
            *text = abridged(text);
            return (path, before - text.len());
        }
        _ => unreachable!("only what can be cut is entered"),
    };
    let (index, &largest) = sizes.iter().enumerate().max_by_key(|(_, size)| **size).expect("it is not empty");
    let part = match value {
        Value::Object(entries) => entries.iter_mut().nth(index).map(|(key, part)| (key.clone(), part)),
        _ => value.get_mut(index).map(|part| (index.to_string(), part)),
    };
    if let Some((key, part)) = part.filter(|(_, part)| (has_fields || largest > size / 2) && can_be_cut(part))
    {
        return cut(part, format!("{path}.{key}"), largest, excess);
    }
    // At most half goes at a time, so that two long lists both keep their start.
    let mut room = size.saturating_sub(excess).max(size / 2).min(SHORTENED_SIZE);
    let fitting = sizes.iter().take_while(|size| room.checked_sub(**size).map(|rest| room = rest).is_some());
    let kept = fitting.count().min(sizes.len() - 1);
    match value {
        Value::Array(items) => items.truncate(kept),
        Value::Object(entries) => *entries = std::mem::take(entries).into_iter().take(kept).collect(),
        _ => {}
    }
    (path, sizes.len() - kept)
}

fn can_be_cut(value: &Value) -> bool {
    match value {
        Value::String(text) => text.len() > LONG_TEXT_BYTES,
        Value::Array(items) => !items.is_empty(),
        Value::Object(entries) => !entries.is_empty(),
        _ => false,
    }
}

/// A summary or an error's message, which may quote what it was given.
pub fn shorten_sentence(text: &str) -> String {
    if size_of(&text) > (MAX_REPLY_SIZE - SHORTENED_SIZE) / 3 { abridged(text) } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn random_value(random: &mut fastrand::Rng, room: usize) -> Value {
        let count = [1, 2, 30, 40, 900][random.usize(..5)].min(room / 10);
        match random.u8(..5) {
            _ if room < 20 => random.u32(..).into(),
            0 => ["a", "\"", "中", "\u{1}"][random.usize(..4)].repeat(random.usize(..room)).into(),
            1 | 2 => (0..count).map(|_| random_value(random, room / count / 2)).collect(),
            _ => (0..count).map(|key| (format!("k{key}"), random_value(random, room / count / 2))).collect(),
        }
    }

    #[test]
    fn a_value_of_any_shape_is_made_to_fit_and_keeps_its_small_fields() {
        let (mut random, mut shortened) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..30 {
            let [a, b] = [(); 2].map(|()| random_value(&mut random, 100_000));
            let mut value = json!({"first": 1, "a": a, "b": b, "last": "kept"});
            let whole = value.clone();
            let cuts = shorten(&mut value, "result");
            assert!(size_of(&value) <= SHORTENED_SIZE);
            assert_eq!((&value["first"], &value["last"]), (&json!(1), &json!("kept")));
            assert_eq!(cuts.is_empty(), value == whole);
            shortened += usize::from(value != whole);
        }
        assert!(shortened > 10, "only {shortened} were too long");
    }

    #[test]
    fn two_long_lists_keep_their_starts_and_say_what_they_lost() {
        let list: Vec<_> = (0..20_000).collect();
        let mut value = json!({"a": list, "groups": [{"name": "g", "children": list}]});
        let cuts = shorten(&mut value, "result");
        for (path, kept) in
            [("result.a", &value["a"]), ("result.groups.0.children", &value["groups"][0]["children"])]
        {
            let count = list.len() - cuts[path];
            assert!(count > 1000 && *kept == json!(list[..count]), "{path} keeps {count}");
        }
    }
}
