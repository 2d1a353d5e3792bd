//! Adding and removing our entry in JSON with comments. Both are splices, and one undoes the other exactly;
//! the library's own editor would reflow the lines around them.

use std::ops::Range;

use bbmcp_protocol::json::WITH_COMMENTS;
use jsonc_parser::{
    CollectOptions, ParseOptions, ParseResult, ast::Object, common::Ranged, parse_to_ast, tokens::Token,
};
use serde::Serialize;
use serde_json::{Serializer, Value, json, ser::PrettyFormatter};

use super::{NAME, splice};

/// What a file that we create holds before our entry goes in.
pub const BLANK: &str = "{\n}\n";

const DIALECT: ParseOptions = ParseOptions { allow_trailing_commas: true, ..WITH_COMMENTS };

fn parse(text: &str) -> Result<ParseResult<'_>, String> {
    let options = CollectOptions { tokens: true, ..CollectOptions::default() };
    parse_to_ast(text, &options, &DIALECT).map_err(|error| error.to_string())
}

pub fn value(text: &str) -> Result<Value, String> {
    Ok(parse(text)?.value.map_or_else(|| json!({}), Value::from))
}

/// Adds `entry` as the first member of the object `key`, which is added too if need be.
pub fn insert(text: &str, key: &str, entry: &Value) -> Option<String> {
    let Some(root) = parse(text).ok()?.value else {
        let line_break = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        return insert(&format!("{text}{line_break}{BLANK}"), key, entry);
    };
    let root = root.as_object()?;
    let first_indent = root.properties.first().map(|first| indent_at(text, first.start()));
    let step = first_indent.filter(|indent| !indent.is_empty()).unwrap_or("  ");
    match position(root, key) {
        Some(index) => prepend(text, root.properties[index].value.as_object()?, NAME, entry, step),
        None => prepend(text, root, key, &json!({ NAME: entry }), step),
    }
}

/// Removes our entry, and the object `key` with it if that stands exactly as [`insert`] adds it.
pub fn remove(text: &str, key: &str) -> Option<String> {
    let parsed = parse(text).ok()?;
    let root = parsed.value.as_ref()?.as_object()?;
    let index = position(root, key)?;
    let servers = root.properties[index].value.as_object()?;
    let ours = position(servers, NAME)?;
    let without_servers = cut(text, &parsed, root, index)?;
    let entry = servers.properties[ours].value.clone().into();
    if insert(&without_servers, key, &entry).is_some_and(|again| again == text) {
        return Some(without_servers);
    }
    cut(text, &parsed, servers, ours)
}

/// Of two equal keys, readers take the last.
fn position(object: &Object, key: &str) -> Option<usize> {
    object.properties.iter().rposition(|member| member.name.as_str() == key)
}

fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[text[..offset].rfind('\n').map_or(0, |end| end + 1)..offset];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn prepend(text: &str, object: &Object, key: &str, value: &Value, step: &str) -> Option<String> {
    let inside = object.start() + 1;
    let first = object.properties.first().map(Ranged::start);
    let own_line = text[inside..first.unwrap_or(object.end())].contains('\n');
    let indent = match first {
        Some(first) => indent_at(text, first).to_owned(),
        None => format!("{}{}", indent_at(text, inside), if own_line { step } else { "" }),
    };
    let mut pretty = Vec::new();
    value
        .serialize(&mut Serializer::with_formatter(
            &mut pretty,
            PrettyFormatter::with_indent(step.as_bytes()),
        ))
        .ok()?;
    let (lead, comma) = (if own_line { "\n" } else { "" }, if first.is_some() { "," } else { "" });
    let member = format!("{lead}\"{key}\": {}{comma}", String::from_utf8(pretty).ok()?);
    let member = member.replace('\n', &format!("{}{indent}", splice::line_break(text)));
    Some([&text[..inside], &member, &text[inside..]].concat())
}

/// Takes out one member, one comma beside it, and the blank before it. Comments around it stay.
fn cut(text: &str, parsed: &ParseResult, object: &Object, index: usize) -> Option<String> {
    let member = &object.properties[index];
    let tokens = parsed.tokens.as_ref()?;
    let before = tokens.iter().rfind(|token| token.range.end <= member.start())?;
    let after = tokens.iter().find(|token| token.range.start >= member.end())?;
    let blank_start = text[..member.start()].trim_end().len();
    // The line break that ends a comment must stay, unless another follows.
    let ends_line = text[member.end()..].trim_start_matches(',').starts_with(['\r', '\n']);
    let start = if blank_start == before.range.end || ends_line { blank_start } else { member.start() };
    let comma = [after, before].into_iter().find(|token| token.token == Token::Comma);
    let comma = comma.map(|comma| comma.range.start..comma.range.end);
    Some(splice::without(text, comma.into_iter().chain([Range { start, end: member.end() }]).collect()))
}
