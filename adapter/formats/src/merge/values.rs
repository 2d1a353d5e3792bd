//! Comparing JSON values by what they say, not by how they are spelled.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    fmt::Write,
};

use bbmcp_animation::values::round_time;
use bbmcp_protocol::{json, sha256};
use indexmap::IndexMap;
use serde_json::{Map, Value};

use crate::{
    parse_json,
    write_back::{BOOKKEEPING, time_in},
};

/// A key that no file has, under which a Java element carries its identity during a merge.
pub(super) const TAG: &str = "\0";

/// `"0.50"` and `"0.5"` are one key.
pub(super) fn plain_key(key: &str) -> Cow<'_, str> {
    time_in(key).map_or(key.into(), |time| json::number(round_time(time)).into())
}

/// By plain key, with the key as it is written.
pub(super) fn members(object: &Map<String, Value>) -> IndexMap<Cow<'_, str>, (&String, &Value)> {
    let mut members = IndexMap::with_capacity(object.len());
    for (key, value) in object {
        // Two spellings of one time in one file are both kept.
        let plain = Some(plain_key(key)).filter(|plain| !members.contains_key(plain));
        members.insert(plain.unwrap_or_else(|| format!("{key} ").into()), (key, value));
    }
    members
}

/// A keyframe's `{"vector": V}` is `V`.
fn bare(value: &Value) -> &Value {
    value
        .as_object()
        .filter(|object| object.len() == 1)
        .and_then(|object| object.get("vector"))
        .unwrap_or(value)
}

pub(super) fn same(a: &Value, b: &Value) -> bool {
    match (bare(a), bare(b)) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Value::Object(a), Value::Object(b)) if a.len() == b.len() => {
            let respelled = std::cell::LazyCell::new(|| members(b));
            a.iter().all(|(key, a)| {
                let b = b.get(key).or_else(|| Some(respelled.get(&plain_key(key))?.1));
                b.is_some_and(|b| same(a, b))
            })
        }
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (a, b) => a == b,
    }
}

/// Equal for values that are the [`same`].
pub(super) fn plain_text(value: &Value) -> String {
    fn write(value: &Value, text: &mut String) {
        match bare(value) {
            Value::Array(items) => {
                text.push('[');
                items.iter().for_each(|item| write(item, text));
                text.push(']');
            }
            Value::Object(object) => {
                text.push('{');
                let mut members = members(object);
                members.sort_keys();
                for (key, (_, member)) in members.iter().filter(|(key, _)| *key != TAG) {
                    let _ = write!(text, "{key:?}");
                    write(member, text);
                }
                text.push('}');
            }
            Value::Number(number) => *text += &json::number(number.as_f64().unwrap_or_default()),
            other => *text += &other.to_string(),
        }
        text.push(',');
    }
    let mut text = String::new();
    write(value, &mut text);
    text
}

/// Projects store these, so the method must never change.
pub(super) fn print(bytes: impl AsRef<[u8]>) -> u32 {
    u32::from_str_radix(&sha256(bytes)[..8], 16).expect("a hash is written in hex")
}

pub(super) fn without_bookkeeping(mut value: Value) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(strip),
            Value::Object(members) => {
                members.retain(|key, _| !BOOKKEEPING.contains(&key.as_str()));
                members.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    strip(&mut value);
    value
}

/// Whose UVs they are.
#[derive(PartialEq, Eq, Hash)]
enum Owner {
    Model,
    /// A side of the cubes with this name, or in the bone with it.
    Named(String),
    /// A side of the Java elements at this place.
    Placed(String),
}

type Uvs = HashMap<Owner, HashSet<String>>;

fn uvs_in(text: &str) -> Uvs {
    fn collect(value: &Value, key: &str, [name, place]: [Option<&Value>; 2], uvs: &mut Uvs) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| collect(item, key, [name, place], uvs)),
            Value::Object(members) => {
                let (name, place) = (members.get("name").or(name), members.get("from").or(place));
                if let Some(uv) = members.get("uv").filter(|uv| uv.is_array()) {
                    let side = |of| plain_text(of) + key;
                    let owners = [
                        Some(Owner::Model),
                        name.map(side).map(Owner::Named),
                        place.map(side).map(Owner::Placed),
                    ];
                    for owner in owners.into_iter().flatten() {
                        uvs.entry(owner).or_default().insert(plain_text(uv));
                    }
                }
                members.iter().for_each(|(key, member)| collect(member, key, [name, place], uvs));
            }
            _ => {}
        }
    }
    let mut uvs = Uvs::new();
    collect(&parse_json(text.as_bytes()).unwrap_or_default(), "", [None; 2], &mut uvs);
    uvs
}

/// Whether faces have left their places on the texture for others, or swapped them, between two versions of a
/// model's file.
pub fn have_uvs_moved(before: &str, now: &str) -> bool {
    before != now && {
        let (before, now) = (uvs_in(before), uvs_in(now));
        let mut pairs = before.iter().filter_map(|(owner, before)| Some((before, now.get(owner)?)));
        pairs.any(|(before, now)| !before.is_subset(now) && !now.is_subset(before))
    }
}

/// Whether faces that a model's file had `before` are no longer in it.
pub fn have_faces_gone(before: &str, now: &str) -> bool {
    before != now && {
        let (before, now) = (uvs_in(before), uvs_in(now));
        let mut lasting = before.iter().filter(|(owner, _)| !matches!(owner, Owner::Placed(_)));
        lasting.any(|(owner, before)| now.get(owner).is_none_or(|now| !before.is_subset(now)))
    }
}
