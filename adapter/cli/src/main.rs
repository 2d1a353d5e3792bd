//! The one executable. Without a command it serves MCP.

mod mock;
mod serve;
mod taps;

use std::process::ExitCode;

use clap::Parser;

/// Lets AI clients build Minecraft and GeckoLib models in Blockbench. Without a command, serves MCP over stdio.
#[derive(Parser)]
#[command(name = bbmcp_server::SERVER_NAME, version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Runs the mock of Blockbench by itself, dialling an adapter as the plugin does
    Mock(mock::MockCommand),
    #[command(flatten)]
    Scenarios(bbmcp_scenarios::commands::ScenarioCommand),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => cli.serve.run(),
        Some(Command::Mock(command)) => command.run(),
        Some(Command::Scenarios(command)) => command.run(),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
