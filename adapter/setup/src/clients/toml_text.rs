//! Adding and removing our entry in TOML. Both are splices, and one undoes the other exactly; writing the
//! library's document back would change line ends.

use std::ops::Range;

use serde_json::Value;
use toml_edit::{Document, InlineTable, Item};

use super::{NAME, splice};

/// Tables, strings and lists of strings as they are. Any other value is its spelling, which tells whether it changed.
pub fn value(text: &str) -> Result<Value, String> {
    fn convert(item: &Item, text: &str) -> Value {
        match item.as_table_like() {
            Some(table) => table.iter().map(|(key, item)| (key, convert(item, text))).collect(),
            None => match item.as_array_of_tables() {
                Some(tables) => tables.iter().map(|table| convert(&table.clone().into(), text)).collect(),
                None => {
                    strings(item).unwrap_or_else(|| item.as_str().or_else(|| text.get(item.span()?)).into())
                }
            },
        }
    }
    fn strings(item: &Item) -> Option<Value> {
        item.as_array()?.iter().map(toml_edit::Value::as_str).collect()
    }
    // The error's own rendering would quote the line, which may hold somebody's token.
    let document = Document::parse(text).map_err(|error| {
        let before = text.get(..error.span().unwrap_or_default().start).unwrap_or_default();
        format!("{} on line {}", error.message(), before.split('\n').count())
    })?;
    Ok(convert(document.as_item(), text))
}

/// Appends `entry`, whose members are strings, lists of them and tables of them.
pub fn insert(text: &str, key: &str, entry: &Value) -> Option<String> {
    fn convert(value: &Value) -> Option<toml_edit::Value> {
        match value {
            Value::Array(items) => items.iter().map(convert).collect(),
            Value::Object(members) => {
                let members = members.iter().map(|(key, value)| Some((key.as_str(), convert(value)?)));
                members.collect::<Option<InlineTable>>().map(Into::into)
            }
            _ => value.as_str().map(Into::into),
        }
    }
    let end = splice::line_break(text);
    let mut edited = format!("{text}{}[{key}.{NAME}]{end}", if text.is_empty() { "" } else { end });
    for (name, value) in entry.as_object()? {
        edited += &format!("{name} = {}{end}", convert(value)?);
    }
    Some(edited)
}

/// Removes the lines of our entry, however it is spread over the file. Comment lines stay.
pub fn remove(text: &str, key: &str) -> Option<String> {
    let document = Document::parse(text).ok()?;
    let mut lines = Vec::new();
    collect_lines(text, document.get(key)?.get(NAME)?, &mut lines);
    let start = lines.iter().map(|line| line.start).min()?;
    let is_last = splice::without(text, lines.clone()).len() == start;
    let before = &text[..start];
    if let Some(rest) = before.strip_suffix("\r\n").or_else(|| before.strip_suffix('\n'))
        && (is_last || rest.ends_with('\n'))
    {
        lines.push(rest.len()..start);
    }
    Some(splice::without(text, lines))
}

fn collect_lines(text: &str, item: &Item, lines: &mut Vec<Range<usize>>) {
    let span = match item.as_table() {
        Some(table) => {
            table.iter().for_each(|(_, item)| collect_lines(text, item, lines));
            let has_header = !table.is_implicit() && !table.is_dotted();
            table.span().filter(|_| has_header).map(|span| span.start..span.start)
        }
        None => item.span(),
    };
    lines.extend(span.map(|span| {
        let start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
        start..text[span.end..].find('\n').map_or(text.len(), |end| span.end + end + 1)
    }));
}
