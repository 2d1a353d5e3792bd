//! An MCP client and its adapter's process.

use anyhow::{Context, Result};
use bbmcp_protocol::PersonAction;
use bbmcp_scenarios::{Adapter, Session};
use bbmcp_setup::config::RECOVERY_VARIABLE;
use serde_json::{Value, json};

use super::project::Project;

pub struct Client {
    pub adapter: Adapter,
    /// It has a mock of its own inside its process, and so its tabs end with it.
    pub is_headless: bool,
    pub project: Option<Project>,
}

impl Client {
    pub async fn start(session: &mut Session, is_headless: bool) -> Result<Self> {
        let mut command = session.adapter_command();
        if is_headless {
            command.args(["--mock", "--allow-dir", &session.sandbox.scope()]);
            command.env(RECOVERY_VARIABLE, format!("{}/copies", session.sandbox.root()));
        }
        let mut client = Self { adapter: Adapter::spawn(command).await?, is_headless, project: None };
        client.ask_for_folder(session).await?;
        Ok(client)
    }

    pub async fn ask_for_folder(&mut self, session: &mut Session) -> Result<()> {
        self.adapter.wait_for_editor().await?;
        let path = json!({"path": session.sandbox.scope()});
        let proposal = self.adapter.start("propose_scoped_directory", path).await?;
        if !self.is_headless {
            session.act(&PersonAction::Allow).await?;
        }
        self.adapter.finish(proposal).await?.result().map(drop)
    }

    /// Makes a call that must succeed.
    pub async fn call(&mut self, tool: &str, args: Value) -> Result<Value> {
        let reply = self.adapter.call(tool, args.clone()).await?;
        reply.result().cloned().with_context(|| format!("{tool} {args}"))
    }

    /// Opens a file, and gives the tab's id.
    pub async fn open(&mut self, is_mob: bool, args: Value) -> Result<Value> {
        self.call(if is_mob { "open_geckolib_model" } else { "open_model" }, args).await?;
        Ok(self.call("select_project", json!({})).await?["current"].take())
    }

    pub async fn close(&mut self) -> Result<()> {
        // Edits from before a restart count as another client's. That tab stays open, which must do no harm.
        self.adapter.call("close_project", json!({})).await.map(drop)
    }
}
