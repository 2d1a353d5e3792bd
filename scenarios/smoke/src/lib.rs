//! The `smoke` command: poses a small GeckoLib model through adapter, socket and editor, and leaves two frames
//! and a report for a person to review.
//!
//! ```no_run
//! # #[derive(clap::Parser)] struct Cli { #[command(flatten)] smoke: bbmcp_smoke::Smoke }
//! let cli = <Cli as clap::Parser>::parse_from(["smoke", "--mock", "--out", "reports"]);
//! let exit_code = cli.smoke.run();
//! ```
//!
//! It starts the running executable again as its adapter, so it works only inside that executable. A pass means
//! that the frames differ, not that they look right.

mod artifacts;
mod backend;
mod checks;
mod failure;
mod redaction;
mod report;
mod steps;

use std::{path::PathBuf, process::ExitCode};

use bbmcp_protocol::ErrorCode;
use bbmcp_scenarios::commands::stop_signal;
use bbmcp_setup::config::{SECRET_VARIABLE, variable};

use crate::{failure::Failure, redaction::Secrets, report::Report};

const NAME: &str = "geckolib-live-smoke";

#[derive(clap::Args)]
pub struct Smoke {
    /// The port that the plugin dials [default: BLOCKBENCH_MCP_PORT, else the config file's, else 39731]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    port: Option<u16>,
    /// Where to create the run's folder [default: the system's temporary folder]
    #[arg(long, value_name = "PARENT")]
    out: Option<PathBuf>,
    /// Time allowed for each step
    #[arg(long, value_name = "MS", default_value_t = 90_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1000..=3_600_000))]
    timeout_ms: u64,
    /// Shared secret. Other users can see flags: prefer BLOCKBENCH_MCP_SECRET or the config file
    #[arg(long, allow_hyphen_values = true)]
    secret: Option<String>,
    /// Use the mock instead of Blockbench
    #[arg(long, conflicts_with_all = ["port", "secret", "blockbench_path"])]
    mock: bool,
    /// Start this Blockbench on a scratch profile, instead of using the open one
    #[arg(long, value_name = "EXE", conflicts_with_all = ["port", "secret"])]
    blockbench_path: Option<PathBuf>,
    /// The GeckoLib plugin to load into it
    #[arg(long, value_name = "FILE", requires = "blockbench_path")]
    geckolib_plugin: Option<PathBuf>,
    /// Load this build of our plugin into it, instead of the embedded one
    #[arg(long, value_name = "FILE", requires = "blockbench_path")]
    plugin_file: Option<PathBuf>,
}

impl Smoke {
    /// Prints the run's folder to stdout, and everything else to stderr.
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let runtime = tokio::runtime::Runtime::new()?;
        let target = backend::Target::of(&self);
        let secrets = Secrets::new([target.secret(), variable(SECRET_VARIABLE)]);
        let mut report = match Report::begin(&self, &target, secrets) {
            Ok(report) => report,
            Err(failure) => return Ok(failure.announce(&Secrets::default())),
        };
        if self.secret.is_some() {
            report
                .say("Warning: other users of this machine can see --secret. Prefer BLOCKBENCH_MCP_SECRET.");
        }
        let outcome = runtime.block_on(async {
            // Dropping the steps closes the adapter, and any Blockbench that they started.
            tokio::select! {
                outcome = steps::run(target, &mut report) => outcome,
                _ = stop_signal() => Err(Failure::interrupted()),
            }
        });
        report.finish(outcome.err());
        if let Err(cause) = artifacts::write(&report) {
            return Ok(Failure::unwritable(&report.directory, &cause).announce(&report.secrets));
        }
        println!("{}", report.secrets.hide(&report.directory.to_string_lossy()));
        if let Some(failure) = &report.failure {
            return Ok(failure.announce(&report.secrets));
        }
        report.say(&format!("Passed. Open {} and go through {}.", artifacts::PAGE, artifacts::CHECKLIST));
        Ok(ExitCode::SUCCESS)
    }
}

/// Reports a bad flag as any other failure, with exit code 1.
pub fn refuse_flags(error: &clap::Error) -> ExitCode {
    // A stray word may be part of a secret that the shell split, so only flags are quoted.
    let flag = error.get(clap::error::ContextKind::InvalidArg).map(ToString::to_string);
    let cause = match (error.kind(), flag) {
        (clap::error::ErrorKind::UnknownArgument, Some(word)) if !word.starts_with("--") => {
            "The command takes only flags.".to_owned()
        }
        _ => error
            .to_string()
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .replace("error: ", "")
            .replace('\n', ""),
    };
    Failure::new(ErrorCode::InvalidParams, "bad_flag", cause, "`smoke --help` lists the flags.")
        .announce(&Secrets::default())
}

fn say(secrets: &Secrets, text: &str) {
    eprintln!("[{NAME}] {}", secrets.hide(text).replace(char::is_control, " "));
}
