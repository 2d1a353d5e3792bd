//! Ending in good order on a signal.

use std::process::ExitCode;

use anyhow::Result;

pub fn until_interrupted(work: impl Future<Output = Result<ExitCode>>) -> Result<ExitCode> {
    tokio::runtime::Runtime::new()?.block_on(async {
        // Dropping the work closes the adapters and Blockbench, and deletes their folders.
        tokio::select! {
            outcome = work => outcome,
            _ = stop_signal() => Ok(ExitCode::from(130)),
        }
    })
}

#[cfg(unix)]
pub async fn stop_signal() -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::select! {
        interrupted = tokio::signal::ctrl_c() => interrupted,
        _ = terminate.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
pub async fn stop_signal() -> std::io::Result<()> {
    tokio::signal::ctrl_c().await
}
