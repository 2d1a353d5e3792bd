//! A mod loader's own keys stay with their cube.

use bbmcp_scenarios::Rig;
use serde_json::{Value, json};

use super::{Bench, Part};
use crate::rigs::EXECUTABLE;

async fn after(open: &str, part: Part, file: Value, edits: Value) -> Value {
    let mut bench = Bench::new(&Rig::mock(EXECUTABLE)).await;
    bench.put(&part.path, format!("{file:#}"));
    bench.call(open, json!({"path": part.path})).await;
    bench.call("edit_model", json!({"edits": edits})).await;
    serde_json::from_str(&bench.write_back(&part, "own keys").await).unwrap()
}

#[tokio::test]
async fn an_element_that_moves_into_the_place_of_another_keeps_its_keys() {
    let element = |y: u8| json!({"from": [0, y, 0], "to": [8, y + 4, 8], "faces": {"up": {"uv": [0, 0, 8, 8], "texture": "#a"}}});
    let mut file = json!({"textures": {"a": "m:block/a"}, "elements": [element(0), element(4)]});
    file["elements"][0]["neoforge_data"] = json!({"block_light": 15});
    let edits = json!([{"op": "move", "target": "cub*", "by": [0, 4, 0]}]);
    let written = after("open_model", Part::java("x.json"), file, edits).await;
    let mut expected = json!([element(4), element(8)]);
    expected[0]["neoforge_data"] = json!({"block_light": 15});
    assert_eq!(written["elements"], expected);
}

#[tokio::test]
async fn a_cube_keeps_its_keys_in_a_deleted_cubes_place_and_in_another_bone() {
    let cube = |y: u8, tag: &str| json!({"origin": [0, y, 0], "size": [2, 2, 2], "uv": [0, 0], "tag": tag});
    let file = json!({"format_version": "1.12.0", "minecraft:geometry": [{
        "description": {"identifier": "geometry.x", "texture_width": 32, "texture_height": 32},
        "bones": [
            {"name": "body", "pivot": [0, 0, 0]},
            {"name": "head", "parent": "body", "pivot": [0, 4, 0], "cubes": [cube(4, "a"), cube(6, "b")]},
        ],
    }]});
    let replace =
        json!([{"op": "move", "target": "head/1", "by": [0, -2, 0]}, {"op": "delete", "target": "head/0"}]);
    let reparent = json!([{"op": "move", "target": "head/0", "parent": "body"}]);
    for (edits, expected) in
        [(replace, json!([null, [cube(4, "b")]])), (reparent, json!([[cube(4, "a")], [cube(6, "b")]]))]
    {
        let written = after("open_geckolib_model", Part::geometry("x.geo.json"), file.clone(), edits).await;
        let bones = &written["minecraft:geometry"][0]["bones"];
        assert_eq!(json!([bones[0]["cubes"], bones[1]["cubes"]]), expected);
    }
}
