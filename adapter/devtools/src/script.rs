//! What is sent to the page and how its answers are read, apart from any socket: from WSL, PowerShell
//! carries both.

use std::path::Path;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

use crate::Error;

/// A script with its argument.
pub struct Evaluation {
    /// Of `Runtime.evaluate`.
    pub params: Value,
}

impl Evaluation {
    /// `script` declares `function main(argument)`, which may be `async`, and any helpers. None of them
    /// becomes a global. The argument and the result travel as JSON, with `undefined` as null.
    pub fn new(script: &str, argument: &impl Serialize) -> Self {
        let argument = Value::from(json!(argument).to_string());
        let expression = format!("(async () => {{\n{script}\nreturn main(JSON.parse({argument}));\n}})()");
        Self { params: json!({ "expression": expression, "awaitPromise": true, "returnByValue": true }) }
    }

    /// Gives `true` once Blockbench has started and loaded its installed plugins.
    pub fn readiness() -> Self {
        Self::new(include_str!("../scripts/ready.js"), &())
    }

    /// Electron lets the page hold up its closing, and Blockbench does so to ask about unsaved tabs.
    pub fn allow_closing() -> Self {
        Self::new("function main() { Blockbench.addFlag('allow_closing'); }", &())
    }

    /// What a script returned, from the result of `Runtime.evaluate`.
    pub fn value<T: DeserializeOwned>(mut result: Value) -> Result<T, Error> {
        if let Some(details) = result.get("exceptionDetails") {
            let exception = &details["exception"];
            let texts = [&exception["description"], &exception["value"], &details["text"]];
            return Err(Error::Thrown(texts.into_iter().find_map(Value::as_str).unwrap_or_default().into()));
        }
        let value = result.pointer_mut("/result/value").map(Value::take).unwrap_or_default();
        serde_json::from_value(value).map_err(Error::UnparseableResult)
    }
}

/// A plugin to load. Its id is its file's name, less `.js`.
#[derive(Clone, Debug, Serialize)]
pub struct PluginFile {
    path: String,
    settings: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Loading {
    Loaded,
    Failed(String),
    SettingMissing(String),
}

impl PluginFile {
    /// `path` is absolute, as Blockbench's system spells it.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().to_string_lossy().into_owned(), settings: Map::new() }
    }

    /// Gives one of the plugin's settings its value before the plugin first reads it.
    #[must_use]
    pub fn setting(mut self, id: impl Into<String>, value: impl Into<Value>) -> Self {
        self.settings.insert(id.into(), value.into());
        self
    }

    pub fn evaluation(&self) -> Evaluation {
        Evaluation::new(include_str!("../scripts/load_plugin.js"), self)
    }

    /// Reads the result of [`Self::evaluation`].
    pub fn outcome(&self, result: Value) -> Result<(), Error> {
        match Evaluation::value(result) {
            Ok(Loading::Loaded) => Ok(()),
            Ok(Loading::SettingMissing(id)) => Err(Error::SettingMissing(id)),
            Ok(Loading::Failed(cause)) | Err(Error::Thrown(cause)) => {
                Err(Error::Load { path: self.path.clone(), cause })
            }
            Err(error) => Err(error),
        }
    }
}
