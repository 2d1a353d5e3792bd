use rstest::rstest;
use serde_json::json;

use crate::*;

async fn error_without_editor(tool: &'static str, arguments: Value) -> Value {
    let server = Arc::new(Server::new(Link::start(LinkConfig::new(0, None)), Options::default()));
    start(&server, tool, arguments).await.unwrap()["error"].take()
}

#[rstest]
#[case("health", json!({"verbose": true}), "unrecognized_keys", json!(["verbose"]))]
#[case("read_file", json!({}), "invalid_type", json!(["path"]))]
#[case("read_file", json!({"path": 7}), "invalid_type", json!(["path"]))]
#[case("read_file", json!({"path": "a", "max_bytes": null}), "invalid_type", json!(["max_bytes"]))]
#[case("read_file", json!({"path": "a", "max_bytes": 1.5}), "invalid_type", json!(["max_bytes"]))]
#[case("read_file", json!({"path": "a", "max_bytes": 0}), "too_small", json!(["max_bytes"]))]
#[case("read_file", json!({"path": "a", "max_bytes": 8388609}), "too_big", json!(["max_bytes"]))]
#[case("read_file", json!({"path": "a", "encoding": "hex"}), "invalid_value", json!(["encoding"]))]
#[case("read_file", json!({"path": "a", "max_bytes": "1.5"}), "invalid_type", json!(["max_bytes"]))]
#[case("read_file", json!({"path": "a", "max_bytes": "0"}), "too_small", json!(["max_bytes"]))]
#[case("get_elements", json!({"brief": "yes"}), "invalid_type", json!(["brief"]))]
#[case("set_cube_uv", json!({"uuid": "a", "faces": {"up": {"uv": [0, 0, 1, 1], "rotation": 45}}}), "invalid_value", json!(["faces", "up", "rotation"]))]
#[case("capture_sheet", json!({"output_path": "a.png"}), "custom", json!(["output_path"]))]
#[case("write_files", json!({"files": []}), "too_small", json!(["files"]))]
#[case("write_files", json!({"files": [{"path": "a", "content": "", "mode": 1}]}), "unrecognized_keys", json!(["files", 0, "mode"]))]
#[case("write_files", json!({"files": [{"path": "a", "content": "!", "encoding": "base64"}]}), "custom", json!(["files", 0, "content"]))]
#[case("get_elements", json!({"offset": 1e12}), "custom", json!(["offset"]))]
#[case("save_project", json!({"path": "a.json"}), "custom", json!(["path"]))]
#[case("edit_model", json!({"edits": [{"name": "a"}]}), "invalid_type", json!(["edits", 0, "op"]))]
#[case("edit_model", json!({"edits": [{"op": "cub"}]}), "invalid_value", json!(["edits", 0, "op"]))]
#[case("edit_model", json!({"edits": [{"op": "cube", "form": 1}]}), "unrecognized_keys", json!(["edits", 0, "form"]))]
#[case("paint_texture", json!({"strokes": [{"color": "rde", "op": "coat"}]}), "custom", json!(["strokes", 0, "color"]))]
#[tokio::test]
async fn a_bad_argument_is_named_before_the_connection_is_checked(
    #[case] tool: &'static str,
    #[case] arguments: Value,
    #[case] code: &str,
    #[case] path: Value,
) {
    let error = error_without_editor(tool, arguments).await;
    assert_eq!(error["code"], "E_INVALID_PARAMS");
    assert_eq!(
        (&error["details"][0]["code"], &error["details"][0]["path"]),
        (&code.into(), &path),
        "{error}"
    );
}

#[rstest]
#[case("read_file", json!({"path": "a", "max_bytes": 8388608.0}))]
#[case("write_files", json!({"files": r#"[{"path": "a", "content": ""}]"#}))]
#[case("write_files", json!({"files": [r#"{"path": "a", "content": ""}"#]}))]
#[case("read_file", json!({"path": "5", "max_bytes": "5", "wait_for_previous": true}))]
#[case("get_elements", json!({"brief": "true", "descendants": "false", "wait_for_previous": false}))]
#[case("edit_model", json!({"edits": [{"op": "scale", "target": "7", "scale": "1.5", "pivot": ["0", "-2.5", 1]}]}))]
#[case("set_cube_uv", json!({"uuid": "a", "faces": {"up": {"uv": [0, 0, 1, 1], "rotation": "90"}}}))]
#[case("create_project", json!({"format": "java_block", "force": true}))]
#[case("create_geckolib_project", json!({"modid": "m", "identifier": "a", "model_type": "Entity", "force": true}))]
#[case("open_model", json!({"path": "a.json", "force": true}))]
#[case("open_geckolib_model", json!({"path": "a.geo.json", "force": true}))]
#[case("upsert_geckolib_animation", json!({"name": "a", "bones": {}, "next_offset": 4}))]
#[tokio::test]
async fn harmless_spellings_reach_the_connection_check(#[case] tool: &'static str, #[case] arguments: Value) {
    let error = error_without_editor(tool, arguments).await;
    assert_eq!(error["code"], "E_PLUGIN_NOT_CONNECTED");
    assert_eq!(error["details"]["setup_errors"][0]["code"], "E_SECRET_MISSING");
}

#[rstest]
#[case("edit_model", json!({"edits": [{"op": "move", "target": "a", "to": [0, 0, 0]}]}), "edits.0.to: Not used by op \"move\", which takes: target, by, parent.", "| `by?` |")]
#[case("paint_texture", json!({"strokes": [{"op": "noise"}, {"op": "line", "color": "#f00"}]}), "strokes.1.to: Required here.", "| `to` |")]
#[case("manage_texture", json!({"action": "frames"}), "count: Required here.", "| `count` |")]
#[tokio::test]
async fn a_fault_in_an_op_names_a_guide_to_that_op(
    #[case] tool: &'static str,
    #[case] arguments: Value,
    #[case] fault: &str,
    #[case] row: &str,
) {
    let error = error_without_editor(tool, arguments).await;
    let (said, guide) = error["message"].as_str().unwrap().split_once(" See get_guide ").unwrap();
    assert_eq!(said, fault);
    let (server, _editor) = connected().await;
    let guide = start(&server, "get_guide", json!({"name": guide.trim_matches(['"', '.'])})).await.unwrap();
    let text = guide["result"]["text"].as_str().unwrap();
    assert!(text.contains(row) && text.matches("\n## ").count() == 1, "{text}");
}

#[tokio::test]
async fn text_that_looks_like_json_stays_text() {
    let (server, mut editor) = connected().await;
    let _call =
        start(&server, "write_files", json!({"files": [{"path": "a.json", "content": "{ \"a\": 1.0 }"}]}));
    let Command::WriteFiles(write) = editor.next().await.1 else { panic!("not a write") };
    assert_eq!(write.files[0].content.decode().unwrap(), b"{ \"a\": 1.0 }");
}
