//! Holds the mock's pictures of real models to Blockbench's. docs/fidelity.md gives the command and the figures.

use std::{env, fs, path::Path};

use anyhow::{Context, Result};
use bbmcp_protocol::Binary;
use bbmcp_scenarios::{
    Rig, Session,
    compare::{Pictures, frames},
};
use bbmcp_scene::{Preset, decode_png, encode_png};
use serde_json::{Value, json};

use crate::rigs::EXECUTABLE;

const PROBE: &[u8] = include_bytes!("../../../../scenarios/suites/frames/fixtures/probe.png");

/// Copies the project that holds `wanted` into the scope.
fn copy_project(corpus: &Path, wanted: &str, session: &Session) -> Result<()> {
    let project: std::path::PathBuf = Path::new(wanted).components().take(2).collect();
    for entry in walkdir::WalkDir::new(corpus.join(project)) {
        let entry = entry?;
        let copy = Path::new(&session.sandbox.scope()).join(entry.path().strip_prefix(corpus)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?
        } else {
            fs::copy(entry.path(), copy).map(drop)?
        }
    }
    Ok(())
}

/// Blockbench fills such faces with an image of its own.
fn has_bare_faces(opened: &Value, project: &Value) -> bool {
    let each = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let textures = each(&opened["textures"]);
    let is_bare = |face: &Value| face.get("texture").is_none_or(|texture| texture == false);
    let has_bare = |cube: &Value| cube["faces"].as_object().is_some_and(|faces| faces.values().any(is_bare));
    textures.is_empty()
        || textures.iter().any(|texture| texture["error"].is_string())
        || (opened["format"] == "java_block" && each(&project["elements"]).iter().any(has_bare))
}

/// Three views, and three times of a clip, one with a length if there is any. From model to model the third view goes
/// through every preset in both projections.
fn captures(index: usize, state: &Value) -> Vec<(&'static str, Value)> {
    let turn = json!({"angle_preset": Preset::NAMED[index % 11].0, "perspective": index.is_multiple_of(2)});
    let views = [json!({"angle_preset": "initial"}), json!({"angle_preset": "isometric_left"}), turn];
    let clips = state["animations"].as_array().into_iter().flatten();
    let clip = clips.max_by_key(|clip| clip["length"].as_f64() > Some(0.0));
    let posed = clip.into_iter().flat_map(|clip| {
        [0.15, 0.5, 0.85].map(|share| {
            let time = clip["length"].as_f64().unwrap_or(0.0) * share;
            let arguments =
                json!({"animation": clip["name"], "time": time, "angle_preset": "isometric_right"});
            ("capture_geckolib_animation_frame", arguments)
        })
    });
    views.into_iter().map(|view| ("capture_screenshot", view)).chain(posed).collect()
}

async fn on_both(
    sessions: &mut [Session; 2],
    tool: &str,
    arguments: &Value,
) -> Result<[bbmcp_scenarios::Reply; 2]> {
    let [live, mock] = sessions.each_mut().map(|session| session.adapter.call(tool, arguments.clone()));
    let (live, mock) = tokio::try_join!(live, mock)?;
    anyhow::ensure!(
        live.is_ok() == mock.is_ok(),
        "{tool} {arguments}: {} but {}",
        live.envelope,
        mock.envelope
    );
    Ok([live, mock])
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Blockbench and a corpus of models"]
async fn the_mock_draws_the_corpus_as_blockbench_does() -> Result<()> {
    let corpus = crate::rigs::test_data().join("corpus");
    let cases: Vec<Value> = serde_json::from_slice(&fs::read(corpus.join("manifest.json"))?)?;
    let live = crate::rigs::blockbench_rig().await;
    let mut sessions = [live.session().await?, Rig::mock(EXECUTABLE).session().await?];
    for session in &mut sessions {
        session.grant_scope().await?;
    }
    let evidence = Path::new(env!("CARGO_TARGET_TMPDIR")).join("frame-fidelity");
    fs::create_dir_all(&evidence)?;

    let (mut shares, mut models, mut repainted) = (Vec::new(), 0, 0);
    for (index, case) in cases.iter().enumerate() {
        let path =
            ["model", "geometry", "project"].iter().find_map(|key| case[key].as_str()).context("no file")?;
        sessions.iter().try_for_each(|session| copy_project(&corpus, path, session))?;
        let (tool, arguments) = match case.get("geometry") {
            None => ("open_model", json!({"path": path, "resolve_parents": true})),
            Some(_) => (
                "open_geckolib_model",
                json!({"path": path, "animation_path": case["animation"], "texture_path": case["texture"]}),
            ),
        };
        let [opened, _] = on_both(&mut sessions, tool, &arguments).await?;
        let Ok(opened) = opened.result() else {
            println!("refused by both: {path}");
            continue;
        };
        models += 1;
        if has_bare_faces(opened, &sessions[1].project().await?) {
            let data_url = format!("data:image/png;base64,{}", Binary::encode(PROBE).0);
            let arguments = json!({"source": {"kind": "data_url", "data_url": data_url}, "apply_to": "all"});
            repainted += usize::from(on_both(&mut sessions, "assign_texture", &arguments).await?[0].is_ok());
        }
        let [state, _] =
            on_both(&mut sessions, "get_project_state", &json!({"include_objects": false})).await?;
        for (number, (tool, arguments)) in captures(index, state.result()?).into_iter().enumerate() {
            let [expected, actual] = on_both(&mut sessions, tool, &arguments).await?.map(|reply| {
                reply.result()?;
                anyhow::Ok(decode_png(&reply.images[0].decode()?)?)
            });
            let (expected, actual) = (expected?, actual?);
            let found = frames(&expected, &actual, Pictures::Rendered).context("sizes differ")?;
            if found.covered == 0 {
                println!("empty in both, not counted: {path} {arguments}");
                continue;
            }
            shares.push(found.share());
            if !found.passes(Pictures::Rendered) {
                println!(
                    "{index}-{number} {:.2}% of {}: {path} {arguments}",
                    found.share() * 100.0,
                    found.covered
                );
                for (name, picture) in [("blockbench", expected), ("mock", actual), ("red", found.difference)]
                {
                    fs::write(evidence.join(format!("{index}-{number}-{name}.png")), encode_png(&picture))?;
                }
            }
        }
        on_both(&mut sessions, "close_project", &json!({})).await?;
    }

    let at_least = |share: f64| shares.iter().filter(|&&found| found >= share).count();
    println!("{models} models, {repainted} repainted; pictures of exceptions are in {}", evidence.display());
    let counts = [0.99, 0.999, 1.0].map(at_least);
    println!("{} frames; with 99%, 99.9% and all of their covered pixels agreeing: {counts:?}", shares.len());
    assert!(!shares.is_empty() && counts[0] * 100 >= shares.len() * 95);
    Ok(())
}
