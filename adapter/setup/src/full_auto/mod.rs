//! `setup --full-auto`: starting Blockbench and installing the plugin in it over DevTools.

mod running;
mod wsl;

use std::{
    iter,
    path::{self, Path, PathBuf},
    time::Duration,
};

use bbmcp_devtools::{Endpoint, Error, Launch, PluginFile, allow_folder, free_port};
use tokio::time::{Instant, timeout_at};

use crate::{System, config::variable, plugin, user_file::app_data};

const ENDPOINT_LIMIT: Duration = Duration::from_secs(60);
const PROVISION_LIMIT: Duration = Duration::from_secs(150);

/// Where Blockbench runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Linux,
    Windows,
    WindowsFromWsl,
}

impl Target {
    pub fn of(system: System, executable: Option<&Path>) -> Option<Self> {
        match system {
            System::Linux => Some(Self::Linux),
            System::Windows => Some(Self::Windows),
            System::Wsl if executable.is_some_and(Path::has_root) => Some(Self::Linux),
            System::Wsl => Some(Self::WindowsFromWsl),
            System::MacOs => None,
        }
    }
}

pub async fn run(target: Target, executable: Option<&Path>, config_file: &Path) -> Result<(), String> {
    if target == Target::WindowsFromWsl {
        return wsl::run(executable, config_file).await;
    }
    let executable = find(target, executable)?;
    running::ensure_closed(target, &executable).await?;
    let files = Files {
        plugin: plugin::path_beside(config_file).display().to_string(),
        config: config_file.display().to_string(),
    };
    let port = prepare(&executable, app_data(config_file), &files)?;
    Launch::new(executable).detached(port, ENDPOINT_LIMIT).await.map_err(explain)?;
    warn_of_open_port(port);
    let deadline = Instant::now() + PROVISION_LIMIT;
    let page = Endpoint { port }.attach(PROVISION_LIMIT).await.map_err(explain)?;
    finish(deadline, page.load_plugin(&files.plugin_file())).await
}

fn find(target: Target, given: Option<&Path>) -> Result<PathBuf, String> {
    let wanted = match (given, target) {
        (Some(given), _) => given.into(),
        (None, Target::Linux) => "blockbench".into(),
        (None, _) => PathBuf::from(windows_executable(&variable("LOCALAPPDATA").unwrap_or_default())),
    };
    // A bare name may be on PATH or in the current folder.
    let found = which::which(&wanted).or_else(|_| which::which(Path::new(".").join(&wanted))).ok();
    found.and_then(|found| path::absolute(found).ok()).ok_or_else(|| not_found(&wanted))
}

fn windows_executable(local_app_data: &str) -> String {
    format!(r"{local_app_data}\Programs\Blockbench\Blockbench.exe")
}

fn not_found(executable: &Path) -> String {
    format!("no executable {} was found. Name Blockbench's with --blockbench-path.", executable.display())
}

/// Our two files, as Blockbench's system spells them.
struct Files {
    plugin: String,
    config: String,
}

impl Files {
    fn folder(&self) -> &str {
        self.config.rsplit_once(['/', '\\']).map_or(&self.config, |(folder, _)| folder)
    }

    /// The plugin is pointed at the file and holds no copy of the secret, so that a new one takes effect.
    fn plugin_file(&self) -> PluginFile {
        PluginFile::new(&self.plugin)
            .setting(format!("{}_config_path", plugin::ID), self.config.as_str())
            .setting(format!("{}_secret", plugin::ID), "")
    }
}

/// Grants the folder ahead, as Blockbench's permission box would block DevTools. Returns the DevTools port.
fn prepare(executable: &Path, app_data: &Path, files: &Files) -> Result<u16, String> {
    allow_folder(&app_data.join("Blockbench"), plugin::ID, files.folder()).map_err(explain)?;
    say!("Starting {}", executable.display());
    let candidates = iter::repeat_with(|| fastrand::u16(42000..=44999)).take(100);
    free_port(candidates).ok_or_else(|| "no port from 42000 to 44999 is free.".into())
}

fn warn_of_open_port(port: u16) {
    say!(
        "Warning: DevTools port {port} stays open until Blockbench exits, and any program on this computer can \
         control Blockbench through it. Restart Blockbench when setup has finished."
    );
}

async fn finish(deadline: Instant, loading: impl Future<Output = Result<(), Error>>) -> Result<(), String> {
    let silent = "at stage no-result, Blockbench did not answer. If it shows a permission box, choose \"Always allow\".";
    timeout_at(deadline, loading).await.map_err(|_| silent)?.map_err(explain)?;
    say!("The plugin is installed in Blockbench.");
    Ok(())
}

fn explain(error: Error) -> String {
    let stage = match error {
        Error::BootTimeout(_) => "boot-timeout",
        Error::Load { .. } | Error::Thrown(_) => "load",
        Error::SettingMissing(_) => "settings-missing",
        Error::UnparseableResult(_) => "unparseable-result",
        Error::Cdp(_) => "cdp",
        _ => return format!("{error}."),
    };
    format!("at stage {stage}, {error}.")
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(System::Linux, None, Some(Target::Linux))]
    #[case(System::Windows, Some(r"D:\Blockbench.exe"), Some(Target::Windows))]
    #[case(System::Wsl, None, Some(Target::WindowsFromWsl))]
    #[case(System::Wsl, Some(r"D:\Blockbench.exe"), Some(Target::WindowsFromWsl))]
    #[case(System::Wsl, Some("/usr/bin/blockbench"), Some(Target::Linux))]
    #[case(System::MacOs, Some("/Applications/Blockbench.app"), None)]
    fn the_target_follows_system_and_executable(
        #[case] system: System,
        #[case] executable: Option<&str>,
        #[case] target: Option<Target>,
    ) {
        assert_eq!(Target::of(system, executable.map(Path::new)), target);
    }

    #[test]
    fn windows_paths_and_arguments() {
        assert_eq!(
            windows_executable(r"C:\Users\Zoë\AppData\Local"),
            r"C:\Users\Zoë\AppData\Local\Programs\Blockbench\Blockbench.exe"
        );
        let files =
            Files { plugin: String::new(), config: r"\\wsl.localhost\Debian\home\mcp\config.json".into() };
        assert_eq!(files.folder(), r"\\wsl.localhost\Debian\home\mcp");
        assert_eq!(Launch::new("Blockbench.exe").arguments(42000), ["--remote-debugging-port=42000"]);
    }
}
