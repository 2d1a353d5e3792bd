//! Full-auto from WSL, with Blockbench on Windows. Its DevTools port is on Windows' loopback, which WSL cannot
//! reach, so PowerShell carries each request.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use bbmcp_devtools::{Endpoint, Error, Evaluation, Launch, Page, PluginFile, retry};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::{
    CLOSE_LIMIT, Files, START_LIMIT, Target, await_closing, explain, finish, not_found, prepare, running,
    unless_interrupted, windows_executable,
};
use crate::{host, plugin, process::Program};

#[derive(Deserialize)]
struct Folders {
    roaming: String,
    local: String,
}

pub async fn run(executable: Option<&Path>, config_file: &Path) -> Result<(), String> {
    let folders: Folders = serde_json::from_str(&powershell(json!({ "action": "folders" })).await?)
        .map_err(|_| "PowerShell did not name APPDATA and LOCALAPPDATA.")?;
    let default = windows_executable(&folders.local);
    let executable = executable.unwrap_or(Path::new(&default));
    if powershell(json!({ "action": "exists", "path": executable.to_string_lossy() })).await? != "True" {
        return Err(not_found(executable));
    }
    running::ensure_closed(Target::WindowsFromWsl, executable).await?;

    let untranslated = "a path cannot be translated between WSL and Windows. Check that `wslpath` works.";
    let files = Files {
        plugin: host::windows_form(&plugin::path_beside(config_file)).await.ok_or(untranslated)?,
        config: host::windows_form(config_file).await.ok_or(untranslated)?,
    };
    let endpoint =
        prepare(executable, &host::linux_form(&folders.roaming).await.ok_or(untranslated)?, &files)?;
    let process = start(executable, Some(endpoint.port)).await?;
    let installed = unless_interrupted(install(endpoint, files.plugin_file())).await;
    let _ = timeout(CLOSE_LIMIT, ask_to_close(endpoint)).await;
    // The check of the port that follows tells whether either worked.
    let _ = powershell(json!({ "action": "end", "process": process, "path": executable.to_string_lossy() }))
        .await;
    await_closing(endpoint, || async move { get(endpoint, "version").await.is_ok() }, installed).await?;
    running::await_exit(Target::WindowsFromWsl, executable).await;
    start(executable, None).await.map(drop)
}

/// Gives the process's id.
async fn start(executable: &Path, port: Option<u16>) -> Result<String, String> {
    let arguments = Launch::new(executable).arguments(port).join(" ".as_ref());
    let start =
        json!({ "action": "start", "path": executable.to_string_lossy(), "arguments": arguments.to_str() });
    powershell(start).await.map_err(|cause| format!("could not start {}: {cause}", executable.display()))
}

async fn install(endpoint: Endpoint, plugin: PluginFile) -> Result<(), String> {
    let version = retry(START_LIMIT, || get(endpoint, "version")).await;
    let version = version.map_err(|cause| explain(endpoint.silent(START_LIMIT, cause)))?;
    endpoint.identity(&version).map_err(explain)?;
    let socket = retry(START_LIMIT, || ready_socket(endpoint)).await.map_err(|cause| {
        format!("{} ({})", explain(Error::BootTimeout(START_LIMIT)), cause.as_deref().unwrap_or("no answer"))
    })?;
    finish(async {
        evaluate(&socket, Evaluation::allow_closing()).await?;
        plugin.outcome(evaluate(&socket, plugin.evaluation()).await?)
    })
    .await
}

/// Killing it would lose its latest settings, and with them the plugin.
async fn ask_to_close(endpoint: Endpoint) -> Option<Value> {
    let socket = endpoint.identity(&get(endpoint, "version").await.ok()?).ok()?.browser_socket?;
    send(&socket, "Browser.close", json!({})).await.ok()
}

async fn ready_socket(endpoint: Endpoint) -> Result<String, String> {
    let socket = endpoint.page_socket(&get(endpoint, "list").await?).ok_or("it has no window")?;
    let ready = evaluate(&socket, Evaluation::readiness()).await.and_then(Evaluation::value);
    if ready.map_err(|error| error.to_string())? { Ok(socket) } else { Err("it is still loading".into()) }
}

async fn get(endpoint: Endpoint, topic: &str) -> Result<String, String> {
    powershell(json!({ "action": "get", "url": format!("http://127.0.0.1:{}/json/{topic}", endpoint.port) }))
        .await
}

async fn evaluate(socket: &str, evaluation: Evaluation) -> Result<Value, Error> {
    send(socket, "Runtime.evaluate", evaluation.params).await
}

async fn send(socket: &str, method: &str, params: Value) -> Result<Value, Error> {
    let message = json!({ "id": 1, "method": method, "params": params }).to_string();
    let reply = powershell(json!({ "action": "send", "url": socket, "message": message }))
        .await
        .map_err(Error::Cdp)?;
    Page::result(serde_json::from_str(&reply).map_err(Error::UnparseableResult)?)
}

/// The script is the same each time. Whatever varies goes in on stdin, as data.
async fn powershell(request: Value) -> Result<String, String> {
    let program = Program::new("powershell.exe", arguments(include_str!("../../scripts/windows_side.ps1")));
    let input = BASE64_STANDARD.encode(request.to_string()) + "\n";
    let output = program.input(input).limit(START_LIMIT).output().await?;
    let answer = BASE64_STANDARD.decode(output.trim().lines().last().unwrap_or_default()).unwrap_or_default();
    serde_json::from_slice(&answer).map_err(|_| "PowerShell's answer cannot be read.")?
}

fn arguments(script: &str) -> [String; 4] {
    let encoded = BASE64_STANDARD.encode(Vec::from_iter(script.encode_utf16().flat_map(u16::to_le_bytes)));
    ["-NoProfile", "-NonInteractive", "-EncodedCommand", &encoded].map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_script_travels_as_utf16_within_windows_command_line_limit() {
        assert_eq!(arguments("dir"), ["-NoProfile", "-NonInteractive", "-EncodedCommand", "ZABpAHIA"]);
        assert!(arguments(include_str!("../../scripts/windows_side.ps1")).concat().len() < 32_000);
    }
}
