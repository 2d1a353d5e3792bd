//! Models, clips and projects in the manners that editors, people and other programs save them.

use bbmcp_formats::parse_json;
use bbmcp_scene::{encode_png, image::RgbaImage};
use serde_json::{Value, json};

use crate::scope::Scope;

const JAVA: &str = "assets/m/models/block/a.json";
const GEOMETRY: &str = "assets/m/geo/a.geo.json";
const CLIPS: &str = "assets/m/animations/a.animation.json";
const METADATA: &str = "assets/m/textures/block/a.png.mcmeta";
const PROJECT: &str = "a.bbmodel";

fn files() -> [(&'static str, Value); 5] {
    let face = json!({"uv": [0, 0, 4, 4], "rotation": 90, "tintindex": 1, "texture": "#a"});
    let element = json!({"name": "é 猫", "from": [0, 0, 0], "to": [4, 4, 4], "color": 2, "light_emission": 3,
        "rotation": {"origin": [0, 0, 0], "axis": "y", "angle": 22.5}, "faces": {"north": face}});
    let java = json!({"texture_size": [32, 32], "textures": {"a": "m:block/a"}, "elements": [element],
        "groups": [{"name": "body", "origin": [0, 0, 0], "color": 1, "children": [0]}]});
    let bone = json!({"name": "body", "pivot": [0, 0, 0], "cubes": [{"origin": [0, 0, 0], "size": [4, 4, 4], "uv": [0, 0]}]});
    let description = json!({"identifier": "geometry.a", "texture_width": 16, "texture_height": 32});
    let geometry = json!({"format_version": "1.12.0", "minecraft:geometry": [{"description": description, "bones": [bone]}]});
    let step = json!({"0.5": {"vector": [10, 0, 0], "easing": "step", "easingArgs": [3]}});
    let clips = json!({"format_version": "1.8.0", "animations": {"wave": {"animation_length": 1, "bones": {"body": {"rotation": step}}}}});
    let keyframe = json!({"channel": "rotation", "time": 1, "data_points": [{"x": 10, "y": 0, "z": 0}]});
    let project = json!({
        "meta": {"format_version": "4.10", "model_format": "geckolib_model", "box_uv": false},
        "resolution": {"width": 16, "height": 32},
        "elements": [{"type": "cube", "uuid": "c", "name": "é 猫", "box_uv": false, "from": [0, 0, 0], "to": [4, 4, 4],
            "color": 2, "faces": {"north": {"uv": [0, 0, 4, 4], "rotation": 90, "texture": 0}}}],
        "outliner": [{"uuid": "g", "name": "body", "children": ["c"]}],
        "textures": [{"uuid": "t", "id": "0", "name": "a.png", "relative_path": "assets/m/textures/block/a.png"}],
        "animations": [{"uuid": "w", "name": "wave", "length": 1, "snapping": 20,
            "animators": {"g": {"name": "body", "type": "bone", "keyframes": [keyframe]}}}],
    });
    let metadata = json!({"animation": {"frametime": 2, "frames": [1, {"index": 0, "time": 3}]}});
    [(JAVA, java), (GEOMETRY, geometry), (CLIPS, clips), (METADATA, metadata), (PROJECT, project)]
}

fn reversed(value: &Value) -> Value {
    match value {
        Value::Object(members) => members.iter().rev().map(|(key, value)| (key, reversed(value))).collect(),
        Value::Array(items) => items.iter().map(reversed).collect(),
        scalar => scalar.clone(),
    }
}

/// Spells each whole number otherwise. Indented text has at most one to a line, at its end.
fn respelled(value: &Value, spell: fn(i32) -> String) -> String {
    let line = |line: &str| {
        let (start, last) = line.rsplit_once(' ')?;
        let digits = last.trim_end_matches(',');
        Some(format!("{start} {}{}", spell(digits.parse().ok()?), &last[digits.len()..]))
    };
    format!("{value:#}").lines().map(|old| line(old).unwrap_or(old.into()) + "\n").collect()
}

/// A folder's name, and how the files in it are saved.
type Manner = (&'static str, fn(&Value) -> String);

const MANNERS: [Manner; 5] = [
    ("My Mod (2)", |value| format!("\u{feff}{value:#}\n").replace('\n', "\r\n")),
    ("caf\u{e9} 50%", |value| reversed(value).to_string()),
    ("cafe\u{301} #1", |value| respelled(value, |number| format!("{number}.0"))),
    ("моды 模型", |value| {
        respelled(value, |number| if number == 0 { "-0".into() } else { format!("{number}e0") })
    }),
    ("comments", |value| format!("// head\n{value:#}").replace("{\n", "{ /* a, \"b */ // c\n")),
];

/// What the tools make of the files in `folder`: findings, new exports, and the files with an edit written back.
async fn outcome(scope: &mut Scope, (folder, save): Manner) -> [Vec<Value>; 3] {
    let at = |path: &str| format!("{folder}/{path}");
    files().iter().for_each(|(path, value)| scope.put(&at(path), save(value)));
    scope
        .put(&at("assets/m/textures/block/a.png"), encode_png(&RgbaImage::from_pixel(16, 32, [9; 4].into())));
    let paths = json!({"java_path": at(JAVA), "geo_path": at(GEOMETRY), "animation_path": at(CLIPS)});
    let findings = scope.succeed("validate_geckolib_file", paths).await["diagnostics"].take();
    let findings = findings.as_array().unwrap().iter().map(|finding| finding["check_id"].clone()).collect();

    let mut exports = Vec::new();
    let geckolib = ["export_geckolib_model", "export_geckolib_animations"];
    for (path, open, tools) in [
        (JAVA, "open_model", &["export_model"][..]),
        (GEOMETRY, "open_geckolib_model", &geckolib),
        (PROJECT, "open_model", &geckolib),
    ] {
        let opened = scope.succeed(open, json!({"path": at(path)})).await;
        assert_eq!(opened["textures"][0]["path"].as_str().map(|path| path.contains(folder)), Some(true));
        exports.extend([opened["warnings"].clone(), opened["textures"][0]["error"].clone()]);
        for tool in tools {
            scope.succeed(tool, json!({"path": at("new.json"), "overwrite": true})).await;
            exports.push(String::from_utf8(scope.get(&at("new.json"))).unwrap().into());
        }
        scope
            .succeed("edit_model", json!({"edits": [{"op": "move", "target": "body", "by": [0, 1, 0]}]}))
            .await;
        if path == GEOMETRY {
            let longer = json!({"name": "wave", "bones": {}, "merge": "channels", "length": 2});
            scope.succeed("upsert_geckolib_animation", longer).await;
        }
        if path != PROJECT {
            let frame_time = if path == JAVA { 5 } else { 6 };
            scope.succeed("export_assets", json!({"overwrite": true, "frame_time": frame_time})).await;
        }
        scope.succeed("close_project", json!({})).await;
    }
    let written_back = files().into_iter().filter(|(path, _)| *path != PROJECT).map(|(path, old)| {
        let bytes = scope.get(&at(path));
        let new = parse_json(&bytes).unwrap();
        let new: Value = bbmcp_protocol::json::compact(&new).parse().unwrap();
        assert_ne!(new, old, "{path} lacks the edit");
        let (before, after) = (save(&old), String::from_utf8(bytes).unwrap());
        for mark in ["\u{feff}", "\r\n", "// head", "/* a", "e0"] {
            assert_eq!(after.contains(mark), before.contains(mark), "{mark:?} in {folder}/{path}");
        }
        new
    });
    [findings, exports, written_back.collect()]
}

pub async fn every_manner_gives_the_same(mut scope: Scope) {
    let clean = outcome(&mut scope, ("clean", |value| format!("{value:#}"))).await;
    for manner in MANNERS {
        let [findings, exports, written_back] = outcome(&mut scope, manner).await;
        // Blockbench opens a file with comments, but the game refuses it.
        let is_refused = findings.iter().filter(|check| *check == "json_syntax").count() == 3;
        assert!(if manner.0 == "comments" { is_refused } else { findings == clean[0] }, "{findings:?}");
        assert_eq!([&exports, &written_back], [&clean[1], &clean[2]], "{}", manner.0);
    }
}

#[tokio::test]
async fn every_manner_of_saving_gives_the_same() {
    every_manner_gives_the_same(Scope::on_mock().await).await;
}

#[tokio::test]
async fn any_other_text_gets_file_line_and_cause() {
    let mut scope = Scope::on_mock().await;
    let text = "{\n\"credit\": \"é\",\n\"elements\": []\n}";
    let latin_1: Vec<_> = text.chars().map(|letter| letter as u8).collect();
    scope.put("a.json", &latin_1);
    let (code, printed) = scope.run(&["validate", "a.json"]);
    assert!(code == Some(0) && printed.contains("not UTF-8") && printed.contains("a.json:2:12"), "{printed}");
    let utf_16: Vec<_> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, cause) in [
        (latin_1, "line 2, column 12: The text is not UTF-8"),
        (utf_16, "line 1, column 1: The text is not UTF-8"),
        (text.replace("[]", "[],").into(), "line 3, column 15: Trailing commas"),
        (text.replace("\"e", "'e").into(), "line 3, column 1"),
        (text[..20].into(), "line 3, column 1: Unterminated string"),
        (b"<lz>abc".into(), "line 1, column 1: It is compressed"),
    ] {
        scope.put("a.json", bytes);
        scope
            .refuse("open_model", json!({"path": "a.json"}), &format!("a.json is not valid JSON: {cause}"))
            .await;
    }
}

#[tokio::test]
async fn names_that_differ_only_in_case_lose_no_track() {
    let mut scope = Scope::on_mock().await;
    let file = |[first, second]: [&str; 2], scale| {
        format!(
            r#"{{"animations": {{"c": {{"bones": {{"{first}": {{"scale": [{scale}, 1, 1]}}, "{second}": {{"scale": 7}}}}}}}}}}"#
        )
    };
    let geometry = |names: &[&str]| {
        let bones: Vec<_> = names.iter().map(|name| json!({"name": name})).collect();
        json!({"minecraft:geometry": [{"bones": bones}]}).to_string()
    };
    let merge = |bones| json!({"name": "c", "merge": "channels", "bones": bones});
    scope.put("a.geo.json", geometry(&["head"]));
    for keys in [["head", "Head"], ["HEAD", "Head"]] {
        scope.put("a.animation.json", file(keys, 2));
        scope.succeed("open_geckolib_model", json!({"path": "a.geo.json"})).await;
        let wider = merge(json!({"head": {"scale": [{"time": 0, "value": [3, 1, 1]}]}}));
        scope.succeed("upsert_geckolib_animation", wider).await;
        scope
            .succeed("export_geckolib_animations", json!({"path": "a.animation.json", "overwrite": true}))
            .await;
        assert_eq!(String::from_utf8(scope.get("a.animation.json")).unwrap(), file(keys, 3));
    }
    scope.put("a.geo.json", geometry(&["HEAD", "Head"]));
    scope.succeed("open_geckolib_model", json!({"path": "a.geo.json"})).await;
    scope.refuse("upsert_geckolib_animation", merge(json!({})), "rename one").await;
}
