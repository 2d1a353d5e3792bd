//! Registering this executable with an MCP client.

mod claude_code;
mod file;
mod json_text;
mod places;
mod toml_text;

use std::{
    env,
    ops::Range,
    path::{Component, Path},
};

use serde_json::{Value, json};

use self::{
    claude_code::ClaudeCode,
    file::{ClientFile, Dialect},
    places::{Place, Surroundings},
};
pub use places::{Client, Scope};

use crate::{PROGRAM, System, config::variable};

const NAME: &str = "blockbench";
pub const CONFIG_VARIABLE: &str = "BLOCKBENCH_MCP_CONFIG";

/// What a client is told to start.
pub struct Server {
    pub executable: String,
    pub config_file: String,
}

impl Server {
    pub fn this(config_file: &Path) -> Result<Self, String> {
        let text = |path: &Path| {
            path.to_str()
                .map(str::to_owned)
                .ok_or_else(|| format!("The path {} is not Unicode.", path.display()))
        };
        let executable = env::current_exe().map_err(|cause| format!("Cannot find this program: {cause}."))?;
        // macOS reports the symlink we were started by. On Windows, resolving would add a `\\?\` prefix.
        let executable = executable.canonicalize().ok().filter(|_| cfg!(unix)).unwrap_or(executable);
        Ok(Self { executable: text(&executable)?, config_file: text(config_file)? })
    }

    /// Whether npx, `pnpm dlx`, `yarn dlx` or bunx fetched it, and may delete it again.
    pub fn is_temporary(&self) -> bool {
        let is_cache = |folder: Component| {
            let name = folder.as_os_str().to_string_lossy();
            ["_npx", "dlx"].contains(&&*name) || name.starts_with("dlx-") || name.starts_with("bunx-")
        };
        let path = Path::new(&self.executable);
        path.components().any(is_cache) && path.iter().any(|folder| folder == "node_modules")
    }

    fn entry(&self, typed: bool) -> Value {
        let mut entry = if typed { json!({ "type": "stdio" }) } else { json!({}) };
        entry["command"] = self.executable.as_str().into();
        entry["args"] = json!([]);
        entry["env"] = json!({ CONFIG_VARIABLE: self.config_file });
        entry
    }

    /// For a client on Windows, which can start us only through `wsl.exe`.
    fn entry_from_windows(&self, distribution: Option<String>) -> Value {
        let distribution = distribution.into_iter().flat_map(|name| ["--distribution".into(), name]);
        let variable = format!("{CONFIG_VARIABLE}={}", self.config_file);
        let command = ["--exec".into(), "env".into(), variable, self.executable.clone()];
        json!({ "command": "wsl.exe", "args": Vec::from_iter(distribution.chain(command)) })
    }

    fn is(&self, entry: &Value) -> bool {
        entry["command"] == self.executable && entry["env"][CONFIG_VARIABLE] == self.config_file
    }
}

/// What a client has under our name.
#[derive(Debug, PartialEq)]
pub enum Registration {
    Absent,
    Ours,
    /// With its text, which may hold somebody's credentials.
    Foreign(String),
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

    /// Adds our registration, in place of a foreign one.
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
        if self.found == Registration::Ours {
            say!("Removed the registration with {place}.");
        }
        Ok(())
    }
}

impl Client {
    /// What a person types or pastes to register us.
    pub fn entry(self, server: &Server, scope: Scope, system: System) -> String {
        let entry = match (self, scope, system) {
            (Self::ClaudeCode, ..) => return claude_code::manual_command(server, scope, system) + "\n",
            (Self::ClaudeDesktop, _, System::Wsl)
            | (Self::Cursor | Self::Vscode, Scope::User, System::Wsl) => {
                server.entry_from_windows(variable("WSL_DISTRO_NAME"))
            }
            _ => server.entry(self.dialect().typed),
        };
        self.dialect().insert("", &entry).unwrap_or_default()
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

fn line_break(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// `text` less the given ranges.
fn without(text: &str, mut cuts: Vec<Range<usize>>) -> String {
    cuts.sort_by_key(|cut| cut.start);
    let (mut kept, mut done) = (String::new(), 0);
    for cut in cuts {
        kept += &text[done..cut.start.max(done)];
        done = done.max(cut.end);
    }
    kept + &text[done..]
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("/home/a/.npm/_npx/0f3a/node_modules/p/native/mcp", true)]
    #[case("/home/a/.cache/pnpm/dlx/0f3a/node_modules/p/native/mcp", true)]
    #[case("/tmp/xfs-1/dlx-22/node_modules/p/native/mcp", true)]
    #[case("/tmp/bunx-1000-p@latest/node_modules/p/native/mcp", true)]
    #[case("/usr/lib/node_modules/p/native/mcp", false)]
    #[case("/home/dlx/.cargo/bin/mcp", false)]
    fn package_caches_are_temporary(#[case] executable: &str, #[case] temporary: bool) {
        assert_eq!(
            Server { executable: executable.into(), config_file: String::new() }.is_temporary(),
            temporary
        );
    }

    #[test]
    fn a_client_on_windows_starts_us_through_wsl() {
        let server = Server { executable: "/bin/mcp".into(), config_file: "/a b/c.json".into() };
        let arguments =
            ["--distribution", "Debian", "--exec", "env", "BLOCKBENCH_MCP_CONFIG=/a b/c.json", "/bin/mcp"];
        assert_eq!(
            server.entry_from_windows(Some("Debian".into())),
            json!({ "command": "wsl.exe", "args": arguments })
        );
    }
}
