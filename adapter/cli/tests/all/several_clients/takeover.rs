use std::{net::Ipv4Addr, process::Command};

use anyhow::Result;
use bbmcp_protocol::PersonAction;
use bbmcp_scenarios::Adapter;
use serde_json::json;
use tokio::net::TcpListener;

use super::{EXECUTABLE, create_project, cube, cube_names, error_code, join, ok, session};

/// A proposal is a change that stays under way for as long as the test likes.
#[tokio::test]
async fn a_call_that_is_cut_off_has_an_unknown_outcome_and_is_not_repeated() -> Result<()> {
    let mut session = session().await?;
    let mut relay = join(&session).await?;
    let proposal =
        relay.start("propose_scoped_directory", json!({ "path": session.sandbox.scope() })).await?;
    session.act(&PersonAction::SeeProposal).await?;
    session.adapter.kill().await?;
    let error = &relay.finish(proposal).await?.envelope["error"];
    assert_eq!(error["code"], "E_PLUGIN_NOT_CONNECTED");
    assert_eq!(error["details"]["execution_state"], "unknown");

    assert_eq!(relay.wait_for_editor().await?["ws_listening"], true);
    let unanswered = |outcome| json!({ "command": "propose_scoped_directory", "outcome": outcome });
    assert_eq!(
        ok(&mut relay, "get_plugin_status", json!({})).await?["unanswered_call"],
        unanswered("running")
    );
    session.act(&PersonAction::Allow).await?;
    let status = ok(&mut relay, "get_plugin_status", json!({})).await?;
    // A second proposal would have put the state back to `proposed`.
    assert_eq!(
        (&status["unanswered_call"], &status["scope"]["state"]),
        (&unanswered("applied"), &json!("confirmed"))
    );
    Ok(())
}

#[tokio::test]
async fn project_and_undo_history_survive_a_takeover() -> Result<()> {
    let mut session = session().await?;
    let mut relay = join(&session).await?;
    create_project(&mut relay, "relay").await?;
    ok(&mut relay, "create_cubes", cube("before")).await?;
    create_project(&mut session.adapter, "holder").await?;
    session.adapter.kill().await?;
    relay.wait_for_editor().await?;
    ok(&mut relay, "create_cubes", cube("after")).await?;
    assert_eq!(cube_names(&mut relay).await?, ["before", "after"]);
    ok(&mut relay, "undo", json!({ "steps": 2 })).await?;
    Ok(())
}

#[tokio::test]
async fn an_adapter_with_another_secret_is_refused_the_port() -> Result<()> {
    let mut session = session().await?;
    let mut command = session.adapter_command();
    command.env("BLOCKBENCH_MCP_SECRET", "another");
    let mut stranger = Adapter::spawn(command).await?;
    assert_eq!(ok(&mut stranger, "health", json!({})).await?["setup_errors"][0]["code"], "E_PORT_IN_USE");
    assert_eq!(error_code(&mut stranger, "get_project_state", json!({})).await?, "E_PLUGIN_NOT_CONNECTED");
    create_project(&mut session.adapter, "undisturbed").await
}

#[tokio::test]
async fn a_foreign_program_keeps_the_port_until_it_leaves() -> Result<()> {
    let foreign = TcpListener::bind((Ipv4Addr::LOCALHOST, crate::rigs::unused_port())).await?;
    let home = tempfile::tempdir()?;
    let mut command = Command::new(EXECUTABLE);
    command.env_clear().env("HOME", home.path()).args([
        "--secret",
        "s",
        "--port",
        &foreign.local_addr()?.port().to_string(),
    ]);
    let mut adapter = Adapter::spawn(command).await?;
    let health = ok(&mut adapter, "health", json!({})).await?;
    assert_eq!(
        (&health["setup_errors"][0]["code"], &health["ws_listening"]),
        (&json!("E_PORT_IN_USE"), &json!(false))
    );

    let port = foreign.local_addr()?.port();
    drop(foreign);
    let _connection = mock_blockbench::Mock::new(mock_blockbench::Person::Scripted).connect(port, "s");
    assert_eq!(adapter.wait_for_editor().await?["setup_errors"], json!([]));
    Ok(())
}
