//! `setup --full-auto`: installing the plugin over DevTools, then starting Blockbench again without that port.

mod running;
mod wsl;

use std::{
    iter,
    path::{self, Path, PathBuf},
    time::Duration,
};

use bbmcp_devtools::{Endpoint, Error, Launch, PluginFile, allow_folder, free_port, retry, stop_signal};
use tokio::time::timeout;

use crate::{System, config::variable, plugin, user_file::app_data};

/// For the port to open, and again for the window to start.
const START_LIMIT: Duration = Duration::from_secs(120);
const LOAD_LIMIT: Duration = Duration::from_secs(60);
const CLOSE_LIMIT: Duration = Duration::from_secs(15);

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
            System::Wsl if executable.is_some_and(|path| path.to_string_lossy().starts_with('/')) => {
                Some(Self::Linux)
            }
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
    let endpoint = prepare(&executable, app_data(config_file), &files)?;
    let launch = Launch::new(&executable);
    let installed = unless_interrupted(async {
        // Dropping it closes it.
        let (_blockbench, page) = launch.owned_at(endpoint, START_LIMIT).await.map_err(explain)?;
        finish(page.load_plugin(&files.plugin_file())).await
    })
    .await;
    await_closing(endpoint, || async { endpoint.is_open() }, installed).await?;
    running::await_exit(target, &executable).await;
    launch.detached().map_err(explain)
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

/// Grants the folder ahead, as Blockbench's permission box would block DevTools, and picks the DevTools port.
fn prepare(executable: &Path, app_data: &Path, files: &Files) -> Result<Endpoint, String> {
    allow_folder(&app_data.join("Blockbench"), plugin::ID, files.folder()).map_err(explain)?;
    let candidates = iter::repeat_with(|| fastrand::u16(42000..=44999)).take(100);
    let port = free_port(candidates).ok_or("no port from 42000 to 44999 is free.")?;
    say!("Starting {} with DevTools port {port}, to install the plugin.", executable.display());
    Ok(Endpoint { port })
}

async fn unless_interrupted(work: impl Future<Output = Result<(), String>>) -> Result<(), String> {
    tokio::select! {
        biased;
        _ = stop_signal() => Err("it was interrupted.".into()),
        done = work => done,
    }
}

async fn finish(loading: impl Future<Output = Result<(), Error>>) -> Result<(), String> {
    let silent = "at stage no-result, Blockbench did not answer.";
    timeout(LOAD_LIMIT, loading).await.map_err(|_| silent)?.map_err(explain)
}

/// Passes on how the installation went, once the port has closed: any program can run code through it.
async fn await_closing<IsOpen: Future<Output = bool>>(
    Endpoint { port }: Endpoint,
    is_open: impl Fn() -> IsOpen,
    installed: Result<(), String>,
) -> Result<(), String> {
    if retry(CLOSE_LIMIT, || async { if is_open().await { Err(()) } else { Ok(()) } }).await.is_err() {
        let earlier = installed.err().map(|cause| cause + "\n").unwrap_or_default();
        return Err(format!(
            "{earlier}DevTools port {port} is still open, and any program on this computer can control \
             Blockbench through it. Quit Blockbench now."
        ));
    }
    installed?;
    say!("The plugin is installed. Starting Blockbench again, without the DevTools port.");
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
        assert_eq!(Launch::new("Blockbench.exe").arguments(Some(42000)), ["--remote-debugging-port=42000"]);
    }
}
