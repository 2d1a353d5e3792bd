//! Calls in stored scenarios and recordings that have since moved to another tool.

use serde_json::Value;

/// The tool that now takes a call which was made to `tool`.
pub fn present_tool<'a>(tool: &'a str, args: &Value) -> &'a str {
    let saves = ["output_path", "gif_path", "overwrite"].iter().any(|key| args.get(key).is_some());
    if tool == "capture_sheet" && saves { "save_sheet" } else { tool }
}
