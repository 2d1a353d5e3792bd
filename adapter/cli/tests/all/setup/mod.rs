//! `setup` and `doctor`, each test in a home of its own, with an emptied environment and only fakes on PATH.

mod claude_code;
mod client_files;
mod config_file;
mod full_auto;
mod headless;
mod states;

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::rigs::{EXECUTABLE, unused_port};

const CONFIG: &str = ".config/minecraft-blockbench-mcp/config.json";
const PLUGIN: &str = ".config/minecraft-blockbench-mcp/minecraft_blockbench_mcp.js";

struct Home {
    folder: TempDir,
    port: u16,
}

impl Home {
    fn with(fakes: &[&str]) -> Self {
        let folder = tempfile::Builder::new().prefix("Zoë's home ").tempdir().unwrap();
        let home = Self { folder, port: unused_port() };
        for folder in ["bin", "mod"] {
            fs::create_dir(home.path(folder)).unwrap();
        }
        for fake in fakes {
            let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fakes").join(fake);
            symlink(script, home.path("bin").join(fake)).unwrap();
        }
        home
    }

    /// After a first `setup` for Claude Code.
    fn configured() -> Self {
        let home = Self::with(&["claude"]);
        home.setup(&[]).ends(0);
        home
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap_or_default()
    }

    fn write(&self, relative: &str, text: &str) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), text).unwrap();
    }

    fn config(&self) -> Value {
        serde_json::from_str(&self.read(CONFIG)).unwrap()
    }

    fn secret(&self) -> String {
        self.config()["secret"].as_str().unwrap().to_owned()
    }

    fn command(&self, executable: impl AsRef<Path>) -> Command {
        let mut command = Command::new(executable.as_ref());
        command.env_clear().env("HOME", self.folder.path()).env("PATH", self.path("bin"));
        command.current_dir(self.path("mod"));
        command
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.command(EXECUTABLE).args(arguments))
    }

    /// `setup`, on this home's port.
    fn setup(&self, flags: &[&str]) -> Ran {
        self.run(&[&["setup", "--port", &self.port.to_string()], flags].concat())
    }

    fn doctor(&self) -> Ran {
        self.run(&["doctor", "--wait", "0"])
    }
}

struct Ran {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: status.code(), stdout: text(stdout), stderr: text(stderr) }
    }

    #[track_caller]
    fn ends(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn says(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    fn omits(&self, text: &str) -> &Self {
        assert!(!self.stdout.contains(text) && !self.stderr.contains(text), "{text:?} in:\n{}", self.stdout);
        self
    }
}

#[test]
fn a_bad_command_line_exits_2_with_usage() {
    let home = Home::with(&["claude"]);
    for arguments in [
        "setup --bogus",
        "setup extra",
        "setup --port 0",
        "setup --port 65536",
        "setup --port",
        "setup --wait 3601",
        "setup --scope global",
        "setup --client emacs",
        "setup --client cursor --scope local",
        "setup --headless --full-auto",
        "doctor --wait x",
        "doctor --port 1",
    ] {
        let words: Vec<_> = arguments.split(' ').collect();
        let ran = home.run(&words);
        assert!(
            ran.ends(2).stderr.contains(&format!("Usage: minecraft-blockbench-mcp {}", words[0])),
            "{}",
            ran.stderr
        );
    }
    assert!(!home.path(".config").exists());
}
