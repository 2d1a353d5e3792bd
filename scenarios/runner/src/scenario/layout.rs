//! Writing a scenario for people to edit.

use bbmcp_protocol::json;
use serde_json::Value;

/// Leaves room for a key within 110 columns.
const LINE_WIDTH: usize = 96;

/// Indented JSON in which whatever fits on a line stays on it.
pub fn laid_out(value: &Value, indent: usize) -> String {
    let (parts, brackets): (Vec<_>, _) = match value {
        Value::Array(items) => (items.iter().map(|item| laid_out(item, indent + 2)).collect(), ["[", "]"]),
        Value::Object(members) => {
            let member = |(key, member)| format!("{}: {}", json::compact(key), laid_out(member, indent + 2));
            (members.iter().map(member).collect(), ["{", "}"])
        }
        _ => return json::compact(value),
    };
    let ([opening, closing], line) = (brackets, parts.join(", "));
    if line.is_empty() || indent + line.len() < LINE_WIDTH && !line.contains('\n') {
        return format!("{opening}{line}{closing}");
    }
    let margin = " ".repeat(indent);
    format!("{opening}\n{margin}  {}\n{margin}{closing}", parts.join(&format!(",\n{margin}  ")))
}
