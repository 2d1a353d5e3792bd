//! The files that a run leaves.

use std::fs;

use askama::Template;
use bbmcp_protocol::Binary;
use bbmcp_scenarios::compare::{Pictures, frames};
use bbmcp_scene::encode_png;
use serde_json::Value;

use crate::report::Report;

const REPORT: &str = "smoke-report.json";
pub const PAGE: &str = "smoke-report.html";
pub const CHECKLIST: &str = "review-checklist.md";

struct Figure {
    caption: String,
    detail: String,
    png: Binary,
}

#[derive(Template)]
#[template(path = "smoke-report.html")]
struct Page<'a> {
    report: &'a Value,
    figures: Vec<Figure>,
}

#[derive(Template)]
#[template(path = "review-checklist.md", escape = "none")]
struct Checklist<'a> {
    report: &'a Value,
    files: Vec<String>,
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => "unknown".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn backend(report: &Value) -> &'static str {
    match report["backend"].as_str() {
        Some("mock") => "the mock, not a real Blockbench",
        Some(_) => "real Blockbench",
        None => "no editor",
    }
}

fn figures(report: &Report, json: &Value) -> Vec<Figure> {
    let captured = report.frames.iter().zip(items(&json["frames"])).map(|(frame, entry)| Figure {
        caption: format!("{}, at {} s", frame.file, entry["request"]["time"]),
        detail: text(&entry["sha256"]),
        png: Binary::encode(&frame.png),
    });
    let pairs = report.frames.windows(2);
    let compared = pairs.filter_map(|pair| frames(&pair[0].pixels, &pair[1].pixels, Pictures::Rendered));
    let difference = compared.map(|found| Figure {
        caption: "Difference, in red".to_owned(),
        detail: format!("{} of {} covered pixels", found.covered - found.agreeing, found.covered),
        png: Binary::encode(encode_png(&found.difference)),
    });
    captured.chain(difference).collect()
}

pub fn write(report: &Report) -> anyhow::Result<()> {
    let json = report.to_json();
    let path = |name: &str| report.directory.join(name);
    for frame in &report.frames {
        fs::write(path(&frame.file), &frame.png)?;
    }
    fs::write(path(REPORT), format!("{json:#}\n"))?;
    fs::write(path(PAGE), Page { report: &json, figures: figures(report, &json) }.render()?)?;
    if report.failure.is_none() {
        let names = report.frames.iter().map(|frame| frame.file.as_str()).chain([PAGE, REPORT]);
        let files = names.map(|name| report.secrets.hide(&path(name).to_string_lossy())).collect();
        fs::write(path(CHECKLIST), Checklist { report: &json, files }.render()? + "\n")?;
    }
    Ok(())
}
