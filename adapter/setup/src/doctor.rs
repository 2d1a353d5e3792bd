//! The `doctor` command, which changes nothing.

use std::{path::Path, process::ExitCode, time::Duration};

use clap::ValueEnum;

use crate::{
    PROGRAM, System,
    clients::{Client, Registrar, Registration, Scope, Server},
    conclude, config,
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
            let server = Server::this(&path)?;
            let registrations = Registrations::of(&server).await;
            if registrations.are_headless() {
                registrations.report();
                return probe::report(&server.headless()?, Duration::ZERO).await;
            }
            say!("Config file: {}", path.display());
            match config::read_file(&path) {
                Ok(None) => return Err(format!("Not configured. Run `{PROGRAM} setup`.")),
                Ok(Some(keys)) if !user_file::is_readable_by_plugin(&keys) => {
                    say!("  The plugin will refuse its \"version\" or \"mode\". Run `{PROGRAM} setup`.");
                }
                // The probe reports every other fault.
                _ => {}
            }
            if bbmcp_disk::others_have_access(&path) {
                say!("  Other users can read or change it. Run `{PROGRAM} setup --rotate-secret`.");
            }
            report_plugin_file(&plugin::path_beside(&path));
            registrations.report();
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

/// What the installed clients have registered for this folder.
#[derive(Default)]
struct Registrations {
    lines: Vec<String>,
    found: Vec<Registration>,
}

impl Registrations {
    async fn of(server: &Server) -> Self {
        let (system, mut all) = (System::current(), Self::default());
        for &client in Client::value_variants() {
            // Claude Code is asked once, for whichever scope is in force.
            let scopes = if client == Client::ClaudeCode {
                &[Scope::Project][..]
            } else {
                &[Scope::Project, Scope::User]
            };
            for &scope in scopes {
                match Registrar::open(client, scope, server, system).await {
                    Err(fault) => all.lines.push(fault),
                    Ok(None) => {}
                    Ok(Some(registrar)) => {
                        all.lines.extend(describe(client, &registrar));
                        all.found.push(registrar.found);
                    }
                }
            }
        }
        all.lines.dedup();
        all
    }

    /// Whether only the mock is used here, so that neither the config file nor Blockbench matters.
    fn are_headless(&self) -> bool {
        self.found.contains(&Registration::OursOtherwise { headless: true })
            && !self.found.contains(&Registration::Ours)
    }

    fn report(&self) {
        let none = format!("None found for this folder. `{PROGRAM} setup --client <name>` adds one.");
        let lines = if self.lines.is_empty() { none } else { self.lines.join("\n  ") };
        say!("Registrations of \"blockbench\":\n  {lines}");
    }
}

fn describe(client: Client, registrar: &Registrar) -> Option<String> {
    let place = registrar.describe();
    match registrar.found {
        Registration::Ours => Some(format!("{place}: registered.")),
        Registration::OursOtherwise { .. } => {
            Some(format!("{place}: registered, to work without Blockbench."))
        }
        Registration::Foreign(_) => Some(format!(
            "{place}: registered, but to another program or config file. `setup --replace` replaces that."
        )),
        Registration::Absent => (client == Client::ClaudeCode)
            .then(|| format!("Claude Code: not registered for this folder. Run `{PROGRAM} setup`.")),
    }
}
