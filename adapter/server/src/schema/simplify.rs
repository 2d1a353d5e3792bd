//! Reduces what schemars emits to the subset that every client reads: no `null` types, `format`, `const` or
//! `oneOf`, and plain string enums.

use serde_json::{Map, Value};

type Schema = Map<String, Value>;

fn for_each_subschema(schema: &mut Schema, visit: fn(&mut Value)) {
    for (key, value) in schema {
        match (key.as_str(), value) {
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(visit),
            ("anyOf", Value::Array(branches)) => branches.iter_mut().for_each(visit),
            ("items" | "additionalProperties", subschema) => visit(subschema),
            _ => {}
        }
    }
}

pub fn simplify(schema: &mut Value) {
    let Value::Object(schema) = schema else { return };
    schema.retain(|key, value| match key.as_str() {
        "title" | "format" => false,
        "default" => !(value.is_null() || *value == false),
        _ => true,
    });
    if let Some(branches) = schema.shift_remove("oneOf") {
        schema.insert("anyOf".into(), branches);
    }
    if let Some(only) = schema.shift_remove("const") {
        schema.insert("enum".into(), vec![only].into());
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = &types[..] {
            schema["type"] = only.clone();
        }
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = unwrap_lines(description);
    }
    for_each_subschema(schema, simplify);
    merge_branches(schema);
    if schema.contains_key("properties") {
        schema.entry("additionalProperties").or_insert(false.into());
    }
}

/// Doc comments are wrapped for the source; list items and paragraphs keep their own lines.
fn unwrap_lines(text: &str) -> String {
    let paragraphs = text.split("\n\n").map(|paragraph| {
        let items = paragraph.split("\n- ").map(|item| item.split_whitespace().collect::<Vec<_>>().join(" "));
        items.collect::<Vec<_>>().join("\n- ")
    });
    paragraphs.collect::<Vec<_>>().join("\n")
}

fn merge_branches(schema: &mut Schema) {
    let Some(Value::Array(branches)) = schema.shift_remove("anyOf") else { return };
    let nested = |branch: Value| {
        branch.get("anyOf").and_then(Value::as_array).cloned().unwrap_or_else(|| vec![branch])
    };
    let mut branches: Vec<_> =
        branches.into_iter().flat_map(nested).filter(|branch| branch["type"] != "null").collect();
    if branches.len() > 1
        && branches.iter().all(|branch| branch["type"] == "string" && branch["enum"].is_array())
    {
        let values: Vec<_> =
            branches.iter().filter_map(|branch| branch["enum"].as_array()).flatten().collect();
        branches = vec![serde_json::json!({ "type": "string", "enum": values })];
    }
    match &mut branches[..] {
        [Value::Object(only)] => {
            for (key, value) in std::mem::take(only) {
                schema.entry(key).or_insert(value);
            }
        }
        _ => drop(schema.insert("anyOf".into(), branches.into())),
    }
}

/// Takes out what is enforced but trips some client: `null`, and the enums of numbers that Gemini's API refuses.
pub fn hide_unportable(schema: &mut Value) {
    let Value::Object(schema) = schema else { return };
    schema.shift_remove("nullable");
    if let Some(Value::Array(values)) = schema.get("enum")
        && !values.iter().all(Value::is_string)
    {
        let values: Vec<_> = values.iter().map(Value::to_string).collect();
        let said = schema.get("description").and_then(Value::as_str).unwrap_or_default();
        let description = format!("{said} One of {}.", values.join(", "));
        schema.insert("description".into(), description.trim_start().into());
        schema.shift_remove("enum");
    }
    for_each_subschema(schema, hide_unportable);
}
