//! Running other programs, none of which may hang setup.

use std::{
    ffi::{OsStr, OsString},
    io,
    path::Path,
    process::Stdio,
    time::Duration,
};

use tokio::{io::AsyncWriteExt, process::Command, time::timeout};

pub struct Program {
    name: OsString,
    command: Command,
    input: String,
    limit: Duration,
}

impl Program {
    pub fn new(name: impl AsRef<OsStr>, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        let mut command = Command::new(&name);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.kill_on_drop(true);
        Self { name: name.as_ref().into(), command, input: String::new(), limit: Duration::from_secs(60) }
    }

    pub fn input(self, input: impl Into<String>) -> Self {
        Self { input: input.into(), ..self }
    }

    pub fn limit(self, limit: Duration) -> Self {
        Self { limit, ..self }
    }

    pub fn within(mut self, folder: &Path) -> Self {
        self.command.current_dir(folder);
        self
    }

    /// For a program that leaves a child behind, which would hold our pipes open.
    pub fn unheard(mut self) -> Self {
        self.command.stdout(Stdio::null()).stderr(Stdio::null());
        self
    }

    /// What it printed, or why it failed.
    pub async fn output(mut self) -> Result<String, String> {
        let run = async {
            let mut child = self.command.spawn()?;
            if let Some(mut stdin) = child.stdin.take() {
                // A program that ends without reading tells us so by its status.
                let _ = stdin.write_all(self.input.as_bytes()).await;
            }
            child.wait_with_output().await
        };
        let outcome = timeout(self.limit, run).await.unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()));
        let name = self.name.display();
        let output = outcome.map_err(|error| format!("{name}: {error}"))?;
        let (stdout, stderr) =
            (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        if output.status.success() {
            return Ok(stdout.into_owned());
        }
        Err(format!("{name} ended with {}. {}{}", output.status, stdout, stderr).trim().into())
    }
}
