//! The system we run on, and what differs with it.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use crate::{config::variable, process::Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Linux,
    Wsl,
    Windows,
    MacOs,
}

impl System {
    pub fn current() -> Self {
        Self::of(env::consts::OS, &fs::read_to_string("/proc/version").unwrap_or_default())
    }

    fn of(os: &str, kernel_version: &str) -> Self {
        match os {
            "windows" => Self::Windows,
            "macos" => Self::MacOs,
            _ if kernel_version.to_lowercase().contains("microsoft") => Self::Wsl,
            _ => Self::Linux,
        }
    }

    /// `word` as one argument in this system's shell.
    pub(crate) fn quote(self, word: &str) -> String {
        let plain = |letter: char| letter.is_ascii_alphanumeric() || "-_=/.:".contains(letter);
        match self {
            _ if word.chars().all(plain) => word.into(),
            Self::Windows => format!("\"{word}\""),
            _ => format!("'{}'", word.replace('\'', r"'\''")),
        }
    }
}

/// How Windows spells a path of this WSL distribution.
pub(crate) async fn windows_form(path: &Path) -> Option<String> {
    let path = path.to_str()?;
    wslpath("-w", path).await.or_else(|| Some(share_path(&variable("WSL_DISTRO_NAME")?, path)))
}

/// Where this WSL distribution finds a path of Windows.
pub(crate) async fn linux_form(path: &str) -> Option<PathBuf> {
    wslpath("-u", path).await.map(PathBuf::from)
}

async fn wslpath(direction: &str, path: &str) -> Option<String> {
    let output = Program::new("wslpath", [direction, path]).output().await.ok()?;
    output.lines().next().filter(|line| !line.is_empty()).map(str::to_owned)
}

fn share_path(distribution: &str, path: &str) -> String {
    format!(r"\\wsl.localhost\{distribution}{}", path.replace('/', r"\"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wsl_is_told_by_its_kernel() {
        assert_eq!(System::of("linux", "Linux version 5.15.167.4-microsoft-standard-WSL2"), System::Wsl);
        assert_eq!(System::of("linux", "Linux version 4.4.0-19041-Microsoft"), System::Wsl);
        assert_eq!(System::of("linux", "Linux version 6.8.0-generic"), System::Linux);
    }

    #[test]
    fn a_share_path_names_the_distribution() {
        assert_eq!(share_path("Ubuntu", "/home/zoë/a b.js"), r"\\wsl.localhost\Ubuntu\home\zoë\a b.js");
    }

    #[test]
    fn quoted_words_stay_text() {
        assert_eq!(System::Linux.quote("KEY=/a/b.json"), "KEY=/a/b.json");
        assert_eq!(System::Linux.quote("/it's $HOME"), r"'/it'\''s $HOME'");
        assert_eq!(System::Windows.quote(r"C:\A B\x.exe"), r#""C:\A B\x.exe""#);
    }
}
