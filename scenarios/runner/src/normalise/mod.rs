//! Replacing what varies from run to run by labelled placeholders, so that the rest compares exactly.

mod bbmodel;
mod masks;
mod names;
mod volatile;

pub(crate) use bbmodel::is_project;
pub use bbmodel::{canonical_project, parse_projects};
pub(crate) use names::{BASE64, find_uuid, replace_uuid_placeholders};
pub use names::{Names, unwrap_base64};
use serde_json::Value;
pub(crate) use volatile::{Sizes, observation};

/// Calls `change` on every key and string.
pub(crate) fn map_texts(value: &mut Value, change: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) => change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| map_texts(item, change)),
        Value::Object(members) => {
            let changed = std::mem::take(members).into_iter().map(|(mut key, mut value)| {
                change(&mut key);
                map_texts(&mut value, change);
                (key, value)
            });
            *members = changed.collect();
        }
        _ => {}
    }
}

/// Calls `visit` on `value` and then on everything inside it.
pub(crate) fn walk_mut(value: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    visit(value);
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| walk_mut(item, visit)),
        Value::Object(members) => members.values_mut().for_each(|member| walk_mut(member, visit)),
        _ => {}
    }
}

/// Every key and string, in the order of `map_texts`.
pub(crate) fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(members) => {
            members.iter().flat_map(|(key, value)| [key.as_str()].into_iter().chain(texts(value))).collect()
        }
        _ => Vec::new(),
    }
}
