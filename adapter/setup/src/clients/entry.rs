//! The entry that tells a client how to start this executable.

use std::{
    env, iter,
    path::{Component, Path},
};

use serde_json::{Value, json};

use super::{Client, Registration, Scope, claude_code};
use crate::{
    System,
    config::{CONFIG_VARIABLE, variable},
};

const MOCK_FLAG: &str = "--mock";

/// What a client is told to start.
#[derive(Clone)]
pub struct Server {
    pub executable: String,
    pub config_file: String,
    /// The folder that the built-in mock may work in, if it serves in place of Blockbench.
    pub headless_in: Option<String>,
}

fn text(path: &Path) -> Result<String, String> {
    path.to_str().map(str::to_owned).ok_or_else(|| format!("The path {} is not Unicode.", path.display()))
}

impl Server {
    pub fn this(config_file: &Path) -> Result<Self, String> {
        let executable = env::current_exe().map_err(|cause| format!("Cannot find this program: {cause}."))?;
        // macOS reports the symlink we were started by. On Windows, resolving would add a `\\?\` prefix.
        let executable = executable.canonicalize().ok().filter(|_| cfg!(unix)).unwrap_or(executable);
        Ok(Self { executable: text(&executable)?, config_file: text(config_file)?, headless_in: None })
    }

    /// The same program, serving from the mock on the current folder.
    pub fn headless(self) -> Result<Self, String> {
        let folder = env::current_dir().map_err(|cause| format!("There is no current folder: {cause}."))?;
        Ok(Self { headless_in: Some(text(&folder)?), ..self })
    }

    pub fn arguments(&self) -> Vec<&str> {
        self.headless_in.iter().flat_map(|folder| [MOCK_FLAG, "--allow-dir", folder]).collect()
    }

    /// The variable that names the config file, as `NAME=value`. The mock needs no secret, and so no such file.
    pub(super) fn assignment(&self) -> Option<String> {
        self.headless_in.is_none().then(|| format!("{CONFIG_VARIABLE}={}", self.config_file))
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

    pub(super) fn entry(&self, typed: bool) -> Value {
        let mut entry = if typed { json!({ "type": "stdio" }) } else { json!({}) };
        entry["command"] = self.executable.as_str().into();
        entry["args"] = json!(self.arguments());
        if self.headless_in.is_none() {
            entry["env"] = json!({ CONFIG_VARIABLE: self.config_file });
        }
        entry
    }

    /// For a client on Windows, which can start us only through `wsl.exe`.
    fn entry_from_windows(&self, distribution: Option<String>) -> Value {
        let distribution = distribution.into_iter().flat_map(|name| ["--distribution".into(), name]);
        let command = ["--exec".into(), "env".into()].into_iter().chain(self.assignment());
        let ours = iter::once(self.executable.as_str()).chain(self.arguments()).map(str::to_owned);
        json!({ "command": "wsl.exe", "args": Vec::from_iter(distribution.chain(command).chain(ours)) })
    }

    /// What an entry in a client's file is to us. `None` if it is foreign.
    pub(super) fn recognise(&self, entry: &Value) -> Option<Registration> {
        let arguments = entry["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let names_config = entry["env"][CONFIG_VARIABLE] == self.config_file;
        self.recognise_start(names_config, &Vec::from_iter(arguments).join(" "))
            .filter(|_| entry["command"] == self.executable)
    }

    /// The same for a registration that starts this executable. A person may have added flags after ours.
    pub(super) fn recognise_start(&self, names_config: bool, arguments: &str) -> Option<Registration> {
        let is_as_wanted = match self.headless_in {
            None => names_config,
            Some(_) => format!("{arguments} --").contains(&format!("{} --", self.arguments().join(" "))),
        };
        if is_as_wanted {
            Some(Registration::Ours)
        } else if arguments.split(' ').any(|word| word == MOCK_FLAG) {
            Some(Registration::OursOtherwise { headless: true })
        } else {
            names_config.then_some(Registration::OursOtherwise { headless: false })
        }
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
            Server { executable: executable.into(), config_file: String::new(), headless_in: None }
                .is_temporary(),
            temporary
        );
    }

    #[test]
    fn a_client_on_windows_starts_us_through_wsl() {
        let server =
            Server { executable: "/bin/mcp".into(), config_file: "/a b/c.json".into(), headless_in: None };
        let arguments =
            ["--distribution", "Debian", "--exec", "env", "BLOCKBENCH_MCP_CONFIG=/a b/c.json", "/bin/mcp"];
        assert_eq!(
            server.entry_from_windows(Some("Debian".into())),
            json!({ "command": "wsl.exe", "args": arguments })
        );
    }
}
