//! Holds arguments to a simplified schema. A general validator would not do: this one also repairs what clients
//! get wrong harmlessly, and words each fault so that a client can mend it.

use bbmcp_protocol::{Issue, json, limits::MAX_MAGNITUDE};
use serde_json::{Map, Value};

use crate::suggest::closest;

const MAX_ISSUES: usize = 20;

pub fn check(schema: &Value, value: &mut Value) -> Vec<Issue> {
    let mut issues = Vec::new();
    check_value(schema, value, &Path::Root, &mut issues);
    issues
}

/// Borrowed, so that valid arguments cost no allocation.
enum Path<'a> {
    Root,
    Key(&'a Path<'a>, &'a str),
    Index(&'a Path<'a>, usize),
}

impl Path<'_> {
    fn to_vec(&self) -> Vec<Value> {
        let (parent, last) = match self {
            Self::Root => return Vec::new(),
            Self::Key(parent, key) => (parent, Value::from(*key)),
            Self::Index(parent, index) => (parent, Value::from(*index)),
        };
        let mut path = parent.to_vec();
        path.push(last);
        path
    }

    fn report(&self, issues: &mut Vec<Issue>, code: &'static str, message: impl FnOnce() -> String) {
        if issues.len() < MAX_ISSUES {
            issues.push(Issue { code, path: self.to_vec(), message: message() });
        }
    }
}

fn check_value(schema: &Value, value: &mut Value, path: &Path, issues: &mut Vec<Issue>) {
    if value.is_null() && schema["nullable"] == true {
        return;
    }
    decode_text(schema, value);
    if let Some(branches) = schema["anyOf"].as_array() {
        return check_branches(branches, value, path, issues);
    }
    if !has_type(schema, value) {
        return path.report(issues, "invalid_type", || {
            format!("expected {}, got {}.", describe(schema), kind_of(value))
        });
    }
    if let Some(number) = value.as_f64()
        && value.is_f64()
        && schema["type"] == "integer"
    {
        *value = (number as i64).into();
    }
    if schema["enum"].as_array().is_some_and(|allowed| !allowed.contains(value)) {
        return path.report(issues, "invalid_value", || format!("expected {}.", describe(schema)));
    }
    match value {
        Value::Number(number) => check_number(schema, number.as_f64().unwrap_or(f64::MAX), path, issues),
        Value::String(text) => check_text(schema, text, path, issues),
        Value::Array(items) => {
            check_size(schema, ["minItems", "maxItems"], items.len(), "item", path, issues);
            let item_schema = &schema["items"];
            for (index, item) in items.iter_mut().enumerate() {
                check_value(item_schema, item, &Path::Index(path, index), issues);
            }
        }
        Value::Object(object) => check_object(schema, object, path, issues),
        Value::Null | Value::Bool(_) => {}
    }
}

/// Some clients send nested values as JSON text.
fn decode_text(schema: &Value, value: &mut Value) {
    if let Value::String(text) = value
        && text.trim_start().starts_with(['[', '{'])
        && schema.is_object()
        && let Ok(decoded) = serde_json::from_str(text)
        && has_type(schema, &decoded)
    {
        *value = decoded;
    }
}

fn has_type(schema: &Value, value: &Value) -> bool {
    let is = |name: &Value| match name.as_str() {
        Some("string") => value.is_string(),
        Some("number") => value.is_number(),
        Some("integer") => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        Some("boolean") => value.is_boolean(),
        Some("array") => value.is_array(),
        Some("object") => value.is_object(),
        _ => false,
    };
    match &schema["type"] {
        Value::Null => schema["anyOf"]
            .as_array()
            .is_none_or(|branches| branches.iter().any(|branch| has_type(branch, value))),
        Value::Array(names) => names.iter().any(is),
        name => is(name),
    }
}

/// Reports the faults of the branch that the value was most likely meant for.
fn check_branches(branches: &[Value], value: &mut Value, path: &Path, issues: &mut Vec<Issue>) {
    let mut nearest: Option<Vec<Issue>> = None;
    for branch in branches {
        if !has_type(branch, value) {
            continue;
        }
        let mut found = Vec::new();
        check_value(branch, value, path, &mut found);
        if found.is_empty() {
            return;
        }
        // A wrong tag says more about the branch than any other fault.
        let distance =
            |found: &[Issue]| (found.iter().any(|issue| issue.code == "invalid_value"), found.len());
        if nearest.as_ref().is_none_or(|nearest| distance(&found) < distance(nearest)) {
            nearest = Some(found);
        }
    }
    match nearest {
        Some(found) => issues.extend(found.into_iter().take(MAX_ISSUES.saturating_sub(issues.len()))),
        None => path.report(issues, "invalid_type", || {
            format!("expected {}, got {}.", describe_any(branches), kind_of(value))
        }),
    }
}

fn check_number(schema: &Value, number: f64, path: &Path, issues: &mut Vec<Issue>) {
    let widest = if schema["type"] == "integer" { f64::MAX } else { MAX_MAGNITUDE };
    let least = schema["minimum"].as_f64().unwrap_or(-widest);
    let most = schema["maximum"].as_f64().unwrap_or(widest);
    if number < least {
        path.report(issues, "too_small", || format!("must be at least {}.", json::number(least)));
    } else if number > most {
        path.report(issues, "too_big", || format!("must be at most {}.", json::number(most)));
    } else if let Some(bound) = schema["exclusiveMinimum"].as_f64().filter(|bound| number <= *bound) {
        path.report(issues, "too_small", || format!("must be above {}.", json::number(bound)));
    }
}

fn check_text(schema: &Value, text: &str, path: &Path, issues: &mut Vec<Issue>) {
    check_size(schema, ["minLength", "maxLength"], text.chars().count(), "character", path, issues);
    if let Some(pattern) = schema["pattern"].as_str()
        && !regex_lite::Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(text))
    {
        path.report(issues, "invalid_format", || format!("must match {pattern}."));
    }
}

fn check_size(
    schema: &Value,
    bounds: [&str; 2],
    size: usize,
    unit: &str,
    path: &Path,
    issues: &mut Vec<Issue>,
) {
    let [least, most] = bounds.map(|key| schema[key].as_u64().map(|bound| bound as usize));
    let (code, word, bound) = match (least, most) {
        (Some(least), _) if size < least => ("too_small", "at least", least),
        (_, Some(most)) if size > most => ("too_big", "at most", most),
        _ => return,
    };
    let word = if least == most { "exactly" } else { word };
    path.report(issues, code, || format!("needs {word} {}, has {size}.", crate::reply::count(bound, unit)));
}

fn check_object(schema: &Value, object: &mut Map<String, Value>, path: &Path, issues: &mut Vec<Issue>) {
    check_size(schema, ["minProperties", "maxProperties"], object.len(), "key", path, issues);
    let properties = &schema["properties"];
    for key in schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        if !object.contains_key(key) {
            Path::Key(path, key)
                .report(issues, "invalid_type", || format!("is required: {}.", describe(&properties[key])));
        }
    }
    for (key, value) in object {
        let path = Path::Key(path, key);
        match properties.get(key).unwrap_or(&schema["additionalProperties"]) {
            Value::Bool(false) => path.report(issues, "unrecognized_keys", || {
                let known = properties.as_object().into_iter().flat_map(|known| known.keys().cloned());
                match closest(key, known).join(", ") {
                    known if known.is_empty() => "unknown key; none is taken here.".to_owned(),
                    known => format!("unknown key. Closest: {known}."),
                }
            }),
            property => check_value(property, value, &path, issues),
        }
    }
}

/// What a schema takes, in a few words.
pub fn describe(schema: &Value) -> String {
    if let Some(branches) = schema["anyOf"].as_array() {
        return describe_any(branches);
    }
    if let Some(values) = schema["enum"].as_array() {
        return values.iter().map(Value::to_string).collect::<Vec<_>>().join(" or ");
    }
    match (&schema["type"], schema["minItems"].as_u64()) {
        (_, Some(length)) if schema["maxItems"] == length => {
            format!("array of {length} × {}", describe(&schema["items"]))
        }
        (Value::String(name), _) if name == "array" => format!("array of {}", describe(&schema["items"])),
        (Value::String(name), _) => name.clone(),
        (Value::Array(names), _) => names.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" or "),
        _ => "any value".to_owned(),
    }
}

fn describe_any(branches: &[Value]) -> String {
    let distinct: indexmap::IndexSet<_> = branches.iter().map(describe).collect();
    Vec::from_iter(distinct).join(" or ")
}

fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "an array",
        Value::Object(_) => "an object",
    }
}
