//! The commands of the executable that play, record and replay.

mod audit;
mod batch;
mod convert;
mod interrupt;
mod record;
mod replay;
mod run;

use std::{io::Write, path::PathBuf, process::ExitCode};

use anyhow::{Result, ensure};
use bbmcp_setup::config::variable;
pub use interrupt::{stop_signal, until_interrupted};

use crate::{LiveOptions, Rig, report::printable};

const LIBRARY: &str = "recordings";
const BLOCKBENCH_VARIABLE: &str = "BLOCKBENCH_MCP_BLOCKBENCH_PATH";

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
    /// Fails unless every scenario is recorded and the plugin bundle is verified
    Audit(audit::Audit),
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
            Self::Audit(command) => command.run().await,
            Self::Scenario(command) => command.run(),
        }
    }
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Real Blockbench")]
pub struct LiveFlags {
    /// Start this Blockbench on a scratch profile, instead of using the open one with your help
    #[arg(long, value_name = "EXE")]
    blockbench_path: Option<PathBuf>,
    /// The GeckoLib plugin to load into it
    #[arg(long, value_name = "FILE")]
    geckolib_plugin: Option<PathBuf>,
    /// Load this build of our plugin into it, instead of the embedded one
    #[arg(long, value_name = "FILE")]
    plugin_file: Option<PathBuf>,
}

impl LiveFlags {
    pub fn starts_blockbench(&self) -> bool {
        self.blockbench_path.is_some() || variable(BLOCKBENCH_VARIABLE).is_some()
    }

    /// Naming a Blockbench on the command line asks for a live run. The variables only say where it is.
    fn given(&self) -> bool {
        self.blockbench_path.is_some() || self.plugin_file.is_some()
    }

    pub async fn rig(self) -> Result<Rig> {
        let executable = std::env::current_exe()?;
        let or_variable = |flag: Option<PathBuf>, name| flag.or_else(|| variable(name).map(PathBuf::from));
        let Some(blockbench) = or_variable(self.blockbench_path, BLOCKBENCH_VARIABLE) else {
            let loads = self.geckolib_plugin.is_some() || self.plugin_file.is_some();
            ensure!(!loads, "Plugins are loaded only into a Blockbench started with --blockbench-path.");
            return Ok(Rig::attended(executable));
        };
        let geckolib_plugin = or_variable(self.geckolib_plugin, "BLOCKBENCH_MCP_GECKOLIB_PLUGIN");
        Rig::live(executable, LiveOptions { blockbench, geckolib_plugin, plugin_file: self.plugin_file })
            .await
    }
}

/// Prints a line. A reader that has gone, such as `head`, stops nothing.
fn say(line: &str) {
    let _ = writeln!(std::io::stdout(), "{}", printable(line));
}

fn record_command(scenario: &std::path::Path) -> String {
    format!("{} record {} --blockbench-path EXE --geckolib-plugin FILE", crate::PROGRAM, quoted(scenario))
}

/// As a POSIX shell takes it.
fn quoted(path: &std::path::Path) -> String {
    let path = crate::paths::slashed(path);
    match path.chars().all(|character| character.is_alphanumeric() || "/._-:".contains(character)) {
        true => path,
        false => format!("'{}'", path.replace('\'', r"'\''")),
    }
}
