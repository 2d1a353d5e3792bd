//! The entry that tells a client how to start this executable.

use std::{
    env,
    path::{Component, Path},
};

use serde_json::{Value, json};

use super::{Client, Scope, claude_code};
use crate::{
    System,
    config::{CONFIG_VARIABLE, variable},
};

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

    pub(super) fn entry(&self, typed: bool) -> Value {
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

    pub(super) fn is(&self, entry: &Value) -> bool {
        entry["command"] == self.executable && entry["env"][CONFIG_VARIABLE] == self.config_file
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
