//! What the server and the mock run in: one thread, a log on stderr, and a clean end on a signal.

use std::process::ExitCode;

use bbmcp_scenarios::commands::stop_signal;
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

pub fn run_until_signalled(work: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<ExitCode> {
    log_to_stderr();
    // One thread: a call is a chain of short hops, and each hop between threads would cost more than it.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        tokio::select! {
            biased;
            signalled = stop_signal() => Ok(signalled?),
            done = work => done,
        }
    });
    // A pending read of stdin would block an orderly shutdown for ever.
    runtime.shutdown_background();
    outcome.map(|()| ExitCode::SUCCESS)
}

/// Only our own messages: libraries log the traffic they carry.
fn log_to_stderr() {
    let ours = Targets::new().with_targets(
        ["bbmcp", "mock_blockbench", "minecraft_blockbench_mcp"].map(|name| (name, tracing::Level::INFO)),
    );
    let lines = tracing_subscriber::fmt::layer().with_target(false).with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines).with(ours).init();
}
