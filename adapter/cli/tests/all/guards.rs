//! The secret stays unsaid and text stays text; and the plugin's side of the handshake, on real Blockbench.
//! `adapter/link` tests the adapter's side.

use std::{fs, net::Ipv4Addr};

use anyhow::{Context, Result, ensure};
use bbmcp_protocol::{Binary, PersonAction};
use bbmcp_scenarios::{Adapter, Session};
use futures_util::{SinkExt, StreamExt};
use mock_blockbench::{Fault, Mock, Person};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};
use tokio_tungstenite::{WebSocketStream, accept_async, tungstenite::Message};

use crate::{
    rigs::{blockbench_rig, mock_rig, variable_of},
    suites::command,
};

const MARKUP: &str = "<i class=marked>x</i>";
const COUNT_MARKED: &str = "const main = () => document.querySelectorAll('.marked').length;";
const TEXT_OF: &str = "const main = (selector) => document.querySelector(selector)?.textContent;";

#[tokio::test]
async fn no_secret_is_in_a_log_or_an_answer_when_connections_fail() -> Result<()> {
    const WRONG: &str = "the-wrong-secret";
    let mut session = mock_rig().session().await?;
    let (secret, port) = (variable_of(&session, "BLOCKBENCH_MCP_SECRET"), port_of(&session)?);
    let mut said = Vec::new();
    for fault in [Fault::MalformedReply, Fault::DropBefore] {
        session.mock().context("no mock")?.arm("read", fault);
        said.push(session.call("get_elements", json!({})).await?.envelope);
        said.push(session.adapter.wait_for_editor().await?);
    }
    let _wrong_editor = Mock::new(Person::Scripted).connect(port, WRONG);
    while said.last().is_none_or(|health| health["last_rejection"] != "E_AUTH_FAILED") {
        said.push(session.call("health", json!({})).await?.result()?.clone());
    }
    let mut stranger = session.adapter_command();
    stranger.env("BLOCKBENCH_MCP_SECRET", WRONG);
    let mut stranger = Adapter::spawn(stranger).await?;
    for adapter in [&mut session.adapter, &mut stranger] {
        for tool in ["health", "get_plugin_status", "undo"] {
            said.push(adapter.call(tool, json!({})).await?.envelope);
        }
        said.push(adapter.log().into());
    }
    let said = json!(said).to_string();
    ensure!(said.contains("E_PORT_IN_USE") && said.contains("the plugin disconnected"), "{said}");
    for secret in [&secret, WRONG] {
        ensure!(!said.contains(secret) && !said.contains(&Binary::encode(secret).0), "{said}");
    }
    Ok(())
}

#[test]
fn an_error_cannot_steer_the_terminal() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("a.json"), json!({"version": 1, "steps": [{"\u{1b}[2J": 1}]}).to_string())?;
    for arguments in [&["run", "a.json"][..], &["run", "\u{1b}[2J"], &["scenario", "\u{1b}[2J", "b.json"]] {
        let printed = command(folder.path(), arguments).unwrap_err();
        ensure!(printed.contains("[2J") && !printed.contains('\u{1b}'), "{printed:?}");
    }
    Ok(())
}

fn port_of(session: &Session) -> Result<u16> {
    Ok(variable_of(session, "BLOCKBENCH_MCP_PORT").parse()?)
}

async fn live_session() -> Result<Session> {
    blockbench_rig().await.session().await
}

#[tokio::test]
#[ignore = "needs Blockbench"]
async fn names_and_reasons_stay_text_in_blockbench() -> Result<()> {
    let mut session = live_session().await?;
    let folder = format!("{}/<i class=marked>", session.sandbox.scope());
    fs::create_dir(&folder)?;
    let proposal = json!({"path": folder, "reason": format!("{MARKUP} **y**")});
    let proposal = session.start_call("propose_scoped_directory", proposal).await?;
    session.act(&PersonAction::SeeProposal).await?;
    let shown = session.run_script(TEXT_OF, &"#minecraft_blockbench_mcp_scope".into()).await?.to_string();
    ensure!(shown.contains(&folder) && shown.contains(&format!("{MARKUP} **y**")), "{shown}");
    session.act(&PersonAction::Allow).await?;
    session.finish(proposal).await?.result()?;

    let cube = json!({"op": "cube", "name": MARKUP, "from": [0, 0, 0], "to": [1, 1, 1]});
    session.call("create_project", json!({"format": "java_block", "name": MARKUP})).await?.result()?;
    session.call("edit_model", json!({"edits": [cube]})).await?.result()?;
    let open_status = "const main = () => void BarItems.minecraft_blockbench_mcp_status.click();";
    session.run_script(open_status, &Value::Null).await?;
    let shown =
        session.run_script(TEXT_OF, &"dialog#minecraft_blockbench_mcp_status".into()).await?.to_string();
    ensure!(shown.contains(&folder) && !shown.contains(&variable_of(&session, "BLOCKBENCH_MCP_SECRET")));
    assert_eq!(session.run_script(COUNT_MARKED, &Value::Null).await?, 0);
    Ok(())
}

/// Answers the plugin's plain probes until it opens a WebSocket.
async fn accept_plugin(listener: &TcpListener) -> Result<WebSocketStream<TcpStream>> {
    loop {
        let (mut tcp, mut head) = (listener.accept().await?.0, [0; 4096]);
        let length = tcp.peek(&mut head).await?;
        if String::from_utf8_lossy(&head[..length]).contains("Sec-WebSocket-Key") {
            return Ok(accept_async(tcp).await?);
        }
        tcp.read_exact(&mut head[..length]).await?;
        tcp.write_all(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n").await?;
    }
}

#[tokio::test]
#[ignore = "needs Blockbench"]
async fn a_program_on_the_port_gets_nothing_from_the_plugin() -> Result<()> {
    let mut session = live_session().await?;
    session.adapter.kill().await?;
    let squatter = TcpListener::bind((Ipv4Addr::LOCALHOST, port_of(&session)?)).await?;
    let secret = variable_of(&session, "BLOCKBENCH_MCP_SECRET");
    let request = json!({"client": "c", "call": 1, "project": null, "deadline_ms": 1u64 << 50, "command": {"list_tabs": {}}});
    for bluff in [
        json!({"rejected": {"code": MARKUP, "message": MARKUP}}),
        json!({"challenge": {"nonce": "n", "proof": "00".repeat(32)}}),
        json!({"welcome": {"max_message_bytes": 1 << 20}}),
    ] {
        let mut socket = accept_plugin(&squatter).await?;
        let hello = socket.next().await.context("no hello")??.into_text()?;
        ensure!(hello.starts_with(r#"{"hello""#) && !hello.contains(&secret), "{hello}");
        for frame in [&bluff, &json!({"request": request})] {
            socket.feed(Message::text(frame.to_string())).await?;
        }
        socket.flush().await?;
        while let Some(Ok(Message::Text(said))) = socket.next().await {
            ensure!(said.starts_with(r#"{"rejected""#) && !said.contains(&secret), "{bluff} got {said}");
        }
        assert_eq!(session.run_script(COUNT_MARKED, &Value::Null).await?, 0);
    }
    drop(squatter);
    Adapter::spawn(session.adapter_command()).await?.wait_for_editor().await.map(drop)
}
