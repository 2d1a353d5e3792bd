//! Starts an adapter with the chosen editor behind it.

use std::process::Command;

use bbmcp_protocol::ErrorCode;
use bbmcp_scenarios::{Adapter, LiveOptions, Rig, Session};
use bbmcp_setup::config::{Config, ConfigFlags, PORT_VARIABLE, SECRET_VARIABLE, variable};

use crate::{Smoke, failure::Failure, report::Report};

const TIMEOUT_VARIABLE: &str = "BLOCKBENCH_MCP_REQUEST_TIMEOUT_MS";
/// Below the point at which the client takes the adapter for hung.
const LONGEST_REQUEST_MS: u64 = 110_000;

pub enum Target {
    Mock,
    /// A Blockbench started for this run.
    Started(LiveOptions),
    /// The person's Blockbench. `source` says where the secret came from.
    Open {
        config: Config,
        source: &'static str,
    },
}

pub enum Connection {
    Bare(Box<Adapter>),
    Rigged(Box<Session>),
}

impl Connection {
    pub fn adapter(&mut self) -> &mut Adapter {
        match self {
            Self::Bare(adapter) => adapter,
            Self::Rigged(session) => &mut session.adapter,
        }
    }
}

impl Target {
    pub fn of(flags: &Smoke) -> Self {
        if flags.mock {
            return Self::Mock;
        }
        if let Some(blockbench) = flags.blockbench_path.clone() {
            let (geckolib_plugin, plugin_file) = (flags.geckolib_plugin.clone(), flags.plugin_file.clone());
            return Self::Started(LiveOptions { blockbench, geckolib_plugin, plugin_file });
        }
        let (port, secret) = (flags.port.map(|port| port.to_string()), flags.secret.clone());
        let source = match (secret.as_deref().unwrap_or_default(), variable(SECRET_VARIABLE)) {
            ("", None) => "config_file",
            ("", Some(_)) => "environment",
            _ => "cli",
        };
        Self::Open {
            config: Config::load(ConfigFlags { port, secret, ..ConfigFlags::default() }, variable),
            source,
        }
    }

    pub fn secret(&self) -> Option<String> {
        if let Self::Open { config, .. } = self { config.link.secret.clone() } else { None }
    }

    pub async fn connect(self, report: &mut Report) -> Result<Connection, Failure> {
        let broken = |cause: anyhow::Error| Failure::broken(&cause);
        let executable = std::env::current_exe().map_err(|cause| broken(cause.into()))?;
        let request_timeout = report.timeout_ms.min(LONGEST_REQUEST_MS);
        let mut command = Command::new(&executable);
        command.env(TIMEOUT_VARIABLE, request_timeout.to_string());
        match self {
            Self::Mock => {
                // With a folder of its own, no later mock offers to recover the model.
                command.args(["--mock", "--allow-dir"]).arg(&report.directory);
            }
            Self::Open { config, .. } => {
                if let Some(error) = config.errors.first() {
                    return Err(Failure::coded(error.code, &error.message));
                }
                let missing = || Failure::coded(ErrorCode::SecretMissing, "No shared secret is configured.");
                command.env(SECRET_VARIABLE, config.link.secret.ok_or_else(missing)?);
                command.env(PORT_VARIABLE, config.link.port.to_string());
            }
            Self::Started(options) => {
                report.say("Starting Blockbench on a scratch profile.");
                let rig = Rig::live(executable, options).await.map_err(broken)?;
                let session = rig.env(TIMEOUT_VARIABLE, request_timeout).session().await.map_err(broken)?;
                let launch = session.adapter_command();
                let secret =
                    launch.get_envs().find(|(name, _)| *name == SECRET_VARIABLE).and_then(|(_, it)| it);
                report.secrets.add(secret.unwrap_or_default().to_string_lossy().into_owned());
                return Ok(Connection::Rigged(Box::new(session)));
            }
        }
        Ok(Connection::Bare(Box::new(Adapter::spawn(command).await.map_err(broken)?)))
    }
}
