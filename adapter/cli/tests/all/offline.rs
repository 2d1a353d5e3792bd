//! What can be done about recordings without Blockbench, and what cannot be slipped past it.

use std::{collections::BTreeMap, fs, path::Path};

use bbmcp_protocol::sha256;
use bbmcp_scenarios::{
    Recording, Rig,
    recording::{Event, Exchange, FILE_NAME, Library, REPLIES_NAME},
    update,
};
use bbmcp_setup::plugin;
use rstest::rstest;
use serde_json::json;
use tempfile::TempDir;

use crate::{
    replay::{NAME, checkout, original, tampered, with_another_frame},
    rigs::EXECUTABLE,
    suites::{command, repository},
};

const ON_TAPE: [&str; 3] = ["replay", "--against", "tape"];
const UPDATE: [&str; 2] = ["replay", "--update"];

fn files_of(checkout: &TempDir) -> BTreeMap<String, Vec<u8>> {
    let files = fs::read_dir(checkout.path().join("recordings").join(NAME)).unwrap().flatten();
    files.map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap())).collect()
}

#[track_caller]
fn assert_says(printed: &str, wanted: &[&str]) {
    assert!(wanted.iter().all(|text| printed.contains(text)), "{wanted:?} in {printed}");
}

fn replace_in(file: &Path, from: &str, to: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(from), "no {from} in {file:?}");
    fs::write(file, text.replacen(from, to, 1)).unwrap();
}

#[rstest]
#[case::wording(
    tampered("reply", r#""summary":""#, r#""summary":"Once upon a time. "#),
    "-  summary: \"Once upon"
)]
#[case::picture(with_another_frame(), "(capture_screenshot)")]
fn an_update_rewrites_our_replies_and_none_of_the_answers(#[case] earlier: Recording, #[case] diff: &str) {
    let folder = checkout(&earlier);
    let before = files_of(&folder);
    assert_says(&command(folder.path(), &ON_TAPE).unwrap_err(), &["replay --update"]);
    assert_says(&command(folder.path(), &UPDATE).unwrap(), &["updated", diff]);
    let after = files_of(&folder);
    assert_eq!(after[FILE_NAME], before[FILE_NAME]);
    assert_ne!(after[REPLIES_NAME], before[REPLIES_NAME]);
    // The picture is Blockbench's again, which the mock's is not.
    assert_eq!(after, files_of(&checkout(&original())));
    assert!(!command(folder.path(), &UPDATE).unwrap().contains("updated"));
}

#[test]
fn an_update_never_asks_the_mock() {
    let folder = checkout(&tampered("ask", r#""status":"created""#, r#""status":"overwritten""#));
    assert_says(&command(folder.path(), &UPDATE).unwrap(), &["overwritten"]);
    command(folder.path(), &ON_TAPE).unwrap();
    assert_says(&command(folder.path(), &["replay"]).unwrap_err(), &["(export_model)"]);
}

#[tokio::test]
async fn a_look_that_is_no_longer_taken_needs_no_recording_but_a_change_does() {
    for (ask, is_covered) in [(json!({"list_tabs": {}}), true), (json!({"close_tab": {}}), false)] {
        let mut recording = original();
        let first = recording.events.iter().position(|event| matches!(event, Event::Wire(_))).unwrap();
        recording.events.insert(first, Event::Wire(Exchange { ask, ok: json!([]), error: None }));
        recording.header.scenario.as_mut().unwrap().events += 1;
        let updated = update(&Rig::tape(EXECUTABLE), &recording).await.unwrap().recording.unwrap();
        assert_eq!(updated.outdated.is_none(), is_covered);
        let printed = command(checkout(&updated).path(), &ON_TAPE).unwrap();
        assert_says(&printed, &[if is_covered { "1 passed, 0 failed" } else { "0 passed, 1 waiting" }]);
    }
}

#[rstest]
#[case::another_command(r#""name":"post""#, r#""name":"pole""#, "(create_cubes)")]
#[case::an_answer_of_another_shape(r#""status":"created""#, r#""status":7"#, "(export_model)")]
fn answers_that_no_longer_cover_a_call_await_a_recording(
    #[case] from: &str,
    #[case] to: &str,
    #[case] step: &str,
) {
    let folder = checkout(&tampered("ask", from, to));
    let answers = files_of(&folder).remove(FILE_NAME).unwrap();
    command(folder.path(), &ON_TAPE).unwrap_err();
    let awaiting = format!("Awaiting a live recording: scenarios/suites/{NAME}.jsonc");
    for arguments in [&UPDATE[..], &ON_TAPE, &["replay"]] {
        assert_says(&command(folder.path(), arguments).unwrap(), &["0 passed, 1 waiting", step, &awaiting]);
    }
    assert_says(&command(folder.path(), &["audit"]).unwrap_err(), &[&awaiting]);
    assert_eq!(files_of(&folder)[FILE_NAME], answers);

    // The calls before that one still count.
    replace_in(
        &folder.path().join("recordings").join(NAME).join(REPLIES_NAME),
        r#""name":"tile""#,
        r#""name":"slate""#,
    );
    assert_says(&command(folder.path(), &["replay"]).unwrap_err(), &["(create_project)"]);
}

#[test]
fn the_recording_of_a_changed_scenario_waits() {
    let folder = checkout(&tampered("reply", r#""name":"post""#, r#""name":"pole""#));
    replace_in(&folder.path().join(format!("scenarios/suites/{NAME}.jsonc")), "[2, 0, 0]", "[3, 0, 0]");
    assert_says(&command(folder.path(), &["replay"]).unwrap(), &["1 waiting", "Awaiting a live recording"]);
}

#[test]
fn an_unverified_bundle_fails_replay_and_the_audit() {
    let folder = checkout(&original());
    let (folder, differs) = (folder.path(), "plugin bundle differs");
    assert_says(&command(folder, &["audit"]).unwrap_err(), &[differs]);
    fs::write(folder.join("recordings/plugin.sha256"), "0".repeat(64)).unwrap();
    assert_says(&command(folder, &ON_TAPE).unwrap_err(), &["1 passed, 0 failed", differs]);
    assert_says(&command(folder, &["replay", "--allow-unverified"]).unwrap(), &[differs]);
    assert_says(&command(folder, &UPDATE).unwrap(), &[differs]);
    assert_says(&command(folder, &["audit"]).unwrap_err(), &[differs]);

    fs::write(folder.join("recordings/plugin.sha256"), sha256(plugin::BUNDLE) + "\n").unwrap();
    assert!(!command(folder, &ON_TAPE).unwrap().contains(differs));
    assert!(!command(folder, &["audit"]).unwrap_err().contains(differs));
    fs::write(folder.join("other.js"), "").unwrap();
    assert_says(&command(folder, &["audit", "--plugin-file", "other.js"]).unwrap_err(), &[differs]);
}

#[test]
fn a_bundle_is_verified_once_every_scenario_has_passed_with_it() {
    let folder = checkout(&original());
    fs::write(folder.path().join("scenarios/suites/runner/second.jsonc"), "").unwrap();
    let library = Library { folder: folder.path().join("recordings") };
    let left = |bundle, name: &str| library.note_recorded(bundle, &[name.to_owned()]).unwrap();
    assert_eq!([left("aa", NAME), left("bb", "runner/second"), left("bb", "runner/second")], [1, 1, 1]);
    assert_eq!(library.verified_bundle().unwrap(), None);
    assert_eq!(left("bb", NAME), 0);
    assert_eq!(left("cc", NAME), 1);
    assert_eq!(library.verified_bundle().unwrap().as_deref(), Some("bb"));
}

/// A folder with `taken`, a recording that release 0.1.0 made on Blockbench, after one replacement in its text.
fn version_1(from: &str, to: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let taken = folder.path().join("taken");
    fs::create_dir(&taken).unwrap();
    for file in fs::read_dir(repository().join("adapter/cli/tests/all/recording_v1")).unwrap().flatten() {
        fs::copy(file.path(), taken.join(file.file_name())).unwrap();
    }
    replace_in(&taken.join(FILE_NAME), from, to);
    folder
}

#[rstest]
#[case::as_it_is("", "")]
#[case::other_wording(r#""summary":""#, r#""summary":"Once upon a time. "#)]
#[case::a_key_fewer(r#""command":"create_cubes","#, "")]
#[case::another_wire(r#"{"ask":{"new_tab""#, r#"{"ask":{"make_tab""#)]
fn a_version_1_recording_replays_and_converts(#[case] from: &str, #[case] to: &str) {
    let folder = version_1(from, to);
    let passes = |arguments: &[&str]| command(folder.path(), arguments).unwrap();
    assert_says(&passes(&["replay", "taken"]), &["1 passed"]);
    passes(&["scenario", "taken", "taken.jsonc"]);
    passes(&["run", "taken.jsonc"]);
    // The tape serves for as long as the wire stays the same, and says so once it has changed.
    let is_covered = passes(&["replay", "taken", "--against", "tape"]).contains("1 passed");
    assert!(!is_covered || !to.contains("make_tab"));
    let updated = passes(&["replay", "taken", "--update"]);
    assert_says(&updated, &[if is_covered { "updated" } else { "asked for other things" }]);
    assert_eq!(
        Recording::load(&folder.path().join("taken")).unwrap().header.version,
        1 + u32::from(is_covered)
    );
    assert_says(&passes(&["replay", "taken"]), &["1 passed"]);
}

#[rstest]
#[case::a_value(r#""command":"create_cubes","result":{"#, r#""command":"create_cubes","result":{"lost":1,"#)]
#[case::an_error(
    r#""command":"undo","error":{"code":"E_UNDO_BLOCKED"#,
    r#""command":"undo","error":{"code":"E_TIMEOUT"#
)]
#[case::a_file(
    r#""changed":{"assets/demo/models/block/tile.json":""#,
    r#""changed":{"assets/demo/models/block/tile.json":" "#
)]
fn a_version_1_recording_is_held_to_its_facts(#[case] from: &str, #[case] to: &str) {
    assert_says(&command(version_1(from, to).path(), &["replay", "taken"]).unwrap_err(), &["reply differs"]);
}
