//! What a run has found so far.

use std::{
    fs, io,
    path::{self, Path, PathBuf},
};

use bbmcp_protocol::ErrorCode;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::{
    NAME, Smoke,
    backend::Target,
    checks::{Check, Frame},
    failure::Failure,
    redaction::Secrets,
};

pub struct Report {
    pub directory: PathBuf,
    /// Tells this run from others, in its folder's name and its model's.
    pub suffix: String,
    pub timeout_ms: u64,
    pub secrets: Secrets,
    pub port: Option<u16>,
    pub pid: Option<u32>,
    pub health: Value,
    pub plugin: Value,
    pub commands: Vec<Value>,
    pub frames: Vec<Frame>,
    pub checks: Vec<Check>,
    pub failure: Option<Failure>,
    secret_source: Option<&'static str>,
    started_at: String,
    completed_at: String,
}

fn now() -> String {
    format!("{:.3}", Timestamp::now())
}

fn create_directory(directory: &Path) -> Result<(), Failure> {
    let parent = directory.parent().unwrap_or(directory);
    fs::create_dir_all(parent).map_err(|cause| Failure::unwritable(parent, &cause))?;
    fs::create_dir(directory).map_err(|cause| match cause.kind() {
        io::ErrorKind::AlreadyExists => {
            let message = format!("{} exists, and an earlier run is never overwritten.", directory.display());
            Failure::new(
                ErrorCode::FileExists,
                "output_directory",
                message,
                "Run again: each run takes a new name.",
            )
        }
        _ => Failure::unwritable(directory, &cause),
    })
}

impl Report {
    /// Creates the run's folder.
    pub fn begin(flags: &Smoke, target: &Target, secrets: Secrets) -> Result<Self, Failure> {
        let (started_at, suffix) = (now(), bbmcp_link::random_hex()[..8].to_owned());
        let parent = flags.out.clone().unwrap_or_else(std::env::temp_dir);
        let parent = path::absolute(&parent).map_err(|cause| Failure::unwritable(&parent, &cause))?;
        let directory = parent.join(format!("{NAME}-{}-{suffix}", started_at.replace([':', '.'], "-")));
        create_directory(&directory)?;
        let (port, secret_source) = match target {
            Target::Open { config, source } => (Some(config.link.port), target.secret().map(|_| *source)),
            _ => (None, Some("generated")),
        };
        Ok(Self {
            directory,
            suffix,
            timeout_ms: flags.timeout_ms,
            secrets,
            port,
            pid: None,
            health: Value::Null,
            plugin: Value::Null,
            commands: Vec::new(),
            frames: Vec::new(),
            checks: Vec::new(),
            failure: None,
            secret_source,
            started_at,
            completed_at: String::new(),
        })
    }

    pub fn say(&self, text: &str) {
        crate::say(&self.secrets, text);
    }

    pub fn finish(&mut self, failure: Option<Failure>) {
        self.failure = failure;
        self.completed_at = now();
    }

    /// The content of `smoke-report.json`. The page and the checklist are made from it, so it alone is redacted.
    pub fn to_json(&self) -> Value {
        let passed = self.failure.is_none();
        let executable = std::env::current_exe().ok().map(|path| path.to_string_lossy().into_owned());
        let mut report = json!({
            "schema_version": 1,
            "smoke_name": NAME,
            "status": if passed { "ready_for_human_review" } else { "failed" },
            "backend": self.health["backend"],
            "human_review_required": true,
            "review_status": if passed { "pending_human_review" } else { "not_ready" },
            "started_at": self.started_at,
            "completed_at": self.completed_at,
            "config": {
                "port": self.port.map_or(self.health["port"].clone(), Value::from),
                "output_dir": self.directory.to_string_lossy(),
                "auth": { "configured": self.secret_source.is_some(), "source": self.secret_source },
                "cli_auth_override_used": self.secret_source == Some("cli"),
                "timeout_ms": self.timeout_ms,
            },
            "runtime": {
                "platform": std::env::consts::OS,
                "arch": std::env::consts::ARCH,
                "adapter": { "cli": executable, "pid": self.pid },
                "health": self.health,
                "plugin": self.plugin,
            },
            "commands": self.commands,
            "frames": self.frames,
            "sanity_checks": self.checks,
        });
        if let Some(failure) = &self.failure {
            report["failure"] = json!(failure);
        }
        self.secrets.hide_in(report)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_existing_run_directory_is_left_alone() {
        let earlier = tempfile::tempdir().unwrap();
        fs::write(earlier.path().join("frame-0.png"), "kept").unwrap();
        assert_eq!(create_directory(earlier.path()).unwrap_err().code, "E_FILE_EXISTS");
        assert_eq!(fs::read(earlier.path().join("frame-0.png")).unwrap(), b"kept");
    }
}
