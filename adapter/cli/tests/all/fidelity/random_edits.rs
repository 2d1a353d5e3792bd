//! After any sequence of edits, a file that is written back means what a new export means.

use bbmcp_scenarios::Rig;
use fastrand::Rng;
use rstest::rstest;
use serde_json::{Value, json};

use super::{Bench, Part, judge};
use crate::rigs::{EXECUTABLE, sessions};

const EDITS_PER_ROUND: usize = 4;

/// Makes `rounds` of random edits, writing every part back after each. Gives the parts' last texts.
pub(super) async fn edit_and_write_back(
    bench: &mut Bench,
    parts: &[Part],
    seed: u64,
    rounds: usize,
) -> Vec<String> {
    let (mut rng, mut texts) = (Rng::with_seed(seed), Vec::new());
    let mut log = Vec::new();
    for _ in 0..rounds {
        for _ in 0..EDITS_PER_ROUND {
            let state = bench.call("get_project_state", json!({})).await;
            let (tool, arguments) = match parts.len() > 1 && rng.bool() {
                true => clip_edit(&mut rng, &state),
                false => ("edit_model", json!({"edits": [model_edit(&mut rng, &state)]})),
            };
            // Some edits are refused, such as one that leaves a Java model's bounds.
            if bench.attempt(tool, arguments.clone()).await["ok"] == true {
                log.push(arguments.to_string());
            }
        }
        texts.clear();
        for part in parts {
            texts.push(bench.write_back(part, &format!("seed {seed}, after {log:#?}")).await);
        }
    }
    assert!(!log.is_empty(), "seed {seed} made no edit");
    texts
}

fn pick(rng: &mut Rng, list: &Value, key: &str) -> Value {
    list.as_array().and_then(|list| rng.choice(list)).map_or(json!("absent"), |item| item[key].clone())
}

fn model_edit(rng: &mut Rng, state: &Value) -> Value {
    let (cube, group) = (pick(rng, &state["cubes"], "uuid"), pick(rng, &state["groups"], "uuid"));
    let parent = if group == "absent" { json!("") } else { pick(rng, &state["groups"], "uuid") };
    let name = format!("part_{}", rng.u32(..10_000));
    let small = [(); 3].map(|()| f64::from(rng.i8(-8..8)) / 4.0);
    let is_java = state["format"] == "java_block";
    match rng.u8(..13) {
        0 | 1 => json!({"op": "move", "target": cube, "by": small}),
        2 => json!({"op": "cube", "name": name, "parent": parent, "from": small, "to": [4, 5, 6]}),
        3 => json!({"op": "delete", "target": cube}),
        4 => json!({"op": "duplicate", "target": cube, "by": small}),
        5 => {
            json!({"op": "cube", "target": cube, "rotation": [0.0, *rng.choice(&[0.0, 22.5, 60.0]).unwrap(), 0.0]})
        }
        6 => json!({"op": "cube", "target": cube, "parent": parent, "name": name}),
        7 => json!({"op": "bone", "name": name, "parent": parent, "pivot": small}),
        8 => json!({"op": "bone", "target": group, "name": name}),
        9 => json!({"op": "bone", "target": group, "parent": parent}),
        10 if is_java => json!({"op": "faces", "target": cube, "faces": ["up"], "cull": "up", "tint": 1}),
        11 if is_java => json!({"op": "display", "slot": "gui", "by": small, "scale": 0.5}),
        12 if is_java => json!({"op": "faces", "target": cube, "faces": ["north"], "enabled": false}),
        10 => json!({"op": "cube", "target": cube, "inflate": f64::from(rng.u8(..2)) / 2.0}),
        11 => json!({"op": "cube", "target": cube, "mirror_uv": rng.bool()}),
        _ => json!({"op": "locator", "name": name, "parent": parent, "pivot": small}),
    }
}

fn clip_edit(rng: &mut Rng, state: &Value) -> (&'static str, Value) {
    let (name, bone) = (pick(rng, &state["animations"], "name"), pick(rng, &state["groups"], "name"));
    let channel = *rng.choice(&["rotation", "position", "scale"]).unwrap();
    let mut keyframe =
        json!({"time": f64::from(rng.u8(..5)) / 4.0, "value": [rng.i8(..), "math.sin(q.anim_time)", 0]});
    match rng.u8(..5) {
        0 => keyframe["easing"] = "easeInQuad".into(),
        1 => keyframe["interpolation"] = "catmullrom".into(),
        2 => keyframe["interpolation"] = "step".into(),
        _ => {}
    }
    let bones = |keyframes: Value| json!({bone.as_str().unwrap(): {channel: keyframes}});
    let change = match rng.u8(..9) {
        0 if state["animations"].get(1).is_some() => {
            return ("delete_geckolib_animation", json!({"name": name}));
        }
        1 => json!({"name": format!("clip_{}", rng.u8(..)), "bones": bones(json!([keyframe]))}),
        2 => json!({"name": name, "merge": "channels", "bones": bones(json!([]))}),
        3 => {
            json!({"name": name, "merge": "channels", "bones": {}, "edits": [{"mirror": true, "stretch": 1.5}]})
        }
        4 => {
            json!({"name": name, "merge": "channels", "bones": {}, "edits": [{"phase": 0.3}], "loop": "loop"})
        }
        5 => {
            json!({"name": name, "merge": "keyframes", "bones": {}, "effects": [{"kind": "timeline", "time": 0.2, "script": "go"}]})
        }
        _ => json!({"name": name, "merge": "keyframes", "bones": bones(json!([keyframe]))}),
    };
    ("upsert_geckolib_animation", change)
}

fn as_written(text: &str) -> String {
    text.into()
}

fn on_one_line(text: &str) -> String {
    judge::parse(text).to_string()
}

fn from_windows(text: &str) -> String {
    format!("\u{feff}{:#}\n", judge::parse(text)).replace('\n', "\r\n")
}

fn commented(text: &str) -> String {
    text.lines()
        .enumerate()
        .map(|(index, line)| format!("{line}{}\n", ["", " // a, b", " /* c */"][index % 3]))
        .collect()
}

#[rstest]
#[tokio::test]
async fn untidy_files_take_random_edits(
    #[values(as_written, on_one_line, from_windows, commented)] restyle: fn(&str) -> String,
) {
    let mut bench = Bench::new(&Rig::mock(EXECUTABLE)).await;
    let models = [
        ("open_model", "files", vec![Part::java("lectern.json")]),
        (
            "open_geckolib_model",
            "geckolib",
            vec![Part::geometry("newt.geo.json"), Part::animations("newt.animation.json")],
        ),
    ];
    for (seed, (open, suite, parts)) in (0..2 * sessions()).zip(models.iter().cycle()) {
        let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../scenarios/suites")
            .join(suite)
            .join("fixtures");
        let originals: Vec<_> = parts
            .iter()
            .map(|part| restyle(&std::fs::read_to_string(fixtures.join(&part.path)).unwrap()))
            .collect();
        parts.iter().zip(&originals).for_each(|(part, text)| bench.put(&part.path, text));
        bench.call(open, json!({"path": parts[0].path})).await;
        for (part, original) in parts.iter().zip(&originals) {
            judge::assert_same(part.judge, original, &bench.export_anew(part).await, &part.path);
        }
        let texts = edit_and_write_back(&mut bench, parts, seed + originals[0].len() as u64, 5).await;
        for (original, text) in originals.iter().zip(texts) {
            let manner = |text: &str| {
                (text.starts_with('\u{feff}'), text.contains("\r\n"), text.replace("\r\n", "").contains('\n'))
            };
            assert_eq!(manner(&text), manner(original), "{text}");
        }
        bench.call("close_project", json!({})).await;
    }
}
