//! Placeholders for paths and ids, in both directions.

use std::collections::{HashMap, HashSet, VecDeque};

use bbmcp_protocol::Binary;
use serde_json::Value;

use super::{map_texts, masks::Masks, texts, volatile::replace_word, walk_mut};
use crate::{compare::PICTURE_STARTS, sha256};

/// Opens a text that travels as base64.
pub(crate) const BASE64: &str = "[BASE64]";

/// One run's paths and UUIDs, each tied to its placeholder.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// Text and placeholder, longest text first.
    folders: Vec<(String, String)>,
    pub(crate) masks: Masks,
    placeholders: HashMap<String, String>,
    uuids: HashMap<String, String>,
    /// The hash of a text that held a path or id, and the hash of its normalised form.
    hashes: HashMap<String, String>,
}

impl Names {
    pub fn for_root(root: &str) -> Self {
        let mut names = Self::default();
        names.add_folder(root, "[ROOT]");
        names.add_folder(root.rsplit_once('/').map_or(root, |(parent, _)| parent), "[TEMP]");
        names
    }

    pub(crate) fn add_folder(&mut self, folder: &str, placeholder: &str) {
        self.folders.push((folder.to_owned(), placeholder.to_owned()));
        self.folders.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.len()));
    }

    /// Whether the text holds a path or an id.
    pub(crate) fn would_replace(&self, text: &str) -> bool {
        find_uuid(text).is_some() || self.folders.iter().any(|(folder, _)| text.contains(folder))
    }

    /// Numbers UUIDs by first appearance. Given `like`, another run's version of the same value, new ones take
    /// the numbers that are new there, so that a wrong reference still differs.
    pub fn normalise(&mut self, value: &Value, like: Option<&Value>) -> Value {
        self.normalise_from(false, value, like)
    }

    /// `normalise` for what the adapter has put together: a command or a reply.
    pub(crate) fn normalise_own(&mut self, value: &Value) -> Value {
        self.normalise_from(true, value, None)
    }

    fn normalise_from(&mut self, own: bool, value: &Value, like: Option<&Value>) -> Value {
        let mut seen = HashSet::new();
        let mut offered: VecDeque<&str> = (like.map(texts).unwrap_or_default().into_iter())
            .flat_map(|text| uuid_placeholders(text).map(|(_, placeholder)| placeholder))
            .filter(|placeholder| !self.uuids.contains_key(*placeholder) && seen.insert(*placeholder))
            .collect();
        let mut value = unwrap_base64(value);
        map_texts(&mut value, &mut |text| {
            let normalised = self.normalise_text(text, own, &mut offered);
            if let (Some(before), Some(after)) = (text.strip_prefix(BASE64), normalised.strip_prefix(BASE64))
                && before != after
            {
                self.hashes.insert(sha256(before), sha256(after));
            }
            *text = normalised;
        });
        value
    }

    /// The reverse of `normalise`. A placeholder not seen before gets a UUID of its own.
    pub fn realise(&mut self, value: &Value) -> Value {
        let mut value = value.clone();
        map_texts(&mut value, &mut |text| {
            if !text.contains('[') {
                return;
            }
            let mut real = replace_uuid_placeholders(text, |placeholder| self.uuid(placeholder));
            for (folder, placeholder) in &self.folders {
                real = real.replace(placeholder, folder);
            }
            let Some(plain) = real.strip_prefix(BASE64) else { return *text = real };
            self.hashes.insert(sha256(plain), sha256(&text[BASE64.len()..]));
            *text = Binary::encode(plain).0;
        });
        value
    }

    /// The UUID that stands in for a placeholder which nothing else defines.
    pub(crate) fn invented_uuid(placeholder: &str) -> String {
        format!("00000000-0000-4000-8000-{:0>12}", placeholder.trim_matches(|c: char| !c.is_ascii_digit()))
    }

    fn uuid(&mut self, placeholder: &str) -> String {
        if !self.uuids.contains_key(placeholder) {
            self.bind(&Self::invented_uuid(placeholder), placeholder);
        }
        self.uuids[placeholder].clone()
    }

    fn bind(&mut self, uuid: &str, placeholder: &str) {
        self.placeholders.insert(uuid.to_owned(), placeholder.to_owned());
        self.uuids.insert(placeholder.to_owned(), uuid.to_owned());
    }

    fn normalise_text(&mut self, text: &str, own: bool, offered: &mut VecDeque<&str>) -> String {
        if let Some(hash) = self.hashes.get(text) {
            return hash.clone();
        }
        if PICTURE_STARTS.iter().any(|(start, _)| text.starts_with(start)) {
            return text.to_owned();
        }
        let (prefix, text) = text.strip_prefix(BASE64).map_or(("", text), |text| (BASE64, text));
        let mut text = text.to_owned();
        for (folder, placeholder) in &self.folders {
            text = replace_word(&text, folder, placeholder);
        }
        let text = self.masks.apply(text, own);
        let mut normalised = prefix.to_owned();
        let mut rest = &*text;
        while let Some(start) = find_uuid(rest) {
            let uuid = &rest[start..start + UUID_LENGTH];
            if !self.placeholders.contains_key(uuid) {
                let mut fresh = (self.uuids.len() + 1..).map(|number| format!("[UUID-{number}]"));
                let offer = offered.pop_front().map(str::to_owned);
                let placeholder = offer.or_else(|| fresh.find(|fresh| !self.uuids.contains_key(fresh)));
                self.bind(uuid, &placeholder.expect("numbers do not run out"));
            }
            normalised += &rest[..start];
            normalised += &self.placeholders[uuid];
            rest = &rest[start + UUID_LENGTH..];
        }
        normalised + rest
    }
}

/// Each `[UUID-n]`, with where it starts.
fn uuid_placeholders(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices("[UUID-").filter_map(|(start, opening)| {
        let digits = text[start + opening.len()..].bytes().take(9).take_while(u8::is_ascii_digit).count();
        let placeholder = text.get(start..=start + opening.len() + digits)?;
        (digits > 0 && placeholder.ends_with(']')).then_some((start, placeholder))
    })
}

pub(crate) fn replace_uuid_placeholders(text: &str, mut by: impl FnMut(&str) -> String) -> String {
    let (mut replaced, mut done) = (String::new(), 0);
    for (start, placeholder) in uuid_placeholders(text) {
        replaced += &text[done..start];
        replaced += &by(placeholder);
        done = start + placeholder.len();
    }
    replaced + &text[done..]
}

const UUID_LENGTH: usize = 36;

/// Hops from hyphen to hyphen, as most of the text it sees is base64, which has none.
pub(crate) fn find_uuid(text: &str) -> Option<usize> {
    let is_uuid = |bytes: &[u8]| {
        bytes.iter().enumerate().all(|(at, byte)| match at {
            8 | 13 | 18 | 23 => *byte == b'-',
            _ => byte.is_ascii_hexdigit(),
        })
    };
    let mut starts = text.match_indices('-').filter_map(|(at, _)| at.checked_sub(8));
    starts.find(|&start| text.as_bytes().get(start..start + UUID_LENGTH).is_some_and(is_uuid))
}

/// Shows the text inside each base64 `content`, where paths and ids hide. `Names::realise` wraps it again.
pub fn unwrap_base64(value: &Value) -> Value {
    let mut value = value.clone();
    walk_mut(&mut value, &mut |part| {
        let Some(Value::String(content)) = part.get_mut("content") else { return };
        let decoded = Binary(content.clone()).decode().ok().and_then(|bytes| String::from_utf8(bytes).ok());
        if let Some(text) = decoded.filter(|text| !text.is_empty()) {
            *content = format!("{BASE64}{text}");
        }
    });
    value
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const A: &str = "aaaaaaaa-0000-4000-8000-000000000000";
    const B: &str = "bbbbbbbb-0000-4000-8000-000000000000";

    #[test]
    fn reaches_keys_and_base64_and_goes_back() {
        let mut names = Names::for_root("/tmp/x/root");
        let value = json!({A: "/tmp/x/root/a", "content": Binary::encode(format!("{B} {A} /tmp/x/b"))});
        let normalised = names.normalise(&value, None);
        assert_eq!(
            normalised,
            json!({"[UUID-1]": "[ROOT]/a", "content": "[BASE64][UUID-2] [UUID-1] [TEMP]/b"})
        );
        assert_eq!(names.realise(&normalised), value);
    }

    #[test]
    fn takes_another_runs_numbers_but_not_its_references() {
        let mut names = Names::default();
        let recorded = json!(["[UUID-7]", "[UUID-3]"]);
        assert_eq!(names.normalise(&json!([A, B]), Some(&recorded)), recorded);
        assert_eq!(names.normalise(&json!(B), Some(&json!("[UUID-7]"))), "[UUID-3]");
        assert_ne!(Names::default().normalise(&json!([A, A]), Some(&recorded)), recorded);
    }
}
