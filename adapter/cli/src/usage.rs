//! Ending on a bad command line.

use std::{env, process};

use clap::CommandFactory;

use crate::Cli;

/// Adds the usage to errors that clap prints without it, such as a bad value.
pub fn exit_with(error: clap::Error) -> ! {
    if !error.use_stderr() || error.to_string().contains("Usage:") {
        error.exit();
    }
    let mut root = Cli::command();
    root.build();
    let named = env::args_os().nth(1).and_then(|name| root.find_subcommand(name).cloned());
    let _ = error.print();
    eprintln!("\n{}", named.unwrap_or(root).render_usage());
    process::exit(error.exit_code())
}
