//! An adapter that believes it is in WSL, with an editor that says it is on Windows.

use std::{fs, path::Path, process::Command, time::Duration};

use anyhow::{Result, bail};
use bbmcp_link::{LinkConfig, Socket, dial};
use bbmcp_protocol::{Backend, EditorInfo, Frame, Outcome, Peer, Reply};
use bbmcp_scenarios::Adapter;
use bbmcp_scene::{encode_png, image::RgbaImage};
use mock_blockbench::{Mock, Person};
use rstest::rstest;
use serde_json::{Value, json, value::RawValue};
use tokio::time::Instant;

const SHARE: &str = "//wsl.localhost/Debian";

/// An adapter, and the socket on which its editor's requests arrive.
async fn adapter_in_wsl(home: &Path, editor: EditorInfo) -> Result<(Adapter, Socket)> {
    let port = crate::rigs::unused_port();
    let mut command = Command::new(crate::rigs::EXECUTABLE);
    command.env_clear().env("HOME", home).env("PATH", home).env("WSL_DISTRO_NAME", "Debian");
    command.args(["--secret", "s", "--port", &port.to_string()]);
    let adapter = Adapter::spawn(command).await?;
    let mut socket = dial(port, "s", Peer::Editor(editor)).await?;
    assert!(matches!(socket.next().await, Some(Frame::Clients(_))));
    Ok((adapter, socket))
}

#[rstest]
#[case(true, "//wsl.localhost/Debian/home/zoë/mod")]
#[case(false, "/home/zoë/mod")]
#[tokio::test]
async fn the_client_keeps_its_linux_paths(#[case] windows: bool, #[case] editor_s_path: &str) -> Result<()> {
    let home = tempfile::tempdir()?;
    let editor = EditorInfo { windows, ..EditorInfo::bare(Backend::Blockbench, "1") };
    let (mut adapter, mut socket) = adapter_in_wsl(home.path(), editor).await?;

    let proposal = adapter.start("propose_scoped_directory", json!({ "path": "/home/zoë/mod" })).await?;
    let Some(Frame::Request(request)) = socket.next().await else { bail!("No request came.") };
    assert_eq!(request.command.get().parse::<Value>()?["propose_scope"]["path"], editor_s_path);
    let outcome = Outcome::of(Ok(json!({ "state": "confirmed", "normalized_path": editor_s_path })));
    socket.sender().send(&Frame::Reply(Reply { client: request.client, call: request.call, outcome }));
    assert_eq!(adapter.finish(proposal).await?.result()?["normalized_path"], "/home/zoë/mod");
    Ok(())
}

/// Plays an editor on Windows, which finds `folder` on WSL's share and nowhere else.
async fn serve_from_windows(mut socket: Socket, link: bbmcp_link::Link, folder: String) -> Result<()> {
    let on_share = format!("{SHARE}{folder}");
    while let Some(frame) = socket.next().await {
        let Frame::Request(request) = frame else { continue };
        let command = request.command.get().replace(&format!("\"{folder}"), "\"/nowhere");
        let command = RawValue::from_string(command.replace(&on_share, &folder))?;
        let deadline = Instant::now() + Duration::from_secs(60);
        let outcome = match link.send(command, request.project, request.follow, deadline).1.await {
            Ok(answer) => Outcome::Ok(RawValue::from_string(answer.get().replace(&folder, &on_share))?),
            Err(error) => Outcome::Error(error),
        };
        socket.sender().send(&Frame::Reply(Reply { client: request.client, call: request.call, outcome }));
    }
    Ok(())
}

#[tokio::test]
async fn a_textured_model_opens() -> Result<()> {
    let home = tempfile::tempdir()?;
    let folder = home.path().to_str().unwrap();
    let (model, texture) = ("assets/m/models/block/a.json", "assets/m/textures/block/a.png");
    let block = json!({ "textures": { "all": "m:block/a" } }).to_string();
    for (path, content) in [(model, block.into_bytes()), (texture, encode_png(&RgbaImage::new(16, 16)))] {
        fs::create_dir_all(home.path().join(path).parent().unwrap())?;
        fs::write(home.path().join(path), content)?;
    }
    let mock = Mock::new(Person::Allowing(vec![folder.into()]));
    let (link, _connection) = mock.embed(LinkConfig::new(0, None)).await;
    let editor = EditorInfo { windows: true, ..link.status().editor.unwrap() };
    let (mut adapter, socket) = adapter_in_wsl(home.path(), editor).await?;
    tokio::spawn(serve_from_windows(socket, link, folder.to_owned()));

    adapter.call("propose_scoped_directory", json!({ "path": folder })).await?.result()?;
    let opened = adapter.call("open_model", json!({ "path": format!("{folder}/{model}") })).await?;
    let opened = &opened.result()?["textures"][0];
    assert_eq!((&opened["path"], &opened["error"]), (&json!(format!("{folder}/{texture}")), &Value::Null));
    Ok(())
}
