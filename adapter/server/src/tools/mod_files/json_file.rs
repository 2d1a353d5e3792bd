//! A JSON file of the approved folder.

use bbmcp_assets::{AssetKind, Source, names::file_name};
use bbmcp_formats::{Fault, Notes, parse_json, parse_whole_json};
use serde_json::Value;

use crate::{Result, call::Call, tools::remarks::shortened};

pub struct JsonFile {
    /// Absolute.
    pub path: String,
    pub value: Value,
    /// A `.bbmodel` that is too large to send has no `value`. The editor can read it itself.
    pub is_too_large: bool,
    bytes: Vec<u8>,
}

fn is_bbmodel(path: &str) -> bool {
    path.trim().to_lowercase().ends_with(".bbmodel")
}

impl JsonFile {
    pub async fn read(call: &mut Call<'_>, path: &str) -> Result<Self> {
        let (path, bytes) = call.read_file(path).await?;
        // Blockbench, unlike the game, reads to the end.
        let parse = if is_bbmodel(&path) { parse_whole_json } else { parse_json };
        let value = parse(&bytes).map_err(|fault| fault.in_file(&path))?;
        Ok(Self { path, value, is_too_large: false, bytes })
    }

    /// As [`Self::read`], for a file that may be opened as a project.
    pub async fn read_to_open(call: &mut Call<'_>, path: &str) -> Result<Self> {
        match Self::read(call, path).await {
            Err(error) if is_bbmodel(path) && error.detail("limit").is_some() => {
                let path = error.detail("path").and_then(Value::as_str).unwrap_or(path).to_owned();
                Ok(Self { path, value: Value::Null, is_too_large: true, bytes: Vec::new() })
            }
            outcome => outcome,
        }
    }

    /// Gives a fault in this file its path and line.
    pub fn check<T>(&self, outcome: Result<T, Fault>) -> Result<T> {
        outcome.map_err(|fault| fault.in_file(&self.path, &String::from_utf8_lossy(&self.bytes)))
    }

    pub fn is_project(&self) -> bool {
        is_bbmodel(&self.path) || self.value["meta"]["model_format"].is_string()
    }

    /// Keeps the file for writing back, and adds what its reader noted to `warnings`.
    pub fn into_source(
        self,
        kind: AssetKind,
        baseline: String,
        notes: Notes,
        warnings: &mut Vec<String>,
    ) -> Source {
        let mut source =
            Source::read(kind, &self.path, String::from_utf8_lossy(&self.bytes).into_owned(), baseline);
        source.dropped = shortened(notes.dropped);
        warnings.extend(notes.warnings);
        if !source.dropped.is_empty() {
            let (name, keys) = (file_name(&self.path), source.dropped.join(", "));
            warnings.push(format!("Only an export over {name} keeps these keys of it: {keys}."));
        }
        source
    }
}
