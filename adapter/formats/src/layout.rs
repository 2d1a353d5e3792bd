//! JSON text as Blockbench's exports lay it out.
//!
//! - Tabs indent, and no newline ends the text.
//! - Numbers are rounded to 5 decimals, halves upward, and spelled as JavaScript spells them.
//! - Keys that are whole numbers come first, in ascending order, as in any JavaScript object.
//! - A repeated key keeps its first place and its last value, as there too.
//! - An array stays on one line unless it holds an array or object, or is long.
//! - Unlike Blockbench, this escapes every control character, so that the text is always valid JSON.

pub use bbmcp_protocol::json::round;
use std::{borrow::Cow, fmt::Write};

use indexmap::IndexMap;
use serde_json::Value;

pub type Key = Cow<'static, str>;
/// A plain list, as most objects have a few fixed keys and are only written.
pub type Members = Vec<(Key, Json)>;

/// A JSON value that knows which of its objects stay on one line.
#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    Array(Vec<Json>),
    /// A member to a line.
    Object(Members),
    /// An object on one line, as are the objects directly inside it.
    Line(Members),
}

/// An array is long beyond this many columns, counting 3 for a number and 4 more than its length for a string.
const LONG_ARRAY: usize = 140;

/// Members for the values that are present.
pub fn present(pairs: impl IntoIterator<Item = (&'static str, Option<Json>)>) -> Members {
    members(pairs.into_iter().filter_map(|(key, value)| Some((key, value?))))
}

/// Collects members, as in `members([("uv", uv.into())])`.
pub fn members<K: Into<Key>>(pairs: impl IntoIterator<Item = (K, Json)>) -> Members {
    pairs.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

impl Json {
    pub fn text(&self) -> String {
        let mut out = String::new();
        self.write(&mut out, 0, false);
        out
    }

    fn write(&self, out: &mut String, depth: usize, inline: bool) {
        match self {
            Self::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
            Self::Number(number) => write_number(out, round(*number)),
            Self::Null => out.push_str("null"),
            Self::Text(text) => write_string(out, text),
            Self::Array(items) => {
                write_sequence(out, ['[', ']'], items, depth, !is_tall(items), |out, item| {
                    item.write(out, depth + 1, false);
                })
            }
            Self::Object(members) | Self::Line(members) => {
                let inline = inline || matches!(self, Self::Line(_));
                let write_member = |out: &mut String, key: &str, value: &Self| {
                    write_string(out, key);
                    out.push_str(": ");
                    value.write(out, depth + 1, inline);
                };
                match reordered(members) {
                    Some(ordered) => {
                        write_sequence(out, ['{', '}'], &ordered, depth, inline, |out, (key, value)| {
                            write_member(out, key, value)
                        })
                    }
                    None => write_sequence(out, ['{', '}'], members, depth, inline, |out, (key, value)| {
                        write_member(out, key, value)
                    }),
                }
            }
        }
    }
}

/// The members as a JavaScript object holds them. None if it is plain to see that it holds them as listed.
fn reordered(members: &Members) -> Option<Vec<(&str, &Json)>> {
    const FEW: usize = 12;
    let stays = |(place, (key, _)): (usize, &(Key, Json))| {
        array_index(key).is_none() && members[..place].iter().all(|(earlier, _)| earlier != key)
    };
    if members.len() <= FEW && members.iter().enumerate().all(stays) {
        return None;
    }
    let mut distinct: IndexMap<_, _> = members.iter().map(|(key, value)| (&**key, value)).collect();
    distinct.sort_by_cached_key(|key, _| array_index(key).unwrap_or(u32::MAX));
    Some(distinct.into_iter().collect())
}

fn write_sequence<T>(
    out: &mut String,
    [open, close]: [char; 2],
    items: &[T],
    depth: usize,
    inline: bool,
    write_item: impl Fn(&mut String, &T),
) {
    let break_line = |out: &mut String, depth| {
        out.push('\n');
        out.extend(std::iter::repeat_n('\t', depth));
    };
    out.push(open);
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.push_str(if inline { ", " } else { "," });
        }
        if !inline {
            break_line(out, depth + 1);
        }
        write_item(out, item);
    }
    if !inline && !items.is_empty() {
        break_line(out, depth);
    }
    out.push(close);
}

fn write_number(out: &mut String, number: f64) {
    match number as i32 {
        whole if f64::from(whole) == number => write!(out, "{whole}").expect("a string takes any text"),
        _ if number.is_finite() => out.push_str(&bbmcp_protocol::json::number(number)),
        _ => out.push_str("null"),
    }
}

fn write_string(out: &mut String, text: &str) {
    if text.bytes().all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\') {
        return out.extend(["\"", text, "\""]);
    }
    // Blockbench writes a Windows line end as `\n`.
    out.push_str(&Value::from(text.replace("\r\n", "\n")).to_string());
}

fn is_tall(items: &[Json]) -> bool {
    // Blockbench judges by the first item that is no primitive, so a `null` ahead of an object keeps one line.
    let first_nested =
        items.iter().find(|item| !matches!(item, Json::Bool(_) | Json::Number(_) | Json::Text(_)));
    let columns = |item: &Json| if let Json::Text(text) = item { text.encode_utf16().count() + 4 } else { 3 };
    first_nested.is_some_and(|item| *item != Json::Null)
        || items.iter().map(columns).sum::<usize>() > LONG_ARRAY
}

fn array_index(key: &str) -> Option<u32> {
    key.parse().ok().filter(|_| key == "0" || !key.starts_with(['0', '+']))
}

macro_rules! conversions {
    ($($source:ty => $variant:ident,)*) => {
        $(impl From<$source> for Json {
            fn from(value: $source) -> Self { Self::$variant(value.into()) }
        })*
    };
}

conversions! {
    bool => Bool,
    f64 => Number,
    u8 => Number,
    u16 => Number,
    u32 => Number,
    i32 => Number,
    &str => Text,
    &String => Text,
    String => Text,
    Members => Object,
}

impl<T: Into<Json>, const N: usize> From<[T; N]> for Json {
    fn from(items: [T; N]) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Into<Json>> From<Vec<T>> for Json {
    fn from(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Into<Json>> FromIterator<T> for Json {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect())
    }
}

impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => number.as_f64().map_or(Self::Null, Self::Number),
            Value::String(text) => text.into(),
            Value::Array(items) => items.iter().collect(),
            Value::Object(map) => {
                Self::Object(members(map.iter().map(|(key, value)| (key.clone(), value.into()))))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The expected text is what Blockbench 5.1.5 printed for the same value.
    #[test]
    fn matches_blockbench() {
        let line =
            Json::Line(members([("a", (&json!({"b": [1, 2]})).into()), ("c", (&json!([{"d": 1}])).into())]));
        let value = Json::Object(members([
            ("z", (&json!([0.000005, -0.000005, 1.234567, 1e21, -0.0])).into()),
            ("10", (&json!([])).into()),
            ("2", (&json!({})).into()),
            ("01", (&json!([null, {"e": "\"\\\r\n\té"}])).into()),
            ("line", Json::Null),
            ("line", line),
        ]));
        let expected = "{\n\t\"2\": {},\n\t\"10\": [],\n\t\"z\": [0.00001, 0, 1.23457, 1e+21, 0],\n\t\"01\": [null, {\n\t\t\t\"e\": \"\\\"\\\\\\n\\té\"\n\t\t}],\n\t\"line\": {\"a\": {\"b\": [1, 2]}, \"c\": [\n\t\t\t{\n\t\t\t\t\"d\": 1\n\t\t\t}\n\t\t]}\n}";
        assert_eq!(value.text(), expected);
    }

    #[test]
    fn long_arrays_take_a_line_per_item() {
        let lines = |count| Json::from_iter(vec![1; count]).text().lines().count();
        assert_eq!((lines(46), lines(47)), (1, 49));
    }
}
