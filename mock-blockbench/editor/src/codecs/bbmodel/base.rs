//! The adapter's base in a `.bbmodel`.

use bbmcp_protocol::StoredBase;
use serde_json::{Value, json};

use super::fields::Fields;
use crate::paths;

/// `file` is where the project lies.
pub fn read_base(project: &Value, file: Option<&str>) -> StoredBase {
    let base = Fields::of(project).object("mcp_base");
    let folder = file.map_or("/", paths::folder);
    let resolved = |path: &Value| paths::resolve(folder, path.as_str().unwrap_or_default()).into();
    StoredBase {
        paths: base.list("paths").iter().map(resolved).collect(),
        saved: base.text_or("data", ""),
        unsaved: String::new(),
    }
}

pub fn write_base(project: &mut Value, base: &StoredBase, destination: Option<&str>) {
    let named =
        |path: &str| destination.map_or(path.to_owned(), |file| paths::relative(paths::folder(file), path));
    if !base.paths.is_empty() {
        project["mcp_base"] =
            json!({"paths": Vec::from_iter(base.paths.iter().map(|path| named(path))), "data": base.saved});
    }
}
