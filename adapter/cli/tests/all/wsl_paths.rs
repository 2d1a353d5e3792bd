//! An adapter that believes it is in WSL, with an editor that says it is on Windows.

use std::process::Command;

use anyhow::{Result, bail};
use bbmcp_link::dial;
use bbmcp_protocol::{Backend, EditorInfo, Frame, Outcome, Peer, Reply};
use bbmcp_scenarios::Adapter;
use rstest::rstest;
use serde_json::{Value, json};

#[rstest]
#[case(true, "//wsl.localhost/Debian/home/zoë/mod")]
#[case(false, "/home/zoë/mod")]
#[tokio::test]
async fn the_client_keeps_its_linux_paths(#[case] windows: bool, #[case] editor_s_path: &str) -> Result<()> {
    let (home, port) = (tempfile::tempdir()?, bbmcp_devtools::free_port([0]).unwrap());
    let mut command = Command::new(crate::rigs::EXECUTABLE);
    command.env_clear().env("HOME", home.path()).env("PATH", home.path()).env("WSL_DISTRO_NAME", "Debian");
    command.args(["--secret", "s", "--port", &port.to_string()]);
    let mut adapter = Adapter::spawn(command).await?;
    let editor = EditorInfo { windows, ..EditorInfo::bare(Backend::Blockbench, "1") };
    let mut socket = dial(port, "s", Peer::Editor(editor)).await?;
    assert!(matches!(socket.next().await, Some(Frame::Clients(_))));

    let proposal = adapter.start("propose_scoped_directory", json!({ "path": "/home/zoë/mod" })).await?;
    let Some(Frame::Request(request)) = socket.next().await else { bail!("No request came.") };
    assert_eq!(request.command.get().parse::<Value>()?["propose_scope"]["path"], editor_s_path);
    let outcome = Outcome::of(Ok(json!({ "state": "confirmed", "normalized_path": editor_s_path })));
    socket.sender().send(&Frame::Reply(Reply { client: request.client, call: request.call, outcome }));
    assert_eq!(adapter.finish(proposal).await?.result()?["normalized_path"], "/home/zoë/mod");
    Ok(())
}
