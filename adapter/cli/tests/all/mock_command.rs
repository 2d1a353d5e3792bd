//! The mock embedded with `--mock`, and alone as the `mock` command.

use std::process::{Command, Stdio};

use bbmcp_scenarios::Adapter;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::rigs::{EXECUTABLE, unused_port};

/// With a config file that holds `config`.
fn executable(folder: &tempfile::TempDir, config: Value) -> Command {
    let file = folder.path().join("config.json");
    std::fs::write(&file, config.to_string()).unwrap();
    let mut command = Command::new(EXECUTABLE);
    command
        .env_remove("BLOCKBENCH_MCP_PORT")
        .env_remove("BLOCKBENCH_MCP_SECRET")
        .env("BLOCKBENCH_MCP_CONFIG", file);
    command
}

#[tokio::test]
async fn the_embedded_mock_is_connected_at_once_and_allows_only_its_directories() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in ["mod/inner", "mod-private", "mod/.git/hooks", "mod/.minecraft"] {
        std::fs::create_dir_all(path(name)).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(path("mod-private"), path("mod/link")).unwrap();
    let mut command = executable(&folder, json!({}));
    command.args(["--mock", "--allow-dir"]).arg(path("mod")).arg("--allow-dir").arg(path("mod/.minecraft"));
    let mut adapter = Adapter::spawn(command).await.unwrap();
    assert_eq!(adapter.call("health", json!({})).await.unwrap().result().unwrap()["backend"], "mock");
    for (name, allowed) in [
        ("mod", true),
        ("mod/inner", true),
        ("mod-private", false),
        ("mod/..", false),
        ("mod/link", false),
        ("mod/.git", false),
        ("mod/.git/hooks", false),
        ("mod/.minecraft", true),
    ] {
        let reply = adapter.call("propose_scoped_directory", json!({"path": path(name)})).await.unwrap();
        assert_eq!(reply.is_ok(), allowed, "{name}: {}", reply.envelope);
    }
}

#[tokio::test]
async fn the_mock_command_waits_for_an_adapter_and_follows_a_script() {
    let folder = tempfile::tempdir().unwrap();
    let port = unused_port();
    let command = || executable(&folder, json!({"port": port, "secret": "of this test"}));
    let mut mock = tokio::process::Command::from(command());
    let mut mock = mock
        .args(["mock", "--script"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let (mut script, mut answers) =
        (mock.stdin.take().unwrap(), BufReader::new(mock.stdout.take().unwrap()).lines());
    let mut say = async |line: &str| {
        script.write_all(format!("{line}\r\n").as_bytes()).await.unwrap();
        serde_json::from_str::<Value>(&answers.next_line().await.unwrap().unwrap()).unwrap()
    };
    assert_eq!(say(r#"{"new_tab": {"format": "java_block", "name": "mine"}}"#).await, json!({"ok": true}));
    assert_eq!(say(r#""dance""#).await["error"]["code"], "E_INVALID_PARAMS");

    let mut adapter = Adapter::spawn(command()).await.unwrap();
    adapter.wait_for_editor().await.unwrap();
    assert_eq!(adapter.call("get_project_state", json!({})).await.unwrap().result().unwrap()["name"], "mine");
    let proposal = adapter.start("propose_scoped_directory", json!({"path": folder.path()})).await.unwrap();
    say(r#""allow""#).await;
    assert!(adapter.finish(proposal).await.unwrap().is_ok());
    say(r#"{"on": "write_files", "fault": {"disk_full": {"after_files": 0}}}"#).await;
    let write = adapter.call("write_files", json!({"files": [{"path": "a", "content": ""}]})).await.unwrap();
    assert_eq!(write.envelope["error"]["details"]["reason"], "ENOSPC");

    drop(script);
    assert!(mock.wait().await.unwrap().success());
}
