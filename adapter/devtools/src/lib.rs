//! Starting a Blockbench and driving it over DevTools, for `setup --full-auto` and for live runs.
//!
//! ```no_run
//! # async fn example() -> Result<(), bbmcp_devtools::Error> {
//! use std::time::Duration;
//!
//! use bbmcp_devtools::{Launch, PluginFile};
//!
//! let launch = Launch::new("blockbench").user_data("/tmp/scratch/Blockbench");
//! let (blockbench, page) = launch.owned(Duration::from_secs(60)).await?;
//! page.load_plugin(&PluginFile::new("/tmp/geckolib.js")).await?;
//! let sum: f64 = page.run("function main({ a, b }) { return a + b; }", &serde_json::json!({"a": 1, "b": 2})).await?;
//! drop(blockbench); // Closes it.
//! # Ok(()) }
//! ```
//!
//! - Electron's native boxes block the page, and DevTools with it, until a person clicks. Call
//!   [`allow_folder`] for every folder a plugin will ask for, and do so *before* Blockbench starts: it reads
//!   its permissions once.
//! - A [`Page`] call has no time limit of its own. Wrap it in `tokio::time::timeout`; dropping a call is safe.

mod endpoint;
mod error;
mod launch;
mod page;
mod permissions;
mod retry;
mod script;
mod signal;

pub use endpoint::{Endpoint, Identity};
pub use error::Error;
pub use launch::{Launch, Owned, free_port};
pub use page::Page;
pub use permissions::allow_folder;
pub use retry::retry;
pub use script::{Evaluation, PluginFile};
pub use signal::stop_signal;
