//! What a client sees when the mock is scripted to misbehave.

use bbmcp_differential::Soak;
use bbmcp_scenarios::{Content, Rig, Session};
use mock_blockbench::{Fault, Mock};
use rstest::rstest;
use serde_json::{Value, json};

fn rig() -> Rig {
    Rig::mock(env!("CARGO_BIN_EXE_minecraft-blockbench-mcp"))
}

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
    let (mut session, mock) = with_project(rig().env("BLOCKBENCH_MCP_REQUEST_TIMEOUT_MS", timeout_ms)).await;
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
    let (mut session, mock) = with_project(rig()).await;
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
    let (mut session, mock) = with_project(rig()).await;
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
    let (mut session, mock) = with_project(rig()).await;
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
    let (mut session, mock) = with_project(rig()).await;
    result(&mut session, "create_cubes", cube()).await;
    mock.arm("save_tab", Fault::DiskFull { after_files: 0 });
    let reply = session.call("save_project", json!({"path": "a.bbmodel"})).await.unwrap();
    assert_eq!((reply.error_code(), reply.files.len()), (Some("E_BLOCKBENCH_ERROR"), 0));
    assert_eq!(result(&mut session, "get_project_state", json!({})).await["saved"], false);
}

#[tokio::test]
async fn a_short_soak_loses_and_doubles_nothing() {
    let mut soak = Soak::start(rig(), 1).await.unwrap();
    soak.run(110, 10).await.unwrap();
    assert!(soak.report.faults == 11 && soak.report.reconciled >= 6, "{:?}", soak.report);
}

#[cfg(target_os = "linux")]
#[tokio::test]
#[ignore = "takes minutes"]
async fn a_long_soak_keeps_memory_flat() {
    fn resident_kb(process: u32) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        line.trim_end_matches("kB").trim().parse().unwrap()
    }
    let mut soak = Soak::start(rig(), 2).await.unwrap();
    let mut samples = Vec::new();
    for _ in 0..10 {
        soak.run(10_000, 100).await.unwrap();
        // The mock runs in this process.
        samples.push([soak.session.adapter.process_id().unwrap(), std::process::id()].map(resident_kb));
    }
    println!("{:?}\nResident kB of adapter and mock, every 10,000 calls: {samples:?}", soak.report);
    assert!((0..2).all(|side| samples[9][side] < samples[0][side] + 2048));
}
