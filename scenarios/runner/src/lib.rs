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
mod paths;
mod play;
mod recorder;
pub mod recording;
mod renamed;
mod replay;
mod report;
mod rig;
mod sandbox;
mod scenario;
mod session;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use adapter::{Adapter, Pending, Reply};
use bbmcp_protocol::{PROGRAM, sha256};
pub use play::{Played, play};
pub use recorder::{Probe, Recorder};
pub use recording::Recording;
pub use replay::{Updated, replay, update};
pub use report::{Failure, Verdict, printable};
pub use rig::{LiveOptions, Rig};
pub use sandbox::Sandbox;
pub use scenario::{Content, Files, Scenario, Step};
pub use session::Session;

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
