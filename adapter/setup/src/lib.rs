//! Configuration, and the `setup` and `doctor` commands.
//!
//! ```
//! use bbmcp_setup::config::per_user_file;
//!
//! let file = per_user_file("linux", |name| (name == "HOME").then(|| "/home/alex".into())).unwrap();
//! assert!(file.ends_with(".config/minecraft-blockbench-mcp/config.json"));
//! ```
//!
//! - The secret lives in the config file alone. Clients and Blockbench are given that file's path, so a new
//!   secret reaches both.
//! - Whatever differs between systems is a pure function of [`System`], so every system's paths and command
//!   lines are tested on any of them.

/// Prints a line. Paths and other programs' output cannot steer the terminal, and a closed pipe is no reason to
/// stop halfway through a setup.
macro_rules! say {
    ($($format:tt)*) => {{
        let line = format!($($format)*).replace(|letter: char| letter.is_control() && letter != '\n', "");
        let _ = std::io::Write::write_all(&mut std::io::stdout(), (line + "\n").as_bytes());
    }};
}

mod clients;
pub mod config;
mod doctor;
mod full_auto;
mod host;
mod instructions;
pub mod plugin;
mod probe;
mod process;
mod setup;
mod user_file;

use bbmcp_protocol::PROGRAM;
pub use doctor::Doctor;
pub use host::System;
pub use setup::Setup;

/// Runs a command to its end. Its error is the last thing it prints.
fn conclude(command: impl Future<Output = Result<(), String>>) -> std::process::ExitCode {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    match runtime.map_err(|error| error.to_string()).and_then(|runtime| runtime.block_on(command)) {
        Ok(()) => std::process::ExitCode::SUCCESS,
        Err(failure) => {
            say!("{failure}");
            std::process::ExitCode::FAILURE
        }
    }
}
