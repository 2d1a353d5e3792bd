//! Models from public mods, on the mock and on Blockbench, whose exports must be the mock's byte for byte.

use std::{collections::BTreeMap, fs, ops::Range, path::Path};

use bbmcp_scenarios::Rig;
use jsonc_parser::{ast, common::Ranged};
use rstest::rstest;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::{Bench, Part, judge, random_edits};
use crate::rigs::{blockbench_rig, mock_rig, test_data};

/// Each export and write-back, by a name for it.
type Exports = BTreeMap<String, String>;

#[rstest]
#[tokio::test]
#[ignore = "needs the test data"]
async fn they_survive(#[values("java", "geckolib", "bbmodel")] kind: &str) {
    assert!(!exercise(&mock_rig(), &test_data().join("corpus"), kind).await.is_empty());
}

#[rstest]
#[tokio::test]
#[ignore = "needs Blockbench and the test data"]
async fn blockbench_writes_the_same(#[values("java", "geckolib", "bbmodel")] kind: &str) {
    let corpus = test_data().join("corpus");
    let on_mock = exercise(&mock_rig(), &corpus, kind).await;
    let live = exercise(&blockbench_rig().await, &corpus, kind).await;
    let differing: Vec<_> = on_mock.keys().filter(|name| live.get(*name) != on_mock.get(*name)).collect();
    assert!(differing.is_empty() && live.len() == on_mock.len(), "the mock differs in {differing:#?}");
    eprintln!("{kind}: {} files are the same from Blockbench and the mock", live.len());
}

async fn exercise(rig: &Rig, corpus: &Path, kind: &str) -> Exports {
    let mut bench = Bench::new(rig).await;
    for file in
        WalkDir::new(corpus.join(kind)).into_iter().flatten().filter(|entry| entry.file_type().is_file())
    {
        bench
            .put(file.path().strip_prefix(corpus).unwrap().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    let manifest = judge::parse(&fs::read_to_string(corpus.join("manifest.json")).unwrap());
    let mut exports = Exports::new();
    let cases = manifest.get("cases").unwrap_or(&manifest).as_array().unwrap();
    for (seed, case) in cases.iter().enumerate().filter(|(_, case)| case["kind"] == kind) {
        let path = |key: &str| case[key].as_str().unwrap();
        let parts = match kind {
            "java" => {
                bench.call("open_model", json!({"path": path("model")})).await;
                vec![Part::java(path("model"))]
            }
            "geckolib" => {
                let opened = bench.attempt("open_geckolib_model", json!({"path": path("geometry")})).await;
                if !bench.text(path("geometry")).contains("minecraft:geometry") {
                    assert_eq!(opened["error"]["code"], "E_FORMAT_UNSUPPORTED");
                    continue;
                }
                let found = [&opened["result"]["animation_path"], &opened["result"]["textures"][0]["path"]];
                let found = found.map(|path| path.as_str().unwrap_or_default());
                assert!(
                    found[0].ends_with(path("animation")) && found[1].ends_with(path("texture")),
                    "{opened}"
                );
                let has_clips = judge::parse(&bench.text(path("animation")))["animations"] != json!({});
                let animations = has_clips.then(|| Part::animations(path("animation")));
                [Part::geometry(path("geometry"))].into_iter().chain(animations).collect()
            }
            _ => {
                export_project(&mut bench, path("project"), &mut exports).await;
                continue;
            }
        };
        unedited(&mut bench, &parts, &mut exports).await;
        move_one_cube(&mut bench, &parts[0], &mut exports).await;
        if let Some(part) = parts.get(1) {
            add_one_keyframe(&mut bench, part, &mut exports).await;
        }
        let edited = random_edits::edit_and_write_back(&mut bench, &parts, seed as u64, 2).await;
        exports.extend(parts.iter().map(|part| format!("{} edited at random", part.path)).zip(edited));
        parts.iter().for_each(|part| bench.put(&part.path, fs::read(corpus.join(&part.path)).unwrap()));
        bench.call("close_project", json!({})).await;
    }
    exports
}

async fn unedited(bench: &mut Bench, parts: &[Part], exports: &mut Exports) {
    for part in parts {
        let (original, export) = (bench.text(&part.path), bench.export_anew(part).await);
        judge::assert_same(part.judge, &original, &export, &part.path);
        if part.export == "export_geckolib_animations" {
            read_and_upsert(bench).await;
            assert!(bench.export_anew(part).await == export, "{}: read and upsert changed it", part.path);
        }
        assert!(bench.export(part, &part.path).await == original, "{} changed without an edit", part.path);
        exports.insert(part.path.clone(), export);
    }
    let assets = bench.call("export_assets", json!({})).await;
    assert!(assets["files"].as_array().unwrap().iter().all(|file| file["status"] == "unchanged"), "{assets}");
}

async fn read_and_upsert(bench: &mut Bench) {
    let state = bench.call("get_project_state", json!({"include_objects": false})).await;
    for head in state["animations"].as_array().unwrap() {
        let mut clip =
            bench.call("get_geckolib_animation", json!({"name": head["name"], "limit": 1_000_000})).await;
        clip["replace"] = true.into();
        bench.call("upsert_geckolib_animation", clip).await;
    }
}

/// The bytes of the value that these keys and indices lead to.
fn span(text: &str, steps: &[&str]) -> Range<usize> {
    let mark = text.len() - text.trim_start_matches('\u{feff}').len();
    let root = jsonc_parser::parse_to_ast(&text[mark..], &Default::default(), &Default::default())
        .unwrap()
        .value
        .unwrap();
    let node = steps.iter().fold(&root, |node, step| match node {
        ast::Value::Array(array) => &array.elements[step.parse::<usize>().unwrap()],
        _ => &node.as_object().unwrap().get(step).unwrap().value,
    });
    mark + node.start()..mark + node.end()
}

fn without(text: &str, steps: &[&str]) -> String {
    let span = span(text, steps);
    [&text[..span.start], "null", &text[span.end..]].concat()
}

async fn undo_restores(bench: &mut Bench, part: &Part, original: &str) {
    bench.call("undo", json!({})).await;
    assert!(bench.export(part, &part.path).await == original, "{}: undo did not restore it", part.path);
}

async fn move_one_cube(bench: &mut Bench, part: &Part, exports: &mut Exports) {
    let original = bench.text(&part.path);
    let elements = bench.call("get_elements", json!({"limit": 100_000})).await;
    let cubes = elements["cubes"].as_array().unwrap();
    let Some(cube) = cubes.get(cubes.len() / 2) else { return };
    let by = [if cube["from"][0].as_f64() < Some(0.0) { 0.5 } else { -0.5 }, 0.0, 0.0];
    bench.call("edit_model", json!({"edits": [{"op": "move", "target": cube["uuid"], "by": by}]})).await;
    let written = bench.write_back(part, "one cube moved").await;

    let (old, new) = (judge::parse(&original), judge::parse(&written));
    let changed = |pointer: &str| {
        let pairs = old
            .pointer(pointer)
            .unwrap()
            .as_array()
            .unwrap()
            .iter()
            .zip(new.pointer(pointer).unwrap().as_array().unwrap());
        pairs.take_while(|(old, new)| old == new).count().to_string()
    };
    let rest = |text: &str| {
        if old.get("elements").is_some() {
            return without(text, &["elements", &changed("/elements")]);
        }
        let bone = changed("/minecraft:geometry/0/bones");
        let cube = changed(&format!("/minecraft:geometry/0/bones/{bone}/cubes"));
        let bounds = ["visible_bounds_width", "visible_bounds_height", "visible_bounds_offset"];
        let text = without(text, &["minecraft:geometry", "0", "bones", &bone, "cubes", &cube]);
        bounds.iter().fold(text, |text, key| without(&text, &["minecraft:geometry", "0", "description", key]))
    };
    assert!(rest(&original) == rest(&written), "{}: more than the cube changed", part.path);
    exports.insert(format!("{} with a cube moved", part.path), written);
    undo_restores(bench, part, &original).await;
}

async fn add_one_keyframe(bench: &mut Bench, part: &Part, exports: &mut Exports) {
    let original = bench.text(&part.path);
    let file = judge::parse(&original);
    let members = |value: &Value| value.as_object().cloned().unwrap_or_default().into_iter();
    let mut channels = Vec::new();
    for (clip, content) in members(&file["animations"]) {
        for (bone, track) in members(&content["bones"]) {
            channels.extend(members(&track).map(|(channel, frames)| {
                (frames.get("0.0").is_some(), [clip.clone(), bone.clone(), channel])
            }));
        }
    }
    let Some((is_timed, [clip, bone, channel])) = channels.into_iter().max_by_key(|(is_timed, _)| *is_timed)
    else {
        return;
    };
    let bones = json!({&bone: {&channel: [{"time": 0.0123, "value": [1, 2, 3]}]}});
    bench
        .call("upsert_geckolib_animation", json!({"name": clip, "bones": bones, "merge": "keyframes"}))
        .await;
    let written = bench.write_back(part, "one keyframe added").await;

    let steps = ["animations", &clip, "bones", &bone, &channel, "0.0123"];
    if is_timed {
        let added = span(&written, &steps);
        let comma = written[..added.start].rfind(',').unwrap();
        assert!(
            [&written[..comma], &written[added.end..]].concat() == original,
            "{}: more than the keyframe changed",
            part.path
        );
    } else {
        // A constant has to become a map of times.
        assert!(without(&original, &steps[..5]) == without(&written, &steps[..5]), "{}", part.path);
    }
    exports.insert(format!("{} with a keyframe added", part.path), written);
    undo_restores(bench, part, &original).await;
}

async fn export_project(bench: &mut Bench, path: &str, exports: &mut Exports) {
    let project = judge::parse(&bench.text(path));
    if project["meta"]["model_format"] == "bedrock" {
        let refusal = bench.attempt("open_geckolib_model", json!({"path": path})).await;
        return assert_eq!(refusal["error"]["details"]["model_format"], "bedrock");
    }
    let opened = bench.call("open_model", json!({"path": path})).await;
    let cubes = project["elements"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|element| element.get("from").is_some() && element.get("faces").is_some());
    assert_eq!(opened["counts"]["cubes"], cubes.count(), "{path}");
    let parts = match (opened["format"] == "java_block", project.get("animations")) {
        (true, _) => vec![Part::java(path)],
        (false, None) => vec![Part::geometry(path)],
        (false, Some(_)) => vec![Part::geometry(path), Part::animations(path)],
    };
    for part in parts {
        let export = bench.export_anew(&part).await;
        if part.export == "export_geckolib_animations" {
            let eased = |text: &str| text.matches("\"ease").count();
            assert!(eased(&export) >= eased(&project["animations"].to_string()), "{path} lost easings");
        }
        exports.insert(format!("{path} by {}", part.export), export);
    }
    bench.call("close_project", json!({})).await;
}
