//! Where each client keeps its servers, as its own documentation says.

use std::{
    env,
    path::{Path, PathBuf},
};

use super::Dialect;
use crate::{System, config::variable, user_file::app_data};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    #[value(alias = "vs-code")]
    Vscode,
    Codex,
    #[value(alias = "gemini-cli")]
    Gemini,
    Other,
}

/// From the narrowest, which wins, to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Scope {
    Local,
    Project,
    User,
}

impl Scope {
    pub fn name(self) -> &'static str {
        match self {
            Self::Local => "local",
            Self::Project => "project",
            Self::User => "user",
        }
    }
}

pub struct Surroundings {
    system: System,
    home: PathBuf,
    app_data: PathBuf,
    project: PathBuf,
    codex_home: Option<PathBuf>,
    gemini_home: Option<PathBuf>,
}

impl Surroundings {
    pub fn current(system: System, config_file: &Path) -> Result<Self, String> {
        Ok(Self {
            system,
            home: env::home_dir().ok_or("There is no home folder. Set HOME.")?,
            app_data: app_data(config_file).into(),
            project: env::current_dir().map_err(|cause| format!("There is no current folder: {cause}."))?,
            codex_home: variable("CODEX_HOME").map(PathBuf::from),
            gemini_home: variable("GEMINI_CLI_HOME").map(PathBuf::from),
        })
    }
}

#[derive(Debug, PartialEq)]
pub enum Place {
    ClaudeCommand,
    File(PathBuf),
    /// The client documents no path, so a person is told where to paste the entry.
    ByHand(&'static str),
}

impl Client {
    pub fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::ClaudeDesktop => "Claude Desktop",
            Self::Cursor => "Cursor",
            Self::Vscode => "VS Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Other => "your client",
        }
    }

    pub(super) fn dialect(self) -> Dialect {
        match self {
            Self::Cursor => Dialect { typed: true, ..Dialect::COMMON },
            Self::Vscode => Dialect { toml: false, key: "servers", typed: true },
            Self::Codex => Dialect { toml: true, key: "mcp_servers", typed: false },
            _ => Dialect::COMMON,
        }
    }

    pub(super) fn place(self, scope: Scope, here: &Surroundings) -> Place {
        let file = |folder: &str, name: &str| match scope {
            Scope::User => Place::File(self.user_folder(here).join(name)),
            _ => Place::File(here.project.join(folder).join(name)),
        };
        match (self, scope, here.system) {
            (Self::ClaudeCode, ..) => Place::ClaudeCommand,
            (Self::ClaudeDesktop, _, System::MacOs | System::Windows) => {
                Place::File(self.user_folder(here).join("claude_desktop_config.json"))
            }
            (Self::ClaudeDesktop, ..) => Place::ByHand(
                "In Claude Desktop, open Settings > Developer > Edit Config, and add this entry:",
            ),
            (Self::Cursor, Scope::User, System::Wsl) => {
                Place::ByHand(r"Add this entry to .cursor\mcp.json in your Windows user folder:")
            }
            (Self::Cursor, ..) => file(".cursor", "mcp.json"),
            (Self::Vscode, Scope::User, _) => {
                Place::ByHand("In VS Code, run \"MCP: Open User Configuration\", and add this entry:")
            }
            (Self::Vscode, ..) => file(".vscode", "mcp.json"),
            (Self::Codex, ..) => file(".codex", "config.toml"),
            (Self::Gemini, ..) => file(".gemini", "settings.json"),
            (Self::Other, ..) => Place::ByHand("Add this entry to your client's MCP servers:"),
        }
    }

    /// What the client makes when it first runs.
    fn user_folder(self, here: &Surroundings) -> PathBuf {
        match self {
            Self::ClaudeDesktop => here.app_data.join("Claude"),
            Self::Cursor => here.home.join(".cursor"),
            Self::Vscode => here.app_data.join("Code"),
            Self::Codex => here.codex_home.clone().unwrap_or_else(|| here.home.join(".codex")),
            Self::Gemini => here.gemini_home.as_ref().unwrap_or(&here.home).join(".gemini"),
            Self::ClaudeCode | Self::Other => here.home.clone(),
        }
    }

    pub(super) fn is_installed(self, here: &Surroundings) -> bool {
        let (commands, folders): (&[&str], &[&str]) = match self {
            Self::Cursor => (&["cursor", "cursor-agent"], &[".cursor-server"]),
            Self::Vscode => (&["code", "code-insiders"], &[".vscode", ".vscode-insiders", ".vscode-server"]),
            Self::Codex => (&["codex"], &[]),
            Self::Gemini => (&["gemini"], &[]),
            _ => (&[], &[]),
        };
        self.user_folder(here).is_dir()
            || folders.iter().any(|folder| here.home.join(folder).is_dir())
            || commands.iter().any(|command| which::which_global(command).is_ok())
    }

    pub(super) fn next_step(self, scope: Scope) -> &'static str {
        match (self, scope) {
            (Self::ClaudeCode, Scope::Project) => {
                "Start it in this folder, and approve the server when asked."
            }
            (Self::Codex | Self::Gemini, Scope::Project) => {
                "Start it in this folder, and mark the folder trusted."
            }
            _ => "Restart it to load the server.",
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::{Client::*, Scope::*, System::*, *};

    #[rstest]
    #[case(ClaudeDesktop, Project, Windows, Some("/data/Claude/claude_desktop_config.json"))]
    #[case(ClaudeDesktop, User, MacOs, Some("/data/Claude/claude_desktop_config.json"))]
    #[case(ClaudeDesktop, User, Linux, None)]
    #[case(ClaudeDesktop, User, Wsl, None)]
    #[case(Cursor, User, Windows, Some("/home/.cursor/mcp.json"))]
    #[case(Cursor, User, Wsl, None)]
    #[case(Cursor, Project, Wsl, Some("/mod/.cursor/mcp.json"))]
    #[case(Vscode, User, MacOs, None)]
    #[case(Codex, User, MacOs, Some("/codex/config.toml"))]
    #[case(Gemini, User, Windows, Some("/gemini/.gemini/settings.json"))]
    fn only_documented_files_are_written(
        #[case] client: Client,
        #[case] scope: Scope,
        #[case] system: System,
        #[case] file: Option<&str>,
    ) {
        let here = Surroundings {
            system,
            home: "/home".into(),
            app_data: "/data".into(),
            project: "/mod".into(),
            codex_home: Some("/codex".into()),
            gemini_home: Some("/gemini".into()),
        };
        match (client.place(scope, &here), file) {
            (place, Some(file)) => assert_eq!(place, Place::File(file.into())),
            (place, None) => assert!(matches!(place, Place::ByHand(_)), "{place:?}"),
        }
    }
}
