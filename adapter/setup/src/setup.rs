//! The `setup` command.

use std::{
    env, fs, io,
    net::{Ipv4Addr, TcpListener},
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use crate::{
    PROGRAM, System,
    clients::{Client, Registrar, Registration, Scope, Server, without_credentials},
    conclude,
    full_auto::{self, Target},
    instructions,
    plugin::{self, Installed},
    probe,
    user_file::{self, UserFile},
};

const WAIT_AFTER_FULL_AUTO: u64 = 60;

/// Writes the config file and the plugin, and registers this program with an MCP client
#[derive(clap::Args)]
pub struct Setup {
    /// The client to register with; `other` prints the entry
    #[arg(long, value_enum, default_value = "claude-code")]
    client: Client,
    /// Register for the current folder (project), for every folder (user), or, in Claude Code, privately for
    /// the current folder (local) [default: project]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
    /// Work without Blockbench: register the built-in mock, with access to the current folder
    #[arg(long, conflicts_with_all = ["full_auto", "blockbench_path", "port", "rotate_secret", "show_secret", "clipboard"])]
    headless: bool,
    /// Loopback port for the plugin [default: the config file's, else 39731]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    port: Option<u16>,
    /// Replace a registration of "blockbench" that is not ours
    #[arg(long)]
    replace: bool,
    /// Make a new secret; also repairs an unusable config file
    #[arg(long)]
    rotate_secret: bool,
    /// Print the secret
    #[arg(long)]
    show_secret: bool,
    /// Copy the secret to the clipboard
    #[arg(long)]
    clipboard: bool,
    /// Seconds to wait for the plugin
    #[arg(long, value_name = "SECONDS", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=3600))]
    wait: u64,
    /// Remove our registration and the config file
    #[arg(long, conflicts_with_all = ["full_auto", "rotate_secret"])]
    uninstall: bool,
    /// Also start Blockbench and install the plugin in it
    #[arg(long)]
    full_auto: bool,
    /// Blockbench's executable, for --full-auto
    #[arg(long, value_name = "PATH")]
    blockbench_path: Option<PathBuf>,
}

impl Setup {
    /// Refuses what clap cannot: a value that is bad only beside another.
    pub fn checked(self) -> Result<Self, clap::Error> {
        if self.scope == Some(Scope::Local) && self.client != Client::ClaudeCode {
            let message = "only Claude Code has '--scope local'; use 'project' or 'user'\n";
            return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message));
        }
        Ok(self)
    }

    pub fn run(self) -> ExitCode {
        conclude(async {
            let path = user_file::path()?;
            let (server, system) = (Server::this(&path)?, System::current());
            if self.uninstall {
                self.remove(&path, &server, system).await
            } else if self.headless {
                self.install_headless(&server.headless()?, system).await
            } else {
                self.install(&path, &server, system).await
            }
        })
    }

    async fn registrar<'a>(&self, server: &'a Server, system: System) -> Result<Registrar<'a>, String> {
        let opened =
            Registrar::open(self.client, self.scope.unwrap_or(Scope::Project), server, system).await?;
        let registrar = opened.ok_or_else(|| match self.client {
            Client::ClaudeCode => "Claude Code is not installed: there is no `claude` on PATH. Install it, or name \
                                   another client with --client."
                .into(),
            client => format!(
                "{} is not installed, or has never been started. `--client other` prints an entry to add by hand.",
                client.title()
            ),
        })?;
        if self.scope.is_some() { registrar.at_exact_scope().await } else { Ok(registrar) }
    }

    async fn install_headless(&self, server: &Server, system: System) -> Result<(), String> {
        let folder = server.headless_in.as_deref().unwrap_or_default();
        if holds_home(Path::new(folder)) {
            return Err(unchanged(format!(
                "The mock asks nobody before it reads and writes files, and {folder} holds all of yours. Run \
                 this in your mod's folder."
            )));
        }
        let registrar = self.check(server, system).await.map_err(unchanged)?;
        if registrar.found == Registration::Ours && !self.replace {
            say!("Already configured, with {}.", registrar.describe());
        } else {
            registrar.register().await?;
        }
        say!("The server works without Blockbench, on the files in {folder}.");
        probe::report(server, Duration::from_secs(self.wait)).await
    }

    async fn install(&self, path: &Path, server: &Server, system: System) -> Result<(), String> {
        let registrar = self.check(server, system).await.map_err(unchanged)?;
        let file = UserFile::plan(path, self.port, self.rotate_secret).map_err(unchanged)?;
        let ours = registrar.found == Registration::Ours;
        if ours && !file.needs_writing && !self.replace && !self.full_auto {
            say!("Already configured, with {}.\nConfig file: {}", registrar.describe(), path.display());
            let was_missing = install_plugin(path)? == Installed::Missing;
            if self.show_secret || self.clipboard || was_missing {
                self.instruct(path, &file, system).await;
            }
            return probe::report(server, Duration::from_secs(self.wait)).await;
        }

        install_plugin(path)?;
        let unregistered = registrar.found == Registration::Absent && !registrar.is_by_hand();
        if unregistered && is_taken(file.port) {
            say!(
                "Warning: port {} is taken. Unless another client's adapter holds it, pass --port.",
                file.port
            );
        }
        if file.needs_writing {
            file.write(path)?;
        }
        say!("Config file: {}", path.display());
        if file.secret_is_replaced {
            say!(
                "The secret is new. Restart running MCP clients; the plugin reads it from the file by itself."
            );
        }
        if ours {
            say!("Already registered with {}.", registrar.describe());
        } else {
            registrar.register().await?;
        }
        let wait = self.connect_blockbench(path, &file, system).await?;
        probe::report(server, Duration::from_secs(wait)).await
    }

    /// Every reason not to register.
    async fn check<'a>(&self, server: &'a Server, system: System) -> Result<Registrar<'a>, String> {
        if server.is_temporary() {
            return Err(format!(
                "This program runs from a temporary package cache, so a registration would soon point at nothing. \
                 Run `npm install --global {PROGRAM}`, then `{PROGRAM} setup`."
            ));
        }
        let registrar = self.registrar(server, system).await?.for_change_of_back_end().await?;
        match &registrar.found {
            Registration::Foreign(text) if !self.replace => Err(format!(
                "{} has another registration of that name:\n\n{}\n\nPass --replace to replace it.",
                registrar.describe(),
                without_credentials(text)
            )),
            _ => Ok(registrar),
        }
    }

    /// Does Blockbench's part or says how to. Returns the seconds to wait for the plugin.
    async fn connect_blockbench(&self, path: &Path, file: &UserFile, system: System) -> Result<u64, String> {
        let executable = self.blockbench_path.as_deref();
        let outcome = match Target::of(system, executable) {
            _ if !self.full_auto => Ok(false),
            Some(target) => full_auto::run(target, executable, path).await.map(|()| true),
            None => {
                say!("--full-auto is not supported on macOS.");
                Ok(false)
            }
        };
        if outcome != Ok(true) || self.show_secret || self.clipboard {
            self.instruct(path, file, system).await;
        }
        let kept = "The config file and the registration stay. Try again, or follow the steps above.";
        let provisioned = outcome.map_err(|cause| format!("--full-auto failed: {cause}\n{kept}"))?;
        Ok(if provisioned { self.wait.max(WAIT_AFTER_FULL_AUTO) } else { self.wait })
    }

    async fn instruct(&self, path: &Path, file: &UserFile, system: System) {
        instructions::print(system, path, file.port, self.show_secret.then_some(&file.secret)).await;
        if self.clipboard {
            instructions::copy_to_clipboard(system, &file.secret).await;
        }
    }

    async fn remove(&self, path: &Path, server: &Server, system: System) -> Result<(), String> {
        let registrar = self.registrar(server, system).await;
        let is_headless =
            |registrar: &Registrar| registrar.found == Registration::OursOtherwise { headless: true };
        // The config file is then other registrations'.
        if self.headless || registrar.as_ref().is_ok_and(is_headless) {
            return registrar?.unregister().await;
        }
        let unregistered = async { registrar?.unregister().await }.await;
        let deleted = match fs::remove_file(path) {
            Ok(()) => {
                Ok(format!("Deleted {}. Any other client that used it needs `setup` again.", path.display()))
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                Ok(format!("There is no {}.", path.display()))
            }
            Err(cause) => Err(format!("Cannot delete {}: {cause}.", path.display())),
        };
        say!("{}", deleted?);
        let plugin_file = plugin::path_beside(path);
        say!(
            "This program remains, and so does the plugin: in Blockbench, and at {}.",
            plugin_file.display()
        );
        unregistered.map_err(|cause| format!("The registration was not removed. {cause}"))
    }
}

fn unchanged(refusal: String) -> String {
    format!("{refusal}\nNothing was changed.")
}

fn holds_home(folder: &Path) -> bool {
    let home = env::home_dir().and_then(|home| home.canonicalize().ok());
    folder.parent().is_none()
        || home.zip(folder.canonicalize().ok()).is_some_and(|(home, it)| home.starts_with(it))
}

/// Returns what was there before.
fn install_plugin(config_file: &Path) -> Result<Installed, String> {
    let path = plugin::path_beside(config_file);
    let before = plugin::inspect(&path);
    if before != Installed::Current {
        plugin::install(&path).map_err(|cause| format!("Cannot write {}: {cause}.", path.display()))?;
    }
    let replaced = matches!(before, Installed::Outdated | Installed::Newer);
    say!("Plugin file: {}{}", path.display(), if replaced { " (updated: restart Blockbench)" } else { "" });
    Ok(before)
}

fn is_taken(port: u16) -> bool {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .is_err_and(|cause| cause.kind() == io::ErrorKind::AddrInUse)
}
