//! The messages on the socket, one JSON text each.
//!
//! The dialler sends `hello`, gets `challenge`, sends `proof` and gets `welcome`. Either end may send
//! `rejected` instead and close.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use ts_rs::TS;

use crate::{Error, PROGRAM, Uuid, abridged, is_default, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The plugin, the mock or a tape.
    Editor,
    /// An adapter that works through the one holding the port.
    Relay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Backend {
    Blockbench,
    Mock,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct EditorInfo {
    pub backend: Backend,
    pub plugin_version: String,
    pub blockbench_version: String,
    /// The model formats that tools can use right now.
    pub capabilities: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub geckolib_plugin_version: Option<String>,
    /// Paths have drive letters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub windows: bool,
    /// Names of Blockbench's API that the plugin uses and did not find.
    #[serde(default, skip_serializing_if = "is_default")]
    pub missing_api: Vec<String>,
}

impl EditorInfo {
    /// An editor with no model formats and `version` for both its versions, as stand-ins introduce themselves.
    pub fn bare(backend: Backend, version: &str) -> Self {
        Self {
            backend,
            plugin_version: version.to_owned(),
            blockbench_version: version.to_owned(),
            capabilities: Vec::new(),
            geckolib_plugin_version: None,
            windows: false,
            missing_api: Vec::new(),
        }
    }
}

/// What to tell a user about an editor's `missing_api`, if there is any.
pub fn lacking_api(blockbench_version: &str, missing: &[String]) -> Option<String> {
    (!missing.is_empty()).then(|| {
        format!(
            "Blockbench {blockbench_version} lacks {}, which the plugin needs, so some tools will fail. Update \
             {PROGRAM}, run its `setup` and restart Blockbench, or install Blockbench 5.1 or 5.2.",
            abridged(&missing.join(", "))
        )
    })
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Frame {
    Hello {
        role: Role,
        protocol_version: u32,
        nonce: String,
    },
    Challenge {
        nonce: String,
        proof: String,
    },
    Proof {
        proof: String,
        peer: Peer,
        now_ms: u64,
    },
    Welcome {
        /// A reply larger than this must be replaced by an error.
        max_message_bytes: u32,
    },
    /// After `welcome`, tells a relay that an editor was turned away.
    Rejected(Error),
    /// Tells the editor which clients are attached: after `welcome`, and on each change.
    Clients(Vec<String>),
    /// Tells a relay which editor is attached: after `welcome`, and on each change.
    Editor(Option<EditorInfo>),
    Request(Request),
    Reply(Reply),
    Ping {},
    /// The clock lets deadlines hold across WSL, whose time drifts from its host's.
    Pong {
        now_ms: u64,
    },
}

/// Who dialled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Peer {
    Editor(EditorInfo),
    Relay { client: String },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "WireRequest")]
pub struct Request {
    pub client: String,
    /// Rises by one with each request of the client. A repeat of one that mutates gets the first reply again.
    pub call: u64,
    /// The client's current project, if it has one.
    pub project: Option<Uuid>,
    /// Whether a sole client goes along with a person's change of tab. If not, the change is an error.
    pub follow: bool,
    /// Milliseconds since 1970 on the receiver's clock. A command not started by then is `E_TIMEOUT`.
    pub deadline_ms: u64,
    /// A `Command`, left as text because the socket only forwards it.
    #[ts(as = "crate::Command")]
    pub command: Box<RawValue>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "WireReply")]
pub struct Reply {
    pub client: String,
    pub call: u64,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Ok(#[ts(type = "unknown")] Box<RawValue>),
    Error(Error),
}

impl Outcome {
    pub fn of(result: Result<impl Serialize, Error>) -> Self {
        result.map_or_else(Self::Error, |answer| Self::Ok(raw(&answer)))
    }
}

/// A command or answer, ready to travel.
pub fn raw(value: &impl Serialize) -> Box<RawValue> {
    RawValue::from_string(json::compact(value)).expect("serde_json writes valid JSON")
}
