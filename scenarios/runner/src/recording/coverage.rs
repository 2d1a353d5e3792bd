//! What recordings exercise.

use std::{collections::BTreeSet, path::Path};

use anyhow::{Context, Result};
use bbmcp_protocol::ErrorCode;
use serde_json::json;

use super::{Event, Recording};
use crate::Rig;

/// No person and no call can bring these about in a healthy setup.
const FAULT_ONLY: [ErrorCode; 9] = [
    ErrorCode::PluginNotConnected,
    ErrorCode::Timeout,
    ErrorCode::UnsupportedCommand,
    ErrorCode::ProtocolMismatch,
    ErrorCode::SecretMissing,
    ErrorCode::PortInUse,
    ErrorCode::ListenerFailed,
    ErrorCode::AuthFailed,
    ErrorCode::SessionExists,
];

/// The tools that have succeeded in some recording, and the error codes that have been given.
#[derive(Default)]
pub struct Coverage(BTreeSet<String>);

impl Coverage {
    pub fn add(&mut self, recording: &Recording) {
        let mut calls = Vec::new();
        for event in &recording.events {
            match event {
                Event::Call { call, .. } => calls.push(call.as_str()),
                Event::Reply(observed) => {
                    let tool = calls.pop().filter(|_| observed.reply["ok"] == true);
                    self.0.extend(tool.or(observed.reply["error"]["code"].as_str()).map(str::to_owned));
                }
                _ => {}
            }
        }
    }

    /// The executable's tools, and the error codes that need no fault, which no recording exercises.
    pub async fn missing(&self, executable: &Path) -> Result<Vec<String>> {
        let listed = Rig::mock(executable).session().await?.adapter.request("tools/list", json!({})).await?;
        let tools = listed["tools"].as_array().context("tools/list has no tools.")?;
        let codes = ErrorCode::ALL.iter().filter(|code| !FAULT_ONLY.contains(code)).map(|code| code.as_str());
        let names = tools.iter().filter_map(|tool| tool["name"].as_str()).chain(codes);
        Ok(names.filter(|name| !self.0.contains(*name)).map(str::to_owned).collect())
    }
}
