//! Ending in good order on a signal.

use std::process::ExitCode;

use anyhow::Result;
pub use bbmcp_devtools::stop_signal;

pub fn until_interrupted(work: impl Future<Output = Result<ExitCode>>) -> Result<ExitCode> {
    tokio::runtime::Runtime::new()?.block_on(async {
        // Dropping the work closes the adapters and Blockbench, and deletes their folders.
        tokio::select! {
            outcome = work => outcome,
            _ = stop_signal() => Ok(ExitCode::from(130)),
        }
    })
}
