//! The `doctor` command, which changes nothing.

use std::{path::Path, process::ExitCode, time::Duration};

use clap::ValueEnum;

use crate::{
    PROGRAM, System,
    clients::{Client, Registrar, Registration, Scope, Server},
    conclude, config, files,
    plugin::{self, Installed},
    probe, user_file,
};

/// Checks the config file, the registrations and the connection to Blockbench, changing nothing
#[derive(clap::Args)]
pub struct Doctor {
    /// Seconds to wait for the plugin, which tries only every 5 once it has been turned away
    #[arg(long, value_name = "SECONDS", default_value_t = 6, value_parser = clap::value_parser!(u64).range(..=3600))]
    wait: u64,
}

impl Doctor {
    pub fn run(self) -> ExitCode {
        conclude(async {
            let path = user_file::path()?;
            say!("Config file: {}", path.display());
            match config::read_file(&path) {
                Ok(None) => return Err(format!("Not configured. Run `{PROGRAM} setup`.")),
                Ok(Some(keys)) if !user_file::is_readable_by_plugin(&keys) => {
                    say!("  The plugin will refuse its \"version\" or \"mode\". Run `{PROGRAM} setup`.");
                }
                // The probe reports every other fault.
                _ => {}
            }
            if files::others_have_access(&path) {
                say!("  Other users can read or change it. Run `{PROGRAM} setup --rotate-secret`.");
            }
            report_plugin_file(&plugin::path_beside(&path));
            let server = Server::this(&path)?;
            report_registrations(&server).await;
            probe::report(&server, Duration::from_secs(self.wait)).await
        })
    }
}

fn report_plugin_file(path: &Path) {
    say!("Plugin file: {}", path.display());
    match plugin::inspect(path) {
        Installed::Current => {}
        Installed::Missing => say!("  It is missing. Run `{PROGRAM} setup`."),
        Installed::Outdated => say!("  It is outdated. Run `{PROGRAM} setup`, then restart Blockbench."),
        Installed::Newer => {
            say!("  It is newer than this program. Upgrade the program, or run `{PROGRAM} setup`.")
        }
    }
}

async fn report_registrations(server: &Server) {
    let system = System::current();
    let mut lines = Vec::new();
    for &client in Client::value_variants() {
        // Claude Code is asked once, for whichever scope is in force.
        let scopes =
            if client == Client::ClaudeCode { &[Scope::Project][..] } else { &[Scope::Project, Scope::User] };
        for &scope in scopes {
            lines.extend(match Registrar::open(client, scope, server, system).await {
                Err(fault) => Some(fault),
                Ok(None) => None,
                Ok(Some(registrar)) => match registrar.found {
                    Registration::Ours => Some(format!("{}: registered.", registrar.describe())),
                    Registration::Foreign(_) => Some(format!(
                        "{}: registered, but to another program or config file. `setup --replace` replaces that.",
                        registrar.describe()
                    )),
                    Registration::Absent => (client == Client::ClaudeCode)
                        .then(|| format!("Claude Code: not registered for this folder. Run `{PROGRAM} setup`.")),
                },
            });
        }
    }
    lines.dedup();
    if lines.is_empty() {
        lines.push(format!("None found for this folder. `{PROGRAM} setup --client <name>` adds one."));
    }
    say!("Registrations of \"blockbench\":\n  {}", lines.join("\n  "));
}
