use std::{io, path::PathBuf, process::ExitStatus, time::Duration};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("could not start {}: {cause}", .executable.display())]
    Launch { executable: PathBuf, cause: io::Error },
    #[error("{} ended ({status}) before it opened its DevTools port", .executable.display())]
    Exited { executable: PathBuf, status: ExitStatus },
    #[error("the DevTools port {port} stayed silent for {} s ({cause})", .waited.as_secs())]
    Silent { port: u16, waited: Duration, cause: String },
    #[error("the program on DevTools port {port} does not identify as Blockbench")]
    NotBlockbench { port: u16 },
    #[error("Blockbench did not finish starting within {} s", .0.as_secs())]
    BootTimeout(Duration),
    /// The socket failed, or DevTools refused a command.
    #[error("DevTools failed: {0}")]
    Cdp(String),
    #[error("a script failed inside Blockbench: {0}")]
    Thrown(String),
    #[error("a script's result has the wrong shape: {0}")]
    UnparseableResult(serde_json::Error),
    #[error("Blockbench could not load {path}: {cause}")]
    Load { path: String, cause: String },
    #[error("the plugin loaded but lacks the setting {0}")]
    SettingMissing(String),
    #[error("could not update {}: {cause}", .file.display())]
    Permissions { file: PathBuf, cause: String },
}

impl Error {
    pub(crate) fn cdp(cause: impl ToString) -> Self {
        Self::Cdp(cause.to_string())
    }
}
