//! Holds arguments to a simplified schema. A general validator would not do: this one also repairs what clients
//! get wrong harmlessly, and words each fault so that a client can mend it.

use std::sync::LazyLock;

use bbmcp_protocol::{Issue, json, limits::MAX_MAGNITUDE};
use serde_json::{Map, Value};

use super::rule::{Rule, Sizes, Type};
use crate::suggest::closest;

const MAX_ISSUES: usize = 20;

static ANY: LazyLock<Rule> = LazyLock::new(Rule::default);

pub fn check(rule: &Rule, value: &mut Value) -> Vec<Issue> {
    let mut issues = Vec::new();
    check_value(rule, value, &Path::Root, &mut issues);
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

fn check_value(rule: &Rule, value: &mut Value, path: &Path, issues: &mut Vec<Issue>) {
    if value.is_null() && rule.nullable {
        return;
    }
    decode_text(rule, value);
    if !rule.takes_type_of(value) {
        return path.report(issues, "invalid_type", || {
            format!("expected {}, got {}.", rule.describe(), kind_of(value))
        });
    }
    if let (Some(tag), Value::Object(object)) = (&rule.tag, &mut *value) {
        return check_op(tag, &rule.branches, object, path, issues);
    }
    if !rule.branches.is_empty() {
        return check_branches(&rule.branches, value, path, issues);
    }
    if let Some(number) = value.as_f64()
        && value.is_f64()
        && rule.types == [Type::Integer]
    {
        *value = (number as i64).into();
    }
    if rule.allowed.as_ref().is_some_and(|allowed| !allowed.contains(value)) {
        return path.report(issues, "invalid_value", || format!("expected {}.", rule.describe()));
    }
    match value {
        Value::Number(number) => check_number(rule, number.as_f64().unwrap_or(f64::MAX), path, issues),
        Value::String(text) => check_text(rule, text, path, issues),
        Value::Array(items) => {
            check_size(rule.item_count, items.len(), "item", path, issues);
            let item_rule = rule.items.as_deref().unwrap_or(&ANY);
            for (index, item) in items.iter_mut().enumerate() {
                check_value(item_rule, item, &Path::Index(path, index), issues);
            }
        }
        Value::Object(object) => check_object(rule, object, path, issues),
        Value::Null | Value::Bool(_) => {}
    }
}

/// Some clients send nested values, numbers and booleans as JSON text.
fn decode_text(rule: &Rule, value: &mut Value) {
    if let Value::String(text) = &*value
        && (text.trim_start().starts_with(['[', '{']) || !rule.takes_as_text(value))
        && !rule.takes_anything()
        && !json::is_crowded(text.as_bytes())
        && let Ok(decoded) = serde_json::from_str::<Value>(text)
        && !decoded.is_string()
        && rule.takes_type_of(&decoded)
    {
        *value = decoded;
    }
}

/// Holds an object to the op that its tag names, and puts the tag first.
fn check_op(tag: &str, ops: &[Rule], object: &mut Map<String, Value>, path: &Path, issues: &mut Vec<Issue>) {
    let name = object.shift_remove(tag);
    let is_named = |op: &&Rule| name.as_ref().is_some_and(|name| op.properties[tag].takes_as_text(name));
    let Some((op, name)) = ops.iter().find(is_named).zip(name.clone()) else {
        let names = || ops.iter().map(|op| op.properties[tag].describe()).collect::<Vec<_>>().join(" or ");
        return match name {
            None => {
                Path::Key(path, tag).report(issues, "invalid_type", || format!("is required: {}.", names()))
            }
            Some(_) => {
                Path::Key(path, tag).report(issues, "invalid_value", || format!("expected {}.", names()))
            }
        };
    };
    for (key, value) in object.iter_mut() {
        let path = Path::Key(path, key);
        match op.properties.get(key) {
            Some(field) => check_value(field, value, &path, issues),
            None if ops.iter().any(|other| other.properties.contains_key(key)) => {
                path.report(issues, "custom", || {
                    let own: Vec<_> =
                        op.properties.keys().map(String::as_str).filter(|key| *key != tag).collect();
                    format!("Not used by {tag} {name}, which takes: {}.", own.join(", "))
                })
            }
            None => report_unknown(op, key, &path, issues),
        }
    }
    object.shift_insert(0, tag.to_owned(), name);
    for key in op.required.iter().filter(|key| !object.contains_key(*key)) {
        Path::Key(path, key).report(issues, "custom", || "Required here.".to_owned());
    }
}

/// Reports the faults of the branch that the value was most likely meant for.
fn check_branches(branches: &[Rule], value: &mut Value, path: &Path, issues: &mut Vec<Issue>) {
    let mut nearest: Option<Vec<Issue>> = None;
    for branch in branches {
        if !branch.takes_type_of(value) {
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
    issues.extend(nearest.into_iter().flatten().take(MAX_ISSUES.saturating_sub(issues.len())));
}

fn check_number(rule: &Rule, number: f64, path: &Path, issues: &mut Vec<Issue>) {
    let widest = if rule.types == [Type::Integer] { f64::MAX } else { MAX_MAGNITUDE };
    let (least, most) = (rule.minimum.unwrap_or(-widest), rule.maximum.unwrap_or(widest));
    if number < least {
        path.report(issues, "too_small", || format!("must be at least {}.", json::number(least)));
    } else if number > most {
        path.report(issues, "too_big", || format!("must be at most {}.", json::number(most)));
    } else if let Some(bound) = rule.exclusive_minimum.filter(|bound| number <= *bound) {
        path.report(issues, "too_small", || format!("must be above {}.", json::number(bound)));
    }
}

fn check_text(rule: &Rule, text: &str, path: &Path, issues: &mut Vec<Issue>) {
    check_size(rule.characters, text.chars().count(), "character", path, issues);
    if let Some(pattern) = rule.pattern.as_ref().filter(|pattern| !pattern.is_match(text)) {
        path.report(issues, "invalid_format", || format!("must match {pattern}."));
    }
}

fn check_size([least, most]: Sizes, size: usize, unit: &str, path: &Path, issues: &mut Vec<Issue>) {
    let (code, word, bound) = match (least, most) {
        (Some(least), _) if size < least => ("too_small", "at least", least),
        (_, Some(most)) if size > most => ("too_big", "at most", most),
        _ => return,
    };
    let word = if least == most { "exactly" } else { word };
    path.report(issues, code, || format!("needs {word} {}, has {size}.", crate::reply::count(bound, unit)));
}

fn check_object(rule: &Rule, object: &mut Map<String, Value>, path: &Path, issues: &mut Vec<Issue>) {
    check_size(rule.key_count, object.len(), "key", path, issues);
    for key in rule.required.iter().filter(|key| !object.contains_key(*key)) {
        Path::Key(path, key)
            .report(issues, "invalid_type", || format!("is required: {}.", rule.properties[key].describe()));
    }
    for (key, value) in object {
        let path = Path::Key(path, key);
        match rule.properties.get(key).or(rule.other_values.as_deref()) {
            None if rule.refuses_other_keys => report_unknown(rule, key, &path, issues),
            property => check_value(property.unwrap_or(&ANY), value, &path, issues),
        }
    }
}

fn report_unknown(rule: &Rule, key: &str, path: &Path, issues: &mut Vec<Issue>) {
    path.report(issues, "unrecognized_keys", || {
        match closest(key, rule.properties.keys().cloned()).join(", ") {
            known if known.is_empty() => "unknown key; none is taken here.".to_owned(),
            known => format!("unknown key. Closest: {known}."),
        }
    });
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
