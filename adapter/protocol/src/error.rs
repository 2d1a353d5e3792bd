use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

macro_rules! error_codes {
    ($($variant:ident = $text:literal: $meaning:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
        pub enum ErrorCode {
            $(#[serde(rename = $text)] $variant,)*
        }

        impl ErrorCode {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }
        }
    };
}

error_codes! {
    PluginNotConnected = "E_PLUGIN_NOT_CONNECTED": "No plugin is connected, or it dropped during the call.",
    Timeout = "E_TIMEOUT": "No answer came in time.",
    InvalidParams = "E_INVALID_PARAMS": "Bad arguments or a bad input file; in `health`, bad configuration.",
    NotFound = "E_NOT_FOUND": "No open project, or an unknown element, file or animation.",
    FormatUnsupported = "E_FORMAT_UNSUPPORTED": "The project has another format, or its format lacks the feature.",
    PluginDependencyMissing = "E_PLUGIN_DEPENDENCY_MISSING": "The GeckoLib plugin is not loaded in Blockbench.",
    ScopeNotConfirmed = "E_SCOPE_NOT_CONFIRMED": "No directory has been approved.",
    ScopeExpired = "E_SCOPE_EXPIRED": "The approval dates from before the plugin was last loaded.",
    ScopeRevoked = "E_SCOPE_REVOKED": "The approval was withdrawn.",
    PathOutsideScope = "E_PATH_OUTSIDE_SCOPE": "The path leaves the approved directory or passes through a symlink.",
    FileExists = "E_FILE_EXISTS": "A file exists without `overwrite`, or an animation without `replace`.",
    PreflightFailed = "E_PREFLIGHT_FAILED": "A write of several files is blocked; none was written.",
    BlockbenchError = "E_BLOCKBENCH_ERROR": "Blockbench or the disk refused, or something unexpected happened.",
    ProjectChanged = "E_PROJECT_CHANGED": "A person switched tabs, or the project kept changing under an edit.",
    UndoBlocked = "E_UNDO_BLOCKED": "The step to undo or redo is a person's or another client's.",
    UnsupportedCommand = "E_UNSUPPORTED_COMMAND": "The plugin does not know the command.",
    ProtocolMismatch = "E_PROTOCOL_MISMATCH": "The plugin's answer has the wrong shape, or its version differs.",
    SecretMissing = "E_SECRET_MISSING": "No secret is configured, so the adapter does not listen.",
    PortInUse = "E_PORT_IN_USE": "Another program, or an adapter with another secret, holds the port.",
    ListenerFailed = "E_LISTENER_FAILED": "The port could not be opened.",
    AuthFailed = "E_AUTH_FAILED": "A plugin with another secret was turned away.",
    SessionExists = "E_SESSION_EXISTS": "A second plugin was turned away.",
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

/// A failure, as the client sees it. The message names the cause and the repair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{code}: {message}")]
#[ts(rename = "WireError")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "crate::path::deserialize_details")]
    #[ts(optional, type = "unknown")]
    pub details: Option<Box<Value>>,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), details: None }
    }

    #[must_use]
    pub fn with(self, details: Value) -> Self {
        Self { details: Some(Box::new(details)), ..self }
    }

    /// A bad argument. `path` is dotted, as in `cubes.0.from`, and empty for the arguments as a whole.
    pub fn invalid(path: &str, message: impl Into<String>) -> Self {
        let path = path.split('.').filter(|key| !key.is_empty());
        let path = path.map(|key| key.parse::<u64>().map_or_else(|_| key.into(), Value::from)).collect();
        Self::issues(&[Issue { code: "custom", path, message: message.into() }])
    }

    pub fn issues(issues: &[Issue]) -> Self {
        let lines: Vec<_> = issues.iter().take(5).map(Issue::to_string).collect();
        Self::new(ErrorCode::InvalidParams, lines.join(" ")).with(serde_json::json!(issues))
    }

    pub fn no_project() -> Self {
        Self::new(ErrorCode::NotFound, "No project is open. Create or open one first.")
    }

    pub fn not_connected() -> Self {
        let message = "Blockbench is not connected. Start it with the Minecraft Blockbench MCP plugin loaded; \
                       `minecraft-blockbench-mcp doctor` finds what is missing.";
        Self::new(ErrorCode::PluginNotConnected, message)
    }

    /// An editor's answer that could not be decoded.
    pub fn wrong_shape(cause: &serde_json::Error) -> Self {
        let message = "The plugin's answer has the wrong shape. Run `minecraft-blockbench-mcp setup` to update \
                       the plugin, then restart Blockbench.";
        let issue = Issue { code: "invalid_type", path: Vec::new(), message: cause.to_string() };
        Self::new(ErrorCode::ProtocolMismatch, message).with(serde_json::json!([issue]))
    }

    pub fn detail(&self, key: &str) -> Option<&Value> {
        self.details.as_ref()?.get(key)
    }
}

/// A user's text for a message: without its middle, if it is too long to read.
pub fn abridged(text: &str) -> String {
    const END: usize = 150;
    match (text.floor_char_boundary(END), text.ceil_char_boundary(text.len().saturating_sub(END))) {
        (head, tail) if tail > head => format!("{}…{}", &text[..head], &text[tail..]),
        _ => text.to_owned(),
    }
}

/// One fault in a tool's arguments.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Issue {
    pub code: &'static str,
    /// Keys and indices from the root of the arguments.
    pub path: Vec<Value>,
    pub message: String,
}

impl fmt::Display for Issue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let keys = self.path.iter().map(|key| key.as_str().map_or_else(|| key.to_string(), str::to_owned));
        match keys.collect::<Vec<_>>().join(".") {
            path if path.is_empty() => formatter.write_str(&self.message),
            path => write!(formatter, "{path}: {}", self.message),
        }
    }
}
