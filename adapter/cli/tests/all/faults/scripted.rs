//! What a client sees when the mock is scripted to misbehave.

use bbmcp_protocol::PersonAction;
use bbmcp_scenarios::{Content, Rig, Session};
use mock_blockbench::{Fault, Mock};
use rstest::rstest;
use serde_json::{Value, json};

use crate::rigs::mock_rig;

async fn with_project(rig: Rig) -> (Session, Mock) {
    let mut session = rig.env("BLOCKBENCH_MCP_MAX_MESSAGE_BYTES", 65536).session().await.unwrap();
    session.grant_scope().await.unwrap();
    result(&mut session, "create_project", json!({"format": "java_block"})).await;
    let mock = session.mock().unwrap().clone();
    (session, mock)
}

async fn result(session: &mut Session, tool: &str, args: Value) -> Value {
    session.call(tool, args).await.unwrap().result().unwrap().clone()
}

fn cube() -> Value {
    json!({"cubes": [{"from": [0, 0, 0], "to": [1, 1, 1]}]})
}

async fn outcome(session: &mut Session) -> Value {
    session.adapter.wait_for_editor().await.unwrap();
    result(session, "get_plugin_status", json!({})).await["unanswered_call"]["outcome"].take()
}

/// The model has that many cubes, each an undo step of its own.
async fn assert_cubes(session: &mut Session, count: u32) {
    assert_eq!(result(session, "get_project_state", json!({})).await["counts"]["cubes"], count);
    let too_many = session.call("undo", json!({"steps": 9})).await.unwrap();
    assert_eq!(too_many.envelope["error"]["details"]["available"], count);
}

#[rstest]
#[case::stall(Fault::Stall, Some("E_TIMEOUT"), json!("not_applied"), 0)]
#[case::drop_before(Fault::DropBefore, Some("E_PLUGIN_NOT_CONNECTED"), json!("not_applied"), 0)]
#[case::drop_after(Fault::DropAfter, Some("E_PLUGIN_NOT_CONNECTED"), json!("applied"), 1)]
#[case::late_reply(Fault::LateReply, Some("E_TIMEOUT"), json!("applied"), 1)]
#[case::duplicate_reply(Fault::DuplicateReply, None, Value::Null, 1)]
#[case::duplicate_request(Fault::DuplicateRequest, None, Value::Null, 1)]
#[case::malformed_reply(Fault::MalformedReply, Some("E_PROTOCOL_MISMATCH"), json!("applied"), 1)]
#[case::oversized_reply(Fault::OversizedReply, Some("E_PLUGIN_NOT_CONNECTED"), json!("applied"), 1)]
#[tokio::test]
async fn an_edit_ends_truthfully_and_the_next_one_works(
    #[case] fault: Fault,
    #[case] code: Option<&str>,
    #[case] recalled: Value,
    #[case] cubes: u32,
) {
    let timeout_ms = if code == Some("E_TIMEOUT") { 1500 } else { 30_000 };
    let (mut session, mock) =
        with_project(mock_rig().env("BLOCKBENCH_MCP_REQUEST_TIMEOUT_MS", timeout_ms)).await;
    mock.arm("apply", fault);
    assert_eq!(session.call("create_cubes", cube()).await.unwrap().error_code(), code);
    if fault == Fault::Stall {
        assert_eq!(outcome(&mut session).await, "running");
    }
    mock.resume();
    assert_eq!(outcome(&mut session).await, recalled);
    result(&mut session, "create_cubes", cube()).await;
    assert_cubes(&mut session, cubes + 1).await;
}

#[tokio::test]
async fn a_stall_that_ends_in_time_loses_nothing() {
    let (mut session, mock) = with_project(mock_rig()).await;
    mock.arm("apply", Fault::Stall);
    let pending = session.start_call("create_cubes", cube()).await.unwrap();
    mock.struck().await;
    result(&mut session, "get_plugin_status", json!({})).await;
    mock.resume();
    assert!(session.finish(pending).await.unwrap().is_ok());
    assert_cubes(&mut session, 1).await;
}

#[tokio::test]
async fn another_protocol_version_is_turned_away_and_named() {
    let (mut session, mock) = with_project(mock_rig()).await;
    mock.arm("read", Fault::VersionSkew);
    assert_eq!(
        session.call("get_elements", json!({})).await.unwrap().error_code(),
        Some("E_PLUGIN_NOT_CONNECTED")
    );
    while result(&mut session, "health", json!({})).await["last_rejection"] != "E_PROTOCOL_MISMATCH" {}
    mock.resume();
    session.adapter.wait_for_editor().await.unwrap();
    assert_cubes(&mut session, 0).await;
}

#[rstest]
#[case::full(Fault::DiskFull { after_files: 2 }, "ENOSPC")]
#[case::read_only(Fault::ReadOnly { after_files: 2 }, "EROFS")]
#[tokio::test]
async fn a_batch_that_the_disk_cuts_short_is_put_back(#[case] fault: Fault, #[case] reason: &str) {
    let (mut session, mock) = with_project(mock_rig()).await;
    let batch = |paths: &[&str], content: &str| json!({"files": Value::from_iter(paths.iter().map(|path| json!({"path": path, "content": content, "overwrite": true})))});
    result(&mut session, "write_files", batch(&["old.txt"], "old")).await;
    mock.arm("write_files", fault);
    let three = batch(&["old.txt", "new/a.txt", "new/deep/b.txt"], "new");
    let reply = session.call("write_files", three.clone()).await.unwrap();
    let failed_path = format!("{}/new/deep/b.txt", session.sandbox.scope());
    assert_eq!(
        reply.envelope["error"]["details"],
        json!({"failed_path": failed_path, "reason": reason, "completed": []})
    );
    assert!(reply.files.is_empty(), "{:?}", reply.files);
    result(&mut session, "write_files", three).await;
    assert_eq!(*session.sandbox.get("old.txt"), Content::File("new".into()));
}

#[tokio::test]
async fn a_save_that_fails_leaves_the_project_unsaved() {
    let (mut session, mock) = with_project(mock_rig()).await;
    result(&mut session, "create_cubes", cube()).await;
    mock.arm("save_tab", Fault::DiskFull { after_files: 0 });
    let reply = session.call("save_project", json!({"path": "a.bbmodel"})).await.unwrap();
    assert_eq!((reply.error_code(), reply.files.len()), (Some("E_BLOCKBENCH_ERROR"), 0));
    assert_eq!(result(&mut session, "get_project_state", json!({})).await["saved"], false);
}

#[tokio::test]
async fn an_edit_that_is_cut_off_while_it_reads_says_that_nothing_changed() {
    let (mut session, mock) = with_project(mock_rig()).await;
    mock.arm("read", Fault::DropAfter);
    let error = &session.call("create_cubes", cube()).await.unwrap().envelope["error"];
    assert!(error["message"].as_str().unwrap().ends_with("Nothing was changed."), "{error}");
    assert_eq!(outcome(&mut session).await, Value::Null);
    assert_cubes(&mut session, 0).await;
}

#[rstest]
#[case::made(Fault::DropAfter, None)]
#[case::not_made(Fault::DropBefore, Some("E_PROJECT_CHANGED"))]
#[tokio::test]
async fn no_edit_lands_in_the_old_project_after_a_new_one_went_unanswered(
    #[case] fault: Fault,
    #[case] refusal: Option<&str>,
) {
    let (mut session, mock) = with_project(mock_rig()).await;
    mock.arm("new_tab", fault);
    session.call("create_project", json!({"format": "java_block", "name": "second"})).await.unwrap();
    session.adapter.wait_for_editor().await.unwrap();
    assert_eq!(session.call("create_cubes", cube()).await.unwrap().error_code(), refusal);
    let state = result(&mut session, "get_project_state", json!({})).await;
    assert_eq!(state["counts"]["cubes"], u32::from(refusal.is_none()));
    assert_eq!(state["name"] == "second", refusal.is_none());
}

#[rstest]
#[tokio::test]
async fn an_unanswered_write_back_is_not_taken_for_a_strangers_change(
    #[values(Fault::DropBefore, Fault::DropAfter)] fault: Fault,
) {
    let (mut session, mock) = with_project(mock_rig()).await;
    let file = json!({"path": "a.json", "overwrite": true});
    result(&mut session, "create_cubes", cube()).await;
    result(&mut session, "export_model", file.clone()).await;
    result(&mut session, "open_model", json!({"path": "a.json"})).await;
    result(&mut session, "create_cubes", cube()).await;
    mock.arm("write_files", fault);
    session.call("export_model", file.clone()).await.unwrap();
    assert_eq!(outcome(&mut session).await == "applied", fault == Fault::DropAfter);
    result(&mut session, "create_cubes", cube()).await;
    assert_eq!(result(&mut session, "export_model", file).await["written_back"], true);
}

#[tokio::test]
async fn an_outcome_is_remembered_across_a_reload_of_the_plugin() {
    let (mut session, mock) = with_project(mock_rig()).await;
    mock.arm("apply", Fault::DropAfter);
    session.call("create_cubes", cube()).await.unwrap();
    session.act(&PersonAction::ReloadPlugin).await.unwrap();
    assert_eq!(outcome(&mut session).await, "applied");
}
