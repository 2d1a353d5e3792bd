//! The real executable, spoken to as an MCP client does.

use std::{
    collections::HashMap,
    fs,
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use bbmcp_protocol::{Binary, json};
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdin, ChildStdout, Command},
    time::{sleep, timeout},
};

use crate::scenario::Files;

/// Longer than any timeout of the adapter's own, so that only a hang reaches it.
const PATIENCE: Duration = Duration::from_secs(120);
const PIPE_BYTES: usize = 64 * 1024;

/// A running adapter. Dropping it kills the process.
pub struct Adapter {
    process: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    log: NamedTempFile,
    requests: u64,
    early: HashMap<u64, Value>,
    last_sent: Instant,
    last_heard: Instant,
}

/// A call that has been sent.
#[must_use]
pub struct Pending(u64);

impl Pending {
    pub(crate) fn id(&self) -> u64 {
        self.0
    }
}

/// What a tool call gave.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// `{summary, ok, command, result | error}`. A JSON-RPC error becomes `{ok: false, error}`.
    pub envelope: Value,
    pub images: Vec<Binary>,
    /// The files that changed, if the call went through a `Session`.
    pub files: Files,
}

impl Reply {
    pub fn is_ok(&self) -> bool {
        self.envelope["ok"] == true
    }

    pub fn error_code(&self) -> Option<&str> {
        self.envelope["error"]["code"].as_str()
    }

    /// The result, or the tool's error as an error.
    pub fn result(&self) -> Result<&Value> {
        ensure!(self.is_ok(), "The call failed: {}", self.envelope["error"]);
        Ok(&self.envelope["result"])
    }

    /// Reads the `result` of a `tools/call`.
    fn from_mcp(result: &Value) -> Result<Self> {
        let blocks = result["content"].as_array().context("The reply has no content.")?;
        let text = blocks.first().and_then(|block| block["text"].as_str());
        let envelope = serde_json::from_str(text.context("The reply does not begin with text.")?)?;
        let images = blocks.iter().filter_map(|block| Some(Binary(block["data"].as_str()?.to_owned())));
        let reply = Self { envelope, images: images.collect(), files: Files::new() };
        ensure!(reply.is_ok() != (result["isError"] == true), "isError contradicts {}", reply.envelope);
        Ok(reply)
    }
}

impl Adapter {
    /// Starts `command` and opens an MCP session with it.
    pub async fn spawn(command: impl Into<Command>) -> Result<Self> {
        let mut command = command.into();
        let log = NamedTempFile::new()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.reopen()?).kill_on_drop(true);
        let mut process = command
            .spawn()
            .with_context(|| format!("Cannot start {}", command.as_std().get_program().display()))?;
        let input = process.stdin.take().context("no stdin")?;
        let output =
            BufReader::with_capacity(PIPE_BYTES, process.stdout.take().context("no stdout")?).lines();
        let (early, now) = (HashMap::new(), Instant::now());
        let mut adapter =
            Self { process, input, output, log, requests: 0, early, last_sent: now, last_heard: now };
        let client = json!({"name": "scenario-runner", "version": env!("CARGO_PKG_VERSION")});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
        adapter.request("initialize", hello).await?;
        adapter.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await?;
        Ok(adapter)
    }

    pub async fn call(&mut self, tool: &str, args: Value) -> Result<Reply> {
        let pending = self.start(tool, args).await?;
        self.finish(pending).await
    }

    pub async fn start(&mut self, tool: &str, args: Value) -> Result<Pending> {
        self.begin("tools/call", json!({"name": tool, "arguments": args})).await
    }

    pub async fn finish(&mut self, pending: Pending) -> Result<Reply> {
        let response = self.response(pending).await?;
        match response.get("error") {
            Some(error) => Ok(Reply { envelope: json!({"ok": false, "error": error}), ..Reply::default() }),
            None => Reply::from_mcp(&response["result"]),
        }
    }

    pub async fn cancel(&mut self, pending: Pending) -> Result<()> {
        let params = json!({"requestId": pending.0});
        self.send(&json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params})).await
    }

    /// The result of any MCP request, such as `tools/list`.
    pub async fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        let pending = self.begin(method, params).await?;
        let mut response = self.response(pending).await?;
        ensure!(response.get("error").is_none(), "{method} failed: {}", response["error"]);
        Ok(response["result"].take())
    }

    /// Asks `health` until an editor is attached, and returns that answer.
    pub async fn wait_for_editor(&mut self) -> Result<Value> {
        let start = Instant::now();
        loop {
            let health = self.call("health", json!({})).await?.result()?.clone();
            // The scope is known only if the editor answered just now.
            if health["plugin"]["scope"].is_object() {
                return Ok(health);
            }
            ensure!(start.elapsed() < PATIENCE, "No editor connected to the adapter: {health}");
            sleep(Duration::from_millis(2) + start.elapsed().min(Duration::from_secs(1)) / 8).await;
        }
    }

    pub fn pid(&self) -> Option<u32> {
        self.process.id()
    }

    /// From writing the last request to having read the last reply, without this side's work on their JSON.
    pub fn last_round_trip(&self) -> Duration {
        self.last_heard - self.last_sent
    }

    /// Everything written to stderr so far.
    pub fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap_or_default()
    }

    /// Kills the process and waits until it is gone.
    pub async fn kill(&mut self) -> Result<()> {
        Ok(self.process.kill().await?)
    }

    async fn begin(&mut self, method: &str, params: Value) -> Result<Pending> {
        self.requests += 1;
        self.send(&json!({"jsonrpc": "2.0", "id": self.requests, "method": method, "params": params}))
            .await?;
        Ok(Pending(self.requests))
    }

    async fn send(&mut self, message: &Value) -> Result<()> {
        let line = json::compact(message) + "\n";
        self.last_sent = Instant::now();
        let sent = self.input.write_all(line.as_bytes()).await;
        sent.with_context(|| format!("The adapter has exited. Its log:\n{}", self.log()))
    }

    async fn response(&mut self, Pending(id): Pending) -> Result<Value> {
        loop {
            if let Some(response) = self.early.remove(&id) {
                return Ok(response);
            }
            let line = timeout(PATIENCE, self.output.next_line()).await;
            let Some(line) = line.context("The adapter does not answer.")?? else {
                bail!("The adapter has exited. Its log:\n{}", self.log());
            };
            self.last_heard = Instant::now();
            let message: Value = serde_json::from_str(&line).context("The adapter's stdout is not MCP.")?;
            if let Some(id) = message["id"].as_u64() {
                self.early.insert(id, message);
            }
        }
    }
}
