//! Where each client keeps its servers.

use std::{
    env, fs,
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

const CLAUDE_DESKTOP_FILE: &str = "claude_desktop_config.json";

pub struct Surroundings {
    system: System,
    home: PathBuf,
    app_data: PathBuf,
    local_app_data: Option<PathBuf>,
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
            local_app_data: variable("LOCALAPPDATA").map(PathBuf::from),
            project: env::current_dir().map_err(|cause| format!("There is no current folder: {cause}."))?,
            codex_home: variable("CODEX_HOME").map(PathBuf::from),
            gemini_home: variable("GEMINI_CLI_HOME").map(PathBuf::from),
        })
    }

    /// Installed as a package of Windows, it keeps its files in a folder of that package, and ignores those at
    /// the documented place.
    fn claude_desktop_folder(&self) -> PathBuf {
        let documented = self.app_data.join("Claude");
        let mut folders = Vec::new();
        if let (System::Windows, Some(local)) = (self.system, &self.local_app_data) {
            folders.extend(claude_packages(&local.join("Claude-Data")));
            let packages = claude_packages(&local.join("Packages"));
            folders.extend(packages.map(|package| package.join("LocalCache").join("Roaming").join("Claude")));
        }
        folders.push(documented.clone());
        let in_use = folders.iter().find(|folder| folder.join(CLAUDE_DESKTOP_FILE).is_file());
        in_use.or_else(|| folders.iter().find(|folder| folder.is_dir())).cloned().unwrap_or(documented)
    }
}

/// A package's name ends in a hash of its publisher.
fn claude_packages(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().to_lowercase().starts_with("claude_"))
        .map(|entry| entry.path())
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
                Place::File(self.user_folder(here).join(CLAUDE_DESKTOP_FILE))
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
            Self::ClaudeDesktop => here.claude_desktop_folder(),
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

    fn surroundings(system: System) -> Surroundings {
        Surroundings {
            system,
            home: "/home".into(),
            app_data: "/data".into(),
            local_app_data: None,
            project: "/mod".into(),
            codex_home: Some("/codex".into()),
            gemini_home: Some("/gemini".into()),
        }
    }

    const DOCUMENTED: &str = "Roaming/Claude";
    const PACKAGED: &str = "Local/Packages/Claude_p1/LocalCache/Roaming/Claude";
    const MOVED: &str = "Local/Claude-Data/claude_p1";

    #[rstest]
    #[case(&[], &[], DOCUMENTED)]
    #[case(&[PACKAGED, DOCUMENTED], &[], PACKAGED)]
    #[case(&[PACKAGED], &[DOCUMENTED], DOCUMENTED)]
    #[case(&[], &[PACKAGED, DOCUMENTED], PACKAGED)]
    #[case(&[], &[MOVED, PACKAGED], MOVED)]
    fn claude_desktop_is_found_in_its_package(
        #[case] empty: &[&str],
        #[case] with_file: &[&str],
        #[case] chosen: &str,
    ) {
        let root = tempfile::tempdir().unwrap();
        let at = |folder: &str| root.path().join(folder);
        empty.iter().chain(with_file).for_each(|folder| fs::create_dir_all(at(folder)).unwrap());
        with_file.iter().for_each(|folder| fs::write(at(folder).join(CLAUDE_DESKTOP_FILE), "{}").unwrap());
        let here = Surroundings {
            app_data: at("Roaming"),
            local_app_data: Some(at("Local")),
            ..surroundings(Windows)
        };
        assert_eq!(ClaudeDesktop.place(User, &here), Place::File(at(chosen).join(CLAUDE_DESKTOP_FILE)));
    }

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
        match (client.place(scope, &surroundings(system)), file) {
            (place, Some(file)) => assert_eq!(place, Place::File(file.into())),
            (place, None) => assert!(matches!(place, Place::ByHand(_)), "{place:?}"),
        }
    }
}
