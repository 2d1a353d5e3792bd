//! Claude Code keeps its registrations behind `claude mcp`.

use std::path::PathBuf;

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
        let Ok(listing) = self.run(["mcp", "get", NAME]).await else { return (Registration::Absent, None) };
        let scope = listed_scope(&listing);
        // Some versions list no details of a project's server until it has been approved.
        let in_project_file = || {
            let file = ClientFile { path: ".mcp.json".into(), dialect: Dialect::COMMON };
            scope == Some(Scope::Project) && file.find(server) == Ok(Registration::Ours)
        };
        let ours = shows(&listing, server) || in_project_file();
        (if ours { Registration::Ours } else { Registration::Foreign(listing) }, scope)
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

/// What a person would type to register us.
pub fn manual_command(server: &Server, scope: Scope, system: System) -> String {
    format!("claude {}", add_arguments(server, scope).map(|word| system.quote(&word)).join(" "))
}

fn add_arguments(server: &Server, scope: Scope) -> [String; 9] {
    let variable = format!("{CONFIG_VARIABLE}={}", server.config_file);
    ["mcp", "add", NAME, "--scope", scope.name(), "-e", &variable, "--", &server.executable]
        .map(str::to_owned)
}

fn listed_scope(listing: &str) -> Option<Scope> {
    let scope = listing.lines().find_map(|line| line.trim().strip_prefix("Scope:"))?;
    Scope::from_str(scope.split_whitespace().next()?, true).ok()
}

/// Whole paths only: `/bin/mcp` is not shown by `/old/bin/mcp` or `/bin/mcp-old`.
fn shows(listing: &str, server: &Server) -> bool {
    let boundary =
        |letter: Option<char>| letter.is_none_or(|letter| letter.is_whitespace() || "\"',".contains(letter));
    [&format!("{CONFIG_VARIABLE}={}", server.config_file), &server.executable].into_iter().all(|text| {
        listing.match_indices(text.as_str()).any(|(start, _)| {
            boundary(listing[..start].chars().next_back())
                && boundary(listing[start + text.len()..].chars().next())
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_must_show_both_paths_whole() {
        let server = Server { executable: "/my bin/mcp".into(), config_file: "/c.json".into() };
        let listing = |command: &str, file: &str| {
            format!(
                "blockbench:\r\n  Scope: User config\r\n  Command: {command}\r\n    {CONFIG_VARIABLE}={file}\r\n"
            )
        };
        assert!(shows(&listing("/my bin/mcp", "/c.json"), &server));
        assert!(!shows(&listing("/my bin/mcp-old", "/c.json"), &server));
        assert!(!shows(&listing("/old/my bin/mcp", "/c.json"), &server));
        assert!(!shows(&listing("/my bin/mcp", "/c.json.bak"), &server));
        assert_eq!(listed_scope(&listing("", "")), Some(Scope::User));
    }

    #[test]
    fn the_manual_command_suits_windows() {
        let server = Server { executable: r"C:\A B\mcp.exe".into(), config_file: r"C:\c.json".into() };
        assert_eq!(
            manual_command(&server, Scope::User, System::Windows),
            r#"claude mcp add blockbench --scope user -e "BLOCKBENCH_MCP_CONFIG=C:\c.json" -- "C:\A B\mcp.exe""#
        );
    }
}
