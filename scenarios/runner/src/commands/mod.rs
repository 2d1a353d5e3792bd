//! The commands of the executable that play, record and replay.

mod batch;
mod convert;
mod record;
mod replay;
mod run;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;

use crate::{LiveOptions, Rig};

#[derive(clap::Subcommand)]
pub enum ScenarioCommand {
    /// Plays scenarios, on the mock by default, and leaves their files, frames and a report
    Run(run::Run),
    /// Plays scenarios on real Blockbench and writes recordings
    Record(record::Record),
    /// Compares the mock, the tape or real Blockbench with recordings
    Replay(replay::Replay),
    /// Puts new takes in the place of the recordings beside them
    Accept(record::Accept),
    /// Turns a recording into a scenario
    Scenario(convert::Convert),
}

impl ScenarioCommand {
    pub fn run(self) -> Result<ExitCode> {
        until_interrupted(self.execute())
    }

    async fn execute(self) -> Result<ExitCode> {
        match self {
            Self::Run(command) => command.run().await,
            Self::Record(command) => command.run().await,
            Self::Replay(command) => command.run().await,
            Self::Accept(command) => command.run(),
            Self::Scenario(command) => command.run(),
        }
    }
}

pub fn until_interrupted(work: impl Future<Output = Result<ExitCode>>) -> Result<ExitCode> {
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(async {
        // Dropping the work closes the adapters and Blockbench, and deletes their folders.
        tokio::select! {
            outcome = work => outcome,
            _ = tokio::signal::ctrl_c() => Ok(ExitCode::from(130)),
        }
    });
    // A prompt may still be reading stdin.
    runtime.shutdown_timeout(std::time::Duration::from_secs(1));
    outcome
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Real Blockbench")]
pub struct LiveFlags {
    /// Start this Blockbench on a scratch profile, instead of using the open one with your help
    #[arg(long, value_name = "EXE", env = "BLOCKBENCH_MCP_BLOCKBENCH_PATH")]
    blockbench_path: Option<PathBuf>,
    /// The GeckoLib plugin to load into it
    #[arg(long, value_name = "FILE", env = "BLOCKBENCH_MCP_GECKOLIB_PLUGIN", requires = "blockbench_path")]
    geckolib_plugin: Option<PathBuf>,
    /// Load this build of our plugin into it, instead of the embedded one
    #[arg(long, value_name = "FILE", requires = "blockbench_path")]
    plugin_file: Option<PathBuf>,
}

impl LiveFlags {
    pub fn starts_blockbench(&self) -> bool {
        self.blockbench_path.is_some()
    }

    pub async fn rig(self) -> Result<Rig> {
        let Self { blockbench_path, geckolib_plugin, plugin_file } = self;
        let executable = std::env::current_exe()?;
        match blockbench_path {
            Some(blockbench) => {
                Rig::live(executable, LiveOptions { blockbench, geckolib_plugin, plugin_file }).await
            }
            None => Ok(Rig::attended(executable)),
        }
    }
}

fn record_command(scenario: &std::path::Path) -> String {
    format!("{} record {} --blockbench-path EXE --geckolib-plugin FILE", crate::PROGRAM, quoted(scenario))
}

/// As a POSIX shell takes it.
fn quoted(path: &std::path::Path) -> String {
    let path = crate::sandbox::slashed(path);
    match path.chars().all(|character| character.is_alphanumeric() || "/._-:".contains(character)) {
        true => path,
        false => format!("'{}'", path.replace('\'', r"'\''")),
    }
}
