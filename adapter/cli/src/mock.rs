//! The mock by itself, dialling an adapter as the plugin does.

use std::{collections::BTreeSet, path::PathBuf, process::ExitCode};

use anyhow::{Context, bail};
use bbmcp_protocol::{Error, ErrorCode, json};
use bbmcp_setup::config::{Config, ConfigFlags, recovery_folder, variable};
use mock_blockbench::{Fault, Mock, Person};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::runtime::run_until_signalled;

#[derive(clap::Args)]
pub struct MockCommand {
    /// The adapter's port [default: 39731]
    #[arg(long)]
    port: Option<String>,
    /// Shared secret. Other users can see flags: prefer the config file
    #[arg(long, allow_hyphen_values = true)]
    secret: Option<String>,
    /// Config file, in place of the per-user one
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Approve proposed directories inside DIR, and deny all others. May be repeated
    #[arg(long, value_name = "DIR", value_parser = existing_directory)]
    allow_dir: Vec<PathBuf>,
    /// Read the person's actions and faults from stdin, one JSON value to a line, and stop at its end
    #[arg(long)]
    script: bool,
}

pub fn existing_directory(path: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(path)).filter(|path| path.is_dir()).ok_or("no such directory")
}

/// A mock for real work in these directories. It offers the unsaved projects of earlier mocks that had the same ones.
pub fn working_in(allowed: Vec<PathBuf>) -> Mock {
    let places = if allowed.is_empty() { vec![PathBuf::from(".")] } else { allowed.clone() };
    let owner: BTreeSet<_> = places.into_iter().map(|place| place.canonicalize().unwrap_or(place)).collect();
    let mock = Mock::new(Person::Allowing(allowed));
    match recovery_folder(std::env::consts::OS, variable) {
        Some(folder) => mock.recovering_in(
            folder,
            &json::compact(&Vec::from_iter(owner.iter().map(|place| place.to_string_lossy()))),
        ),
        None => mock,
    }
}

impl MockCommand {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        run_until_signalled(self.dial())
    }

    async fn dial(self) -> anyhow::Result<()> {
        let flags = ConfigFlags {
            port: self.port,
            secret: self.secret,
            config: self.config,
            ..ConfigFlags::default()
        };
        let Config { link, errors, .. } = Config::load(flags, variable);
        if let Some(error) = errors.first() {
            bail!("{}", error.message);
        }
        let secret =
            link.secret.context("No secret is configured. Run `setup`, or set BLOCKBENCH_MCP_SECRET.")?;
        let scripted = self.script && self.allow_dir.is_empty();
        let mock = if scripted { Mock::new(Person::Scripted) } else { working_in(self.allow_dir) };
        let _connection = mock.connect(link.port, &secret);
        tracing::info!("the mock dials 127.0.0.1:{}", link.port);
        if self.script { play(&mock).await } else { std::future::pending().await }
    }
}

/// Answers each line once its action is done, so that a script can keep in step.
async fn play(mock: &Mock) -> anyhow::Result<()> {
    let mut lines = BufReader::new(tokio::io::stdin()).lines();
    while let Some(line) = lines.next_line().await? {
        let line = bbmcp_protocol::text::unmarked(&line).trim();
        if line.is_empty() {
            continue;
        }
        let outcome = follow(mock, line).await;
        println!(
            "{}",
            outcome.map_or_else(|error| json!({"ok": false, "error": error}), |()| json!({"ok": true}))
        );
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arming {
    on: String,
    fault: Fault,
}

async fn follow(mock: &Mock, line: &str) -> Result<(), Error> {
    let unreadable =
        |cause| Error::new(ErrorCode::InvalidParams, format!("Neither an action nor a fault: {cause}."));
    // Written again, as serde takes no `1.0` for an integer.
    let line = json::compact(&serde_json::from_str::<Value>(line).map_err(unreadable)?);
    match serde_json::from_str::<Value>(&line).map_err(unreadable)? {
        line if line == "resume" => mock.resume(),
        line if line.get("fault").is_some() => {
            let Arming { on, fault } = Arming::deserialize(line).map_err(unreadable)?;
            mock.arm(&on, fault);
        }
        line => mock.act(serde_json::from_value(line).map_err(unreadable)?).await?,
    }
    Ok(())
}
