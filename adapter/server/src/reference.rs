//! Writes the tool reference from the tools' own declarations.

use std::fmt::Write;

use bbmcp_protocol::ErrorCode;
use serde_json::{Value, json};

use crate::{
    schema::{Rule, fields, is_required},
    tools::{Listing, Rank, listed},
};

/// The text of `docs/tools.md`.
pub fn tool_reference() -> String {
    let mut page = include_str!("reference_head.md").to_owned();
    for code in ErrorCode::ALL {
        let _ = writeln!(page, "| `{code}` | {} |", code.meaning());
    }
    let _ = writeln!(page, "\n## Tools");
    for (rank, heading) in [
        (Rank::Main, "The main tools"),
        (Rank::Further, "Further tools"),
        (Rank::SingleStep, "Single steps, which `--tools compact` does not list"),
    ] {
        let tools = listed(Listing::All).filter(|(_, own)| *own == rank);
        let links: Vec<_> = tools.map(|(tool, _)| format!("[`{0}`](#{0})", tool.name)).collect();
        let _ = writeln!(page, "\n{heading}: {}", links.join(" · "));
    }
    for (tool, _) in listed(Listing::All) {
        let schema = tool.schema();
        let _ = writeln!(
            page,
            "\n### {}\n\n{}",
            tool.name,
            schema.about.replace('\n', "\n\n").replace("\n\n- ", "\n- ")
        );
        let mut rows = String::new();
        let (mut parameters, ops) = (Value::from(schema.advertised()), schema.ops());
        // The fields of ops are listed op by op.
        if let Some(ops) = &ops {
            let flat = ops
                .list
                .into_iter()
                .fold(&mut parameters, |tool, list| &mut tool["properties"][list]["items"]);
            flat["properties"] = json!({ ops.tag: flat["properties"][ops.tag] });
        }
        parameter_rows(&parameters, "", &mut rows);
        if !rows.is_empty() {
            let _ = write!(page, "\n| Parameter | Type | Meaning |\n|---|---|---|\n{rows}");
        }
        page.extend(ops.map(|ops| ops.reference(None, &format!("#### {}/", tool.name))));
    }
    page
}

fn parameter_rows(schema: &Value, prefix: &str, rows: &mut String) {
    for branch in schema["anyOf"].as_array().into_iter().flatten() {
        parameter_rows(branch, prefix, rows);
    }
    for (key, mark) in [("items", "[]"), ("additionalProperties", ".*")] {
        if schema[key].is_object() {
            parameter_rows(&schema[key], &format!("{prefix}{mark}"), rows);
        }
    }
    for (key, property) in fields(schema) {
        let name = if prefix.is_empty() { key.clone() } else { format!("{prefix}.{key}") };
        let default = property.get("default").map(|value| format!(", default `{value}`")).unwrap_or_default();
        let meaning =
            property["description"].as_str().unwrap_or_default().replace('\n', " ").replace('|', "\\|");
        let optional = if is_required(schema, key) { "" } else { "?" };
        let _ =
            writeln!(rows, "| `{name}{optional}` | {}{default} | {meaning} |", Rule::of(property).describe());
        parameter_rows(property, &name, rows);
    }
}
