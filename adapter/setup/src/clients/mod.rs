//! Registering this executable with an MCP client.

mod claude_code;
mod entry;
mod file;
mod json_text;
mod places;
mod splice;
mod toml_text;

use std::path::Path;

pub use entry::Server;
pub use places::{Client, Scope};

use self::{
    claude_code::ClaudeCode,
    file::{ClientFile, Dialect},
    places::{Place, Surroundings},
};
use crate::{PROGRAM, System};

const NAME: &str = "blockbench";

/// What a client has under our name.
#[derive(Debug, PartialEq)]
pub enum Registration {
    Absent,
    Ours,
    /// This program, but with the other back end, or headless in another folder.
    OursOtherwise {
        headless: bool,
    },
    /// With its text, which may hold somebody's credentials.
    Foreign(String),
}

impl Registration {
    pub fn is_ours(&self) -> bool {
        matches!(self, Self::Ours | Self::OursOtherwise { .. })
    }
}

/// A client's registration at one scope.
pub struct Registrar<'a> {
    client: Client,
    scope: Scope,
    server: &'a Server,
    system: System,
    means: Means,
    pub found: Registration,
}

enum Means {
    /// With the scope of the registration in force, if it was stated.
    Claude(ClaudeCode, Option<Scope>),
    File(ClientFile),
    ByHand(&'static str),
}

impl<'a> Registrar<'a> {
    /// `None` if the client is not installed.
    pub async fn open(
        client: Client,
        scope: Scope,
        server: &'a Server,
        system: System,
    ) -> Result<Option<Self>, String> {
        let surroundings = Surroundings::current(system, Path::new(&server.config_file))?;
        let (means, found) = match client.place(scope, &surroundings) {
            Place::ClaudeCommand => {
                let Some(claude) = ClaudeCode::installed() else { return Ok(None) };
                let (found, in_force) = claude.find(server).await;
                (Means::Claude(claude, in_force), found)
            }
            Place::File(path) if path.exists() || client.is_installed(&surroundings) => {
                let file = ClientFile { path, dialect: client.dialect() };
                let found = file.find(server)?;
                (Means::File(file), found)
            }
            Place::File(_) => return Ok(None),
            Place::ByHand(directions) => (Means::ByHand(directions), Registration::Absent),
        };
        Ok(Some(Self { client, scope, server, system, means, found }))
    }

    /// Claude Code lists only the registration in force. If that is ours but at another scope, this looks at
    /// the scope that was asked for.
    pub async fn at_exact_scope(mut self) -> Result<Self, String> {
        if let Means::Claude(claude, Some(in_force)) = &mut self.means
            && *in_force != self.scope
            && self.found.is_ours()
        {
            self.found = claude.find_unlisted(self.server, self.scope).await?;
            *in_force = self.scope;
        }
        Ok(self)
    }

    /// To replace our registration of the other back end, the one in force must go, and no unlisted one with it.
    pub async fn for_change_of_back_end(mut self) -> Result<Self, String> {
        let (Means::Claude(_, Some(in_force)), Registration::OursOtherwise { .. }) =
            (&self.means, &self.found)
        else {
            return Ok(self);
        };
        self.scope = self.scope.min(*in_force);
        self.at_exact_scope().await
    }

    /// The client, and where it keeps the registration.
    pub fn describe(&self) -> String {
        let title = self.client.title();
        match &self.means {
            Means::Claude(_, Some(scope)) => format!("{title} ({} scope)", scope.name()),
            Means::File(file) => format!("{title} ({})", file.path.display()),
            _ => title.into(),
        }
    }

    pub fn is_by_hand(&self) -> bool {
        matches!(self.means, Means::ByHand(_))
    }

    /// Adds our registration, in place of any other.
    pub async fn register(mut self) -> Result<(), String> {
        let outcome = match &mut self.means {
            Means::Claude(claude, in_force) => {
                let foreign = in_force.replace(self.scope);
                async {
                    if self.found != Registration::Absent {
                        // One of a narrower scope would go on hiding ours.
                        if let Some(narrower) = foreign.filter(|foreign| *foreign < self.scope) {
                            claude.remove(narrower).await?;
                        }
                        // This fails if the foreign one has another scope. If it matters, so does adding.
                        let _ = claude.remove(self.scope).await;
                    }
                    claude.add(self.server, self.scope).await
                }
                .await
            }
            Means::File(file) => file.write(Some(self.server)),
            Means::ByHand(directions) => {
                say!(
                    "Not registered yet. {directions}\n\n{}",
                    self.client.entry(self.server, self.scope, self.system)
                );
                return Ok(());
            }
        };
        if let Err(cause) = outcome {
            let entry = self.client.entry(self.server, self.scope, self.system);
            return Err(format!("Registering failed. {cause}\nTo do it yourself:\n\n{entry}"));
        }
        say!("Registered \"{NAME}\" with {}. {}", self.describe(), self.client.next_step(self.scope));
        Ok(())
    }

    /// Removes the registration if it is ours.
    pub async fn unregister(self) -> Result<(), String> {
        let place = self.describe();
        match (&self.means, &self.found) {
            (Means::ByHand(_), _) => say!("Remove the entry \"{NAME}\" from {place} yourself."),
            (_, Registration::Absent) => say!("{place} has no registration to remove."),
            (_, Registration::Foreign(_)) => say!("The registration with {place} is not ours, so it stays."),
            // At the scope asked for there could be a foreign one, hidden by ours.
            (Means::Claude(_, Some(scope)), _) if *scope != self.scope => {
                let command = format!("{PROGRAM} setup --uninstall --scope {}", scope.name());
                return Err(format!("The registration is with {place}. To remove it, run `{command}`."));
            }
            (Means::Claude(claude, _), _) => claude.remove(self.scope).await?,
            (Means::File(file), _) => file.write(None)?,
        }
        if self.found.is_ours() {
            say!("Removed the registration with {place}.");
        }
        Ok(())
    }
}

/// A foreign registration, less any value whose name suggests a credential.
pub fn without_credentials(text: &str) -> String {
    let mask = |line: &str| {
        let lower = line.to_ascii_lowercase();
        let words = ["secret", "token", "password", "key", "credential", "authorization"];
        let start = words.into_iter().filter_map(|word| lower.find(word)).min()?;
        let end = line[start..].find(['=', ':', ' ', '"']).map_or(line.len(), |length| start + length);
        Some(format!("{} ********", &line[..end]))
    };
    text.trim().lines().map(|line| mask(line).unwrap_or_else(|| line.into())).collect::<Vec<_>>().join("\n")
}
