//! Claude Code keeps its registrations behind `claude mcp`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::{ClientFile, Dialect, NAME, Registration, Scope, Server};
use crate::{config::CONFIG_VARIABLE, host::System, process::Program};

pub struct ClaudeCode {
    /// With its extension, as on Windows it may be a `.cmd`.
    executable: PathBuf,
}

impl ClaudeCode {
    pub fn installed() -> Option<Self> {
        which::which_global("claude").ok().map(|executable| Self { executable })
    }

    /// The registration in force here, and its scope if that is stated.
    pub async fn find(&self, server: &Server) -> (Registration, Option<Scope>) {
        self.find_from(Path::new("."), server).await
    }

    /// The registration at `scope`, while one at another scope is in force.
    pub async fn find_unlisted(&self, server: &Server, scope: Scope) -> Result<Registration, String> {
        match scope {
            // It would be the one in force.
            Scope::Local => Ok(Registration::Absent),
            Scope::Project => project_file().find(server),
            Scope::User => {
                let empty = tempfile::tempdir().map_err(|cause| format!("Cannot make a folder: {cause}."))?;
                let (found, scope) = self.find_from(empty.path(), server).await;
                Ok(if scope == Some(Scope::User) { found } else { Registration::Absent })
            }
        }
    }

    async fn find_from(&self, folder: &Path, server: &Server) -> (Registration, Option<Scope>) {
        let listing = Program::new(&self.executable, ["mcp", "get", NAME]).within(folder).output().await;
        let Ok(listing) = listing else { return (Registration::Absent, None) };
        let scope = listed_scope(&listing);
        // Some versions list no details of a project's server until it has been approved.
        let in_project_file = || {
            project_file().find(server).ok().filter(|found| scope == Some(Scope::Project) && found.is_ours())
        };
        (
            recognise(&listing, server).or_else(in_project_file).unwrap_or(Registration::Foreign(listing)),
            scope,
        )
    }

    pub async fn add(&self, server: &Server, scope: Scope) -> Result<(), String> {
        self.run(add_arguments(server, scope)).await.map(drop)
    }

    pub async fn remove(&self, scope: Scope) -> Result<(), String> {
        self.run(["mcp", "remove", NAME, "--scope", scope.name()]).await.map(drop)
    }

    async fn run(
        &self,
        arguments: impl IntoIterator<Item: AsRef<std::ffi::OsStr>>,
    ) -> Result<String, String> {
        Program::new(&self.executable, arguments).output().await
    }
}

fn project_file() -> ClientFile {
    ClientFile { path: ".mcp.json".into(), dialect: Dialect::COMMON }
}

/// What a person would type to register us.
pub fn manual_command(server: &Server, scope: Scope, system: System) -> String {
    let words = add_arguments(server, scope).into_iter().map(|word| system.quote(&word));
    format!("claude {}", Vec::from_iter(words).join(" "))
}

fn add_arguments(server: &Server, scope: Scope) -> Vec<String> {
    let assignment = server.assignment();
    let mut words = vec!["mcp", "add", NAME, "--scope", scope.name()];
    words.extend(assignment.iter().flat_map(|assignment| ["-e", assignment]));
    words.extend(["--", &server.executable]);
    words.into_iter().chain(server.arguments()).map(str::to_owned).collect()
}

fn listed<'a>(listing: &'a str, label: &str) -> Option<&'a str> {
    listing.lines().find_map(|line| line.trim().strip_prefix(label))
}

fn listed_scope(listing: &str) -> Option<Scope> {
    Scope::from_str(listed(listing, "Scope:")?.split_whitespace().next()?, true).ok()
}

/// `None` if the listed registration is foreign.
fn recognise(listing: &str, server: &Server) -> Option<Registration> {
    let names_config = shows(listing, &format!("{CONFIG_VARIABLE}={}", server.config_file));
    server
        .recognise_start(names_config, listed(listing, "Args:").unwrap_or_default())
        .filter(|_| shows(listing, &server.executable))
}

/// Whole paths only: `/bin/mcp` is not shown by `/old/bin/mcp` or `/bin/mcp-old`.
fn shows(listing: &str, text: &str) -> bool {
    let boundary =
        |letter: Option<char>| letter.is_none_or(|letter| letter.is_whitespace() || "\"',".contains(letter));
    listing.match_indices(text).any(|(start, _)| {
        boundary(listing[..start].chars().next_back())
            && boundary(listing[start + text.len()..].chars().next())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_must_show_both_paths_whole() {
        let server =
            Server { executable: "/my bin/mcp".into(), config_file: "/c.json".into(), headless_in: None };
        let listing = |command: &str, file: &str| {
            format!(
                "blockbench:\r\n  Scope: User config\r\n  Command: {command}\r\n    {CONFIG_VARIABLE}={file}\r\n"
            )
        };
        assert_eq!(recognise(&listing("/my bin/mcp", "/c.json"), &server), Some(Registration::Ours));
        assert_eq!(recognise(&listing("/my bin/mcp-old", "/c.json"), &server), None);
        assert_eq!(recognise(&listing("/old/my bin/mcp", "/c.json"), &server), None);
        assert_eq!(recognise(&listing("/my bin/mcp", "/c.json.bak"), &server), None);
        assert_eq!(listed_scope(&listing("", "")), Some(Scope::User));
    }

    #[test]
    fn the_manual_command_suits_windows() {
        let server = Server {
            executable: r"C:\A B\mcp.exe".into(),
            config_file: r"C:\c.json".into(),
            headless_in: None,
        };
        assert_eq!(
            manual_command(&server, Scope::User, System::Windows),
            r#"claude mcp add blockbench --scope user -e "BLOCKBENCH_MCP_CONFIG=C:\c.json" -- "C:\A B\mcp.exe""#
        );
    }
}
