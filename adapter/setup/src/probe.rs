//! Starting an adapter as a client would, and saying what its `health` means.

use std::{io, process::Stdio, time::Duration};

use bbmcp_protocol::{Backend, Error, ErrorCode, Format};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdin, ChildStdout, Command},
    time::{Instant, sleep, timeout},
};

use crate::{
    PROGRAM,
    clients::Server,
    config::{CONFIG_VARIABLE, PORT_VARIABLE, SECRET_VARIABLE},
    plugin,
};

const ANSWER_LIMIT: Duration = Duration::from_secs(15);
const POLL: Duration = Duration::from_millis(250);
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Deserialize)]
struct Health {
    port: u16,
    #[serde(default)]
    shared_port: bool,
    backend: Option<Backend>,
    last_rejection: Option<ErrorCode>,
    setup_errors: Vec<Error>,
    plugin: Option<Plugin>,
}

#[derive(Deserialize)]
struct Plugin {
    plugin_version: String,
    blockbench_version: String,
    capabilities: Vec<String>,
    #[serde(default)]
    missing_api: Vec<String>,
}

/// Prints the state, having waited up to `wait` for the plugin. Only `broken` is an error.
pub async fn report(server: &Server, wait: Duration) -> Result<(), String> {
    let health = observe(server, wait).await.map_err(|cause| {
        format!(
            "State: broken. The adapter gave no answer ({cause}). Start {} in a terminal to see why.",
            server.executable
        )
    })?;
    say!("{}", health.describe()?);
    Ok(())
}

async fn observe(server: &Server, wait: Duration) -> io::Result<Health> {
    let deadline = Instant::now() + wait;
    let mut adapter = Adapter::start(server).await?;
    loop {
        let health = adapter.health().await?;
        if health.plugin.is_some() || !health.setup_errors.is_empty() || Instant::now() >= deadline {
            // Wait for it to go, so that the port is free when we end.
            adapter.child.kill().await?;
            return Ok(health);
        }
        sleep(POLL).await;
    }
}

impl Health {
    fn describe(&self) -> Result<String, String> {
        let faults = self.setup_errors.iter().filter(|error| error.code != ErrorCode::PortInUse);
        let faults: String = faults.map(|error| format!("\n  {error}\n  {}", remedy(error.code))).collect();
        if !faults.is_empty() {
            return Err(format!("State: broken.{faults}"));
        }
        if let Some(held) = self.setup_errors.first() {
            return Ok(format!("State: port-held. {}", held.message));
        }
        let route = if self.shared_port { ", shared with a running adapter" } else { "" };
        let port = format!("port {}{route}", self.port);
        let Some(plugin) = &self.plugin else {
            let next = self.last_rejection.map_or_else(
                || format!("Start Blockbench with the plugin loaded, then run `{PROGRAM} doctor`."),
                |code| format!("{code}: {}", remedy(code)),
            );
            return Ok(format!(
                "State: waiting. The adapter is healthy on {port}, awaiting Blockbench.\n  {next}"
            ));
        };
        if let Some(lack) = bbmcp_protocol::lacking_api(&plugin.blockbench_version, &plugin.missing_api) {
            return Err(format!("State: broken. {lack}"));
        }
        let mut notes = String::new();
        if plugin.plugin_version != VERSION {
            let running = &plugin.plugin_version;
            notes += &format!(
                "Blockbench runs plugin {running}, not {VERSION}. {}\n",
                remedy(ErrorCode::ProtocolMismatch)
            );
        }
        if !plugin.capabilities.iter().any(|format| format == Format::GeckoLib.id()) {
            notes += "The GeckoLib plugin is missing, so only Java models work. For animated ones, install \
                      \"GeckoLib Models & Animations\" under File > Plugins in Blockbench. If it was only \
                      disabled, enable it and restart Blockbench.\n";
        }
        let editor =
            if self.backend == Some(Backend::Mock) { "the mock of Blockbench" } else { "Blockbench" };
        Ok(format!(
            "{notes}State: connected, to {editor} {} on {port}.\nFully connected.",
            plugin.blockbench_version
        ))
    }
}

fn remedy(code: ErrorCode) -> String {
    match code {
        ErrorCode::SecretMissing => format!("Run `{PROGRAM} setup --rotate-secret`."),
        ErrorCode::ListenerFailed => format!("Run `{PROGRAM} setup --port <another port>`."),
        ErrorCode::AuthFailed => "Blockbench's plugin has a wrong secret. Under File > Preferences > Settings, clear \
                                  \"MCP Shared Secret\" and set \"MCP Config File Path\" to the config file above."
            .into(),
        ErrorCode::ProtocolMismatch => {
            format!("Run `{PROGRAM} setup`, load the plugin file that it names, and restart Blockbench.")
        }
        ErrorCode::SessionExists => "A second Blockbench was turned away. Close one of them.".into(),
        _ => format!("Correct the value. If the file is beyond repair, run `{PROGRAM} setup --rotate-secret`."),
    }
}

struct Adapter {
    child: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    last_id: u32,
}

impl Adapter {
    async fn start(server: &Server) -> io::Result<Self> {
        let mut child = Command::new(&server.executable)
            .args(server.arguments())
            .env_remove(CONFIG_VARIABLE)
            .envs(server.headless_in.is_none().then_some((CONFIG_VARIABLE, &server.config_file)))
            .env(plugin::KEEP_VARIABLE, "1")
            .env_remove(PORT_VARIABLE)
            .env_remove(SECRET_VARIABLE)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let mut adapter = Self { child, input, output: BufReader::new(output).lines(), last_id: 0 };
        let client = json!({ "name": "doctor", "version": VERSION });
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        adapter.request("initialize", hello).await?;
        adapter.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })).await?;
        Ok(adapter)
    }

    async fn health(&mut self) -> io::Result<Health> {
        let reply = self.request("tools/call", json!({ "name": "health", "arguments": {} })).await?;
        let envelope: Value =
            serde_json::from_str(reply["result"]["content"][0]["text"].as_str().unwrap_or_default())?;
        Ok(Health::deserialize(&envelope["result"])?)
    }

    async fn request(&mut self, method: &str, params: Value) -> io::Result<Value> {
        self.last_id += 1;
        self.send(json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }))
            .await?;
        let line = timeout(ANSWER_LIMIT, self.output.next_line()).await??;
        Ok(serde_json::from_str(&line.ok_or(io::ErrorKind::UnexpectedEof)?)?)
    }

    async fn send(&mut self, message: Value) -> io::Result<()> {
        self.input.write_all(format!("{message}\n").as_bytes()).await?;
        self.input.flush().await
    }
}
