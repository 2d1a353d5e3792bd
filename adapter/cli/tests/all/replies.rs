//! No reply is longer than clients pass on whole, and pages add up to the whole.

use bbmcp_protocol::Binary;
use rstest::rstest;
use serde_json::{Value, json};

use crate::scope::Scope;

const MOST_CHARACTERS: usize = 32_000;

/// The reply's text, which must be short enough even when a client quotes it again.
async fn bounded(scope: &mut Scope, tool: &str, arguments: Value) -> Value {
    let call = json!({"name": tool, "arguments": arguments});
    let reply = scope.session.adapter.request("tools/call", call).await.unwrap();
    let text = &reply["content"][0]["text"];
    assert!(text.to_string().len() < MOST_CHARACTERS, "{tool} answers {} bytes", text.to_string().len());
    text.as_str().unwrap().parse().unwrap()
}

fn long_name(index: usize) -> String {
    format!("n{index}_{}", "x".repeat(200))
}

fn many(make: impl Fn(String) -> Value) -> Value {
    (0..200).map(long_name).map(make).collect()
}

/// Calls that succeed with a reply which grows with the project or with the arguments.
fn large_calls() -> Vec<(&'static str, Value)> {
    let names = many(Value::from);
    let cubes = many(|name| json!({"name": name, "from": [0, 0, 0], "to": [1, 1, 1], "group_uuid": "body"}));
    let clips: Value = (0..200).map(|index| (long_name(index), json!({"loop": true}))).collect();
    let keyframes: Value = (0..1500).map(|time| json!({"time": time, "value": [time, 0, 0]})).collect();
    let mut files = many(|name| json!({"path": name, "content": ""}));
    files[0] = json!({"path": "a.animation.json", "content": json!({"animations": clips}).to_string()});
    vec![
        ("create_geckolib_project", json!({"modid": "m", "identifier": "big", "model_type": "Entity"})),
        ("create_group", json!({"name": "body"})),
        ("create_cubes", json!({"cubes": cubes})),
        ("edit_model", json!({"edits": [{"op": "duplicate", "target": names[0], "count": 900}]})),
        ("paint_texture", json!({"strokes": [{"op": "coat", "color": "#a87848"}]})),
        ("get_texture", json!({"as": "grid", "target": "n1*"})),
        ("upsert_geckolib_animation", json!({"name": "a", "bones": {"body": {"position": keyframes}}})),
        ("get_geckolib_animation", json!({"name": "a"})),
        ("write_files", json!({"files": files})),
        ("import_geckolib_animations", json!({"path": "a.animation.json"})),
        ("export_assets", json!({"assets_dir": "assets"})),
        ("read_file", json!({"path": "a.animation.json"})),
        ("open_geckolib_model", json!({"path": "assets/m/geo/entity/big.geo.json"})),
    ]
}

#[tokio::test]
async fn every_tool_answers_briefly_on_a_large_project_and_to_large_faults() {
    let mut scope = Scope::on_mock().await;
    for (tool, arguments) in large_calls() {
        let reply = bounded(&mut scope, tool, arguments).await;
        assert_eq!(reply["ok"], true, "{:.600}", reply.to_string());
        if tool == "create_cubes" {
            let shown = reply["result"]["cubes"].as_array().unwrap().len();
            assert_eq!(reply["shortened"], json!({"result.cubes": 200 - shown}));
        }
    }
    let tools = scope.session.adapter.request("tools/list", json!({})).await.unwrap();
    let mut tools = tools["tools"].as_array().unwrap().clone();
    // The project is to stay open and whole while the others look at it.
    tools.sort_by_key(|tool| tool["annotations"]["readOnlyHint"] != true);
    for tool in &tools {
        let (name, long) = (tool["name"].as_str().unwrap(), "\"y".repeat(MOST_CHARACTERS));
        bounded(&mut scope, name, json!({})).await;
        assert_eq!(bounded(&mut scope, name, json!({&long: 1})).await["ok"], false);
        let required = tool["inputSchema"]["required"].as_array().into_iter().flatten();
        bounded(&mut scope, name, required.map(|key| (key.as_str().unwrap(), &*long)).collect()).await;
    }
}

#[tokio::test]
async fn pages_hold_every_cube_beside_more_clips_than_a_reply_can_name() {
    let mut scope = Scope::on_mock().await;
    for (tool, arguments) in large_calls() {
        if ["create_", "write_", "import_"].iter().any(|start| tool.starts_with(start)) {
            scope.succeed(tool, arguments).await;
        }
    }
    let (mut cubes, mut offset) = (Vec::new(), json!(0));
    while !offset.is_null() {
        let mut page = bounded(&mut scope, "get_project_state", json!({"offset": offset})).await;
        assert!(page["shortened"]["result.animations"].is_u64());
        cubes.extend(page["result"]["cubes"].as_array().unwrap().iter().map(|cube| cube["name"].clone()));
        offset = page["result"]["next_offset"].take();
    }
    assert_eq!(Value::from(cubes), many(Value::from));

    let bulk = scope.succeed("get_project_state", json!({"limit": 1000})).await;
    assert_eq!(["cubes", "animations"].map(|key| bulk[key].as_array().unwrap().len()), [200, 200]);
}

#[rstest]
#[tokio::test]
async fn a_files_pages_join_up_to_the_file(#[values("utf8", "base64")] encoding: &str) {
    let (mut scope, text) = (Scope::on_mock().await, "\"größe\": \"中\u{1}\",\r\n".repeat(4000));
    scope.put("a.json", &text);
    let whole = if encoding == "utf8" { text.clone() } else { Binary::encode(&text).0 };
    let (mut joined, mut offset) = (String::new(), json!(0));
    while !offset.is_null() {
        let arguments = json!({"path": "a.json", "encoding": encoding, "offset": offset});
        let mut page = bounded(&mut scope, "read_file", arguments).await;
        joined += page["result"]["content"].as_str().unwrap();
        offset = page["result"]["next_offset"].take();
    }
    assert!(joined == whole);
    for bulk in ["limit", "max_bytes"] {
        let arguments = json!({"path": "a.json", "encoding": encoding, bulk: text.len()});
        assert!(scope.succeed("read_file", arguments).await["content"] == whole);
    }
    scope.refuse("read_file", json!({"path": "a.json", "offset": 4}), "inside a character").await;
    scope.refuse("read_file", json!({"path": "a.json", "offset": text.len() + 1}), "past the end").await;
}
