//! Plays scenarios through the real executable, records them on Blockbench, and replays the recordings.
//!
//! ```no_run
//! use bbmcp_scenarios::Rig;
//! use serde_json::json;
//!
//! # async fn example() -> anyhow::Result<()> {
//! let rig = Rig::mock("target/debug/minecraft-blockbench-mcp");
//! let mut session = rig.session().await?;
//! session.grant_scope().await?;
//! session.call("create_project", json!({"format": "java_block"})).await?.result()?;
//! let reply = session.call("export_model", json!({"path": "empty.json"})).await?;
//! assert!(reply.files.contains_key("empty.json"));
//! # Ok(()) }
//! ```
//!
//! A tool's failure is a `Reply`; an `Err` means that the rig itself broke. To compare two back ends, [`play`] a
//! [`Scenario`] on one and [`replay`] its recording on the other. A live rig has one Blockbench, so its second
//! session waits until the first is dropped.

mod adapter;
pub mod commands;
pub mod compare;
mod expect;
pub mod normalise;
mod play;
mod recorder;
pub mod recording;
mod replay;
mod report;
mod rig;
mod sandbox;
mod scenario;
mod session;

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

pub use adapter::{Adapter, Pending, Reply};
use anyhow::{Context, Result};
use bbmcp_protocol::{PROGRAM, sha256};
pub use play::{Played, play};
pub use recorder::{Probe, Recorder};
pub use recording::Recording;
pub use replay::replay;
pub use report::{Failure, Verdict};
pub use rig::{LiveOptions, Rig};
pub use sandbox::Sandbox;
pub use scenario::{Content, Files, Scenario, Step};
pub use session::Session;
use walkdir::WalkDir;

/// The files among `paths`, and the wanted files below the folders among them, in order of name.
fn discover(paths: &[PathBuf], wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.metadata().with_context(|| path.display().to_string())?.is_dir() {
            files.push(path.clone());
            continue;
        }
        let below = WalkDir::new(path).into_iter().filter_entry(|entry| entry.file_name() != "fixtures");
        for entry in below {
            files.extend(Some(entry?.into_path()).filter(|file| file.is_file() && wanted(file)));
        }
    }
    files.sort();
    files.dedup();
    Ok(files)
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
