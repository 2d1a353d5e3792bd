//! Why a run failed, and what to do about it.

use std::{fmt::Display, path::Path, process::ExitCode};

use bbmcp_protocol::ErrorCode;
use serde::Serialize;
use serde_json::Value;

use crate::redaction::Secrets;

#[derive(Debug, Serialize)]
pub struct Failure {
    pub code: String,
    pub category: &'static str,
    pub message: String,
    pub remedy: &'static str,
}

impl Failure {
    pub fn new(
        code: impl Display,
        category: &'static str,
        message: impl Into<String>,
        remedy: &'static str,
    ) -> Self {
        Self { code: code.to_string(), category, message: message.into(), remedy }
    }

    /// One of the adapter's errors.
    pub fn coded(code: ErrorCode, message: impl Into<String>) -> Self {
        Self::coded_or(code, "adapter_setup", message)
    }

    /// A code without a remedy of its own falls under `category`.
    fn coded_or(code: ErrorCode, category: &'static str, message: impl Into<String>) -> Self {
        let (category, remedy) = match code {
            ErrorCode::SecretMissing => (
                "missing_secret",
                "Run `minecraft-blockbench-mcp setup`, or set BLOCKBENCH_MCP_SECRET to the plugin's secret.",
            ),
            ErrorCode::PortInUse => (
                "port_conflict",
                "Close the program that holds the port, or give the plugin and --port another one.",
            ),
            ErrorCode::PluginNotConnected => (
                "plugin_disconnected",
                "Start Blockbench with the current MCP plugin. Tools > MCP Connection Status shows where it \
                 takes its port and secret from.",
            ),
            ErrorCode::ProtocolMismatch => (
                "protocol_mismatch",
                "Run `minecraft-blockbench-mcp setup` to update the plugin, then reload it in Blockbench.",
            ),
            ErrorCode::PluginDependencyMissing => (
                "geckolib_unavailable",
                "Install the GeckoLib plugin from File > Plugins, or enable it and restart Blockbench. With \
                 --blockbench-path, pass --geckolib-plugin.",
            ),
            ErrorCode::UnsupportedCommand => {
                ("required_tool_absent", "Install the adapter and the plugin from the same release.")
            }
            ErrorCode::Timeout => ("timeout", "Close any dialog in Blockbench, or raise --timeout-ms."),
            _ => (
                category,
                "Repair what the message names. `minecraft-blockbench-mcp doctor` checks the setup.",
            ),
        };
        Self::new(code, category, message, remedy)
    }

    /// An `{code, message}` that the adapter sent.
    pub fn passed_through(error: &Value, category: &'static str, context: &str) -> Self {
        let code = serde_json::from_value(error["code"].clone()).unwrap_or(ErrorCode::BlockbenchError);
        Self::coded_or(
            code,
            category,
            format!("{context}: {}", error["message"].as_str().unwrap_or("no message")),
        )
    }

    /// The adapter or Blockbench did not start, or went away.
    pub fn broken(cause: &anyhow::Error) -> Self {
        Self::coded(ErrorCode::BlockbenchError, format!("{cause:#}"))
    }

    pub fn unwritable(directory: &Path, cause: &impl Display) -> Self {
        let message = format!("Cannot write to {}: {cause}", directory.display());
        Self::new(
            ErrorCode::InvalidParams,
            "output_directory",
            message,
            "Give --out a folder that can be written.",
        )
    }

    pub fn interrupted() -> Self {
        Self::new("E_INTERRUPTED", "interrupted", "The run was interrupted.", "Run it again.")
    }

    pub fn announce(&self, secrets: &Secrets) -> ExitCode {
        crate::say(secrets, &format!("Failed with {}: {}", self.code, self.message));
        crate::say(secrets, self.remedy);
        ExitCode::FAILURE
    }
}
