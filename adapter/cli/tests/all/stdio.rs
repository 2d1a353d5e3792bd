//! The executable as MCP clients meet it: lifecycles, the catalogue, order, cancellation and exits.

use std::{
    io::{BufRead, Write},
    process::{Command, Stdio},
};

use bbmcp_link::{Socket, dial};
use bbmcp_protocol::{Backend, EditorInfo, Frame, Outcome, Peer, Reply, Request, raw};
use bbmcp_scenarios::Adapter;
use rstest::rstest;
use serde_json::{Value, json};

use crate::rigs::{EXECUTABLE, unused_port};

const SECRET: &str = "a-secret-that-no-output-may-show";

/// With no home and no variables, it finds no config file.
fn executable() -> Command {
    let mut command = Command::new(EXECUTABLE);
    command.env_clear();
    command
}

/// Sends every message, closes stdin, and returns the replies in order of id.
fn converse(messages: &[Value]) -> Vec<Value> {
    let mut child = executable().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let lines: String = messages.iter().map(|message| format!("{message}\n")).collect();
    child.stdin.take().unwrap().write_all(lines.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    let mut replies: Vec<Value> = output.stdout.lines().map(|line| line.unwrap().parse().unwrap()).collect();
    replies.sort_by_key(|reply| reply["id"].as_u64());
    replies
}

fn request(id: u32, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

fn initialize(version: &str) -> Value {
    let client = json!({"name": "test", "version": "1"});
    request(1, "initialize", json!({"protocolVersion": version, "capabilities": {}, "clientInfo": client}))
}

#[rstest]
fn each_revision_with_a_handshake_is_served(
    #[values("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")] version: &str,
) {
    let replies = converse(&[
        initialize(version),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        request(2, "tools/call", json!({"name": "health"})),
        request(3, "tools/call", json!({"name": "no_such_tool"})),
    ]);
    assert_eq!(replies[0]["result"]["protocolVersion"], version);
    assert_eq!(replies[0]["result"]["serverInfo"]["name"], "minecraft-blockbench-mcp");
    let health = &replies[1]["result"];
    assert_eq!((health.get("isError"), health.get("structuredContent")), (None, None));
    assert!(health["content"][0]["text"].as_str().unwrap().contains("E_SECRET_MISSING"));
    assert_eq!(replies[2]["error"]["code"], -32602);
}

#[test]
fn the_revision_without_a_handshake_is_served() {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
    });
    let replies = converse(&[
        request(1, "server/discover", json!({"_meta": meta})),
        request(2, "tools/call", json!({"_meta": meta, "name": "undo"})),
    ]);
    assert_eq!(replies[0]["result"]["supportedVersions"].as_array().unwrap().len(), 5);
    assert_eq!(
        (&replies[1]["result"]["isError"], &replies[1]["result"]["resultType"]),
        (&json!(true), &json!("complete"))
    );
}

fn assert_plain(schema: &Value, tool: &str) {
    let keys = schema.as_object().unwrap_or_else(|| panic!("{tool} has the schema {schema}"));
    for key in ["$ref", "$defs", "$schema", "prefixItems", "oneOf", "allOf", "const", "format", "nullable"] {
        assert!(!keys.contains_key(key), "{tool} has {key}");
    }
    assert!(schema["type"].is_string() != schema["anyOf"].is_array(), "{tool} needs one type in {schema}");
    assert_ne!(schema["type"], "null", "{tool}");
    assert!(schema["enum"].as_array().into_iter().flatten().all(Value::is_string), "{tool} has {schema}");
    assert_eq!(schema["type"] == "array", keys.contains_key("items"), "{tool}");
    let properties = schema["properties"].as_object().into_iter().flat_map(|properties| properties.values());
    let others = [&schema["items"], &schema["additionalProperties"]]
        .into_iter()
        .filter(|other| other.is_object() || *other == true);
    for inner in properties.chain(schema["anyOf"].as_array().into_iter().flatten()).chain(others) {
        assert_plain(inner, tool);
    }
}

#[test]
fn the_catalogue_suits_every_client() {
    let replies = converse(&[initialize("2025-11-25"), request(2, "tools/list", json!({}))]);
    assert!(
        replies[0]["result"]["instructions"].as_str().unwrap().len() < 100,
        "Codex repeats them for each tool"
    );
    let tools = replies[1]["result"]["tools"].as_array().unwrap();
    let bytes = replies[1].to_string().len();
    assert!(tools.len() <= 58 && bytes < 60_000, "{} tools in {bytes} bytes", tools.len());
    for tool in tools {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        assert!((1..2000).contains(&tool["description"].as_str().unwrap().len()), "{name}'s description");
        assert!(schema.to_string().len() < 4000, "{name}'s schema has {} bytes", schema.to_string().len());
        assert!(schema["type"] == "object" && "blockbench".len() + name.len() <= 60, "{name}");
        assert_plain(schema, name);
    }
}

#[tokio::test]
async fn the_main_tools_come_first_and_a_compact_list_leaves_out_single_steps() {
    let mut command = executable();
    command.args(["--tools", "compact"]);
    let mut adapter = Adapter::spawn(command).await.unwrap();
    let listed = adapter.request("tools/list", json!({})).await.unwrap();
    let tools = listed["tools"].as_array().unwrap();
    let named = |name: &str| tools.iter().find(|tool| tool["name"] == name);
    assert!(tools.len() <= 40 && named("create_cubes").is_none());
    let unlisted = adapter.call("delete_cubes", json!({"uuids": ["a"]})).await.unwrap();
    assert_eq!(unlisted.error_code(), Some("E_PLUGIN_NOT_CONNECTED"));

    let is_preloaded = |tool: &Value| tool["_meta"]["anthropic/alwaysLoad"] == true;
    assert!(tools.is_sorted_by_key(|tool| !is_preloaded(tool)));
    for name in ["get_guide", "edit_model", "paint_texture", "capture_sheet", "export_assets"] {
        assert!(is_preloaded(named(name).unwrap()), "{name}");
    }
    assert_eq!(named("capture_sheet").unwrap()["annotations"]["readOnlyHint"], true);
}

#[test]
fn a_tool_that_can_replace_something_is_marked_destructive() {
    let replies = converse(&[initialize("2025-11-25"), request(2, "tools/list", json!({}))]);
    for tool in replies[1]["result"]["tools"].as_array().unwrap() {
        let parameters = &tool["inputSchema"]["properties"];
        if ["overwrite", "replace", "set", "edits"].iter().any(|key| parameters.get(key).is_some()) {
            assert_eq!(tool["annotations"]["destructiveHint"], true, "{}", tool["name"]);
        }
    }
}

#[tokio::test]
async fn each_guide_is_a_resource_a_prompt_and_a_tools_result() {
    let mut adapter = Adapter::spawn(executable()).await.unwrap();
    let resources = adapter.request("resources/list", json!({})).await.unwrap()["resources"].take();
    let prompts = adapter.request("prompts/list", json!({})).await.unwrap()["prompts"].take();
    assert!(prompts[0].is_object() && prompts.as_array().map(Vec::len) == resources.as_array().map(Vec::len));
    for resource in resources.as_array().unwrap() {
        let read = adapter.request("resources/read", json!({"uri": resource["uri"]})).await.unwrap();
        let prompt = adapter.request("prompts/get", json!({"name": resource["name"]})).await.unwrap();
        assert!(read["contents"][0]["text"].as_str().unwrap().starts_with("# "));
        assert_eq!(read["contents"][0]["text"], prompt["messages"][0]["content"]["text"]);
        let guide = adapter.call("get_guide", json!({"name": resource["name"]})).await.unwrap();
        assert_eq!(read["contents"][0]["text"], guide.result().unwrap()["text"]);
    }
}

#[test]
fn an_unknown_argument_exits_2_and_an_empty_stdin_0() {
    let output = executable().arg("--no-such-flag").output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains("Usage"));
    assert_eq!(converse(&[]), [Value::Null; 0]);
}

#[cfg(unix)]
#[rstest]
fn a_signal_ends_it_cleanly(#[values("INT", "TERM")] signal: &str) {
    let mut child = executable().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    writeln!(stdin, "{}", initialize("2025-11-25")).unwrap();
    std::io::BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[tokio::test]
async fn bad_configuration_is_reported_and_stops_nothing() {
    let mut command = executable();
    command
        .args(["--port", "seventy"])
        .env("BLOCKBENCH_MCP_HEARTBEAT_MISS_LIMIT", "0")
        .env("BLOCKBENCH_MCP_SECRET", "");
    let health = Adapter::spawn(command).await.unwrap().call("health", json!({})).await.unwrap();
    let errors = health.result().unwrap()["setup_errors"].as_array().unwrap().iter();
    let codes: Vec<_> = errors.map(|error| error["code"].as_str().unwrap()).collect();
    assert_eq!(codes, ["E_INVALID_PARAMS", "E_INVALID_PARAMS", "E_SECRET_MISSING"]);
}

/// An adapter, and the socket of an editor that the test plays.
async fn with_editor() -> (Adapter, Socket) {
    let (port, mut command) = (unused_port(), executable());
    command.args(["--port", &port.to_string()]).env("BLOCKBENCH_MCP_SECRET", SECRET);
    let adapter = Adapter::spawn(command).await.unwrap();
    let mut socket =
        dial(port, SECRET, Peer::Editor(EditorInfo::bare(Backend::Blockbench, "1"))).await.unwrap();
    // The welcome leaves before the adapter passes calls on, and the list of clients after.
    assert!(matches!(socket.next().await, Some(Frame::Clients(_))));
    (adapter, socket)
}

async fn next_undo(socket: &mut Socket, steps: u32) -> Request {
    loop {
        if let Frame::Request(request) = socket.next().await.unwrap() {
            assert_eq!(request.command.get(), format!(r#"{{"undo":{{"steps":{steps}}}}}"#));
            return request;
        }
    }
}

fn finish(socket: &Socket, Request { client, call, .. }: Request) {
    socket.sender().send(&Frame::Reply(Reply { client, call, outcome: Outcome::Ok(raw(&["step"])) }));
}

#[tokio::test]
async fn calls_sent_at_once_run_in_order() {
    let (mut adapter, mut socket) = with_editor().await;
    let mut pending = Vec::new();
    for steps in 1..=200 {
        pending.push(adapter.start("undo", json!({"steps": steps})).await.unwrap());
    }
    for (steps, call) in (1..).zip(pending) {
        let request = next_undo(&mut socket, steps).await;
        finish(&socket, request);
        assert!(adapter.finish(call).await.unwrap().is_ok());
    }
    assert!(adapter.log().contains("listening") && !adapter.log().contains(SECRET));
}

#[tokio::test]
async fn cancelling_stops_a_waiting_call_but_not_a_started_one() {
    let (mut adapter, mut socket) = with_editor().await;
    let started = adapter.start("undo", json!({"steps": 1})).await.unwrap();
    let waiting = adapter.start("undo", json!({"steps": 2})).await.unwrap();
    let kept = adapter.start("undo", json!({"steps": 3})).await.unwrap();
    let first = next_undo(&mut socket, 1).await;
    adapter.cancel(started).await.unwrap();
    adapter.cancel(waiting).await.unwrap();
    // Messages are read in order, so the cancellations have arrived once this is answered.
    adapter.request("ping", json!({})).await.unwrap();
    finish(&socket, first);
    let third = next_undo(&mut socket, 3).await;
    finish(&socket, third);
    assert!(adapter.finish(kept).await.unwrap().is_ok());
}
