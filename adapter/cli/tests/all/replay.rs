//! That replay and expectations can fail, and say why.

use std::fs;

use bbmcp_protocol::Binary;
use bbmcp_scenarios::{
    Content, Recording, Rig, Scenario, play,
    recording::{Event, FILE_NAME, Library, Observed, Stored},
    replay,
};
use rstest::rstest;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    rigs::EXECUTABLE,
    suites::{command, repository},
};

pub const NAME: &str = "runner/one-of-everything";

pub fn original() -> Recording {
    Recording::load(&repository().join("recordings").join(NAME)).unwrap()
}

/// The recording with the first `from` in an event of some kind changed.
pub fn tampered(kind: &str, from: &str, to: &str) -> Recording {
    let mut recording = original();
    let text = |event: &Event| json!(event).to_string();
    let wanted = |event: &&mut Event| json!(event).get(kind).is_some() && text(event).contains(from);
    let event = recording.events.iter_mut().find(wanted).expect("the recording holds the text");
    *event = serde_json::from_str(&text(event).replacen(from, to, 1)).unwrap();
    recording
}

pub fn with_another_frame() -> Recording {
    let grid = json!({"png": {"rows": ["a"], "palette": {"a": "#c86432"}, "scale": 256}});
    let Content::File(png) = Content::parse(&grid).unwrap() else { panic!("not a file") };
    let mut recording = original();
    for event in &mut recording.events {
        if let Event::Reply(Observed { images, .. }) = event {
            images.fill(Binary::encode(&png).0);
        }
    }
    recording
}

/// A folder laid out like the repository, with one scenario and this recording of it.
pub fn checkout(recording: &Recording) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let scenario = format!("scenarios/suites/{NAME}.jsonc");
    fs::create_dir_all(folder.path().join(&scenario).parent().unwrap()).unwrap();
    fs::copy(repository().join(&scenario), folder.path().join(&scenario)).unwrap();
    recording.save(&folder.path().join("recordings").join(NAME)).unwrap();
    folder
}

#[rstest]
#[case::result("reply", r#""name":"post""#, r#""name":"pole""#, "(create_cubes)")]
#[case::exported_bytes("changed", r#"\"from\": [8"#, r#"\"from\":  [8"#, "(export_model)")]
#[case::saved_project(
    "changed",
    r#"\"model_format\":\"java_block"#,
    r#"\"model_format\":\"free"#,
    "(save_project)"
)]
#[case::reference("call", r#""uuids":["[UUID-3]"#, r#""uuids":["[UUID-2]"#, "(get_elements)")]
#[case::error("reply", r#""code":"E_UNDO_BLOCKED"#, r#""code":"E_NOT_FOUND"#, "(undo)")]
#[case::person("person", "[2,0,0]", "[3,0,0]", "(capture_screenshot)")]
#[case::inside_base64("reply", "[BASE64][ROOT]/mod [UUID-2]", "[BASE64][ROOT]/mod [UUID-3]", "(read_file)")]
#[tokio::test]
async fn the_mock_notices(#[case] kind: &str, #[case] from: &str, #[case] to: &str, #[case] step: &str) {
    let verdict = replay(&Rig::mock(EXECUTABLE), &tampered(kind, from, to)).await.unwrap();
    let message = verdict.failure.expect("the replay passed").message;
    assert!(message.lines().next().unwrap().contains(step), "{message}");
}

#[rstest]
#[case::command("ask", r#""name":"post""#, r#""name":"pole""#, "sent another command")]
#[case::answer("ask", r#""status":"created""#, r#""status":"overwritten""#, "reply differs")]
#[case::result("reply", r#""name":"post""#, r#""name":"pole""#, "reply differs")]
#[tokio::test]
async fn the_tape_notices(#[case] kind: &str, #[case] from: &str, #[case] to: &str, #[case] cause: &str) {
    let verdict = replay(&Rig::tape(EXECUTABLE), &tampered(kind, from, to)).await.unwrap();
    let message = verdict.failure.expect("the replay passed").message;
    assert!(message.contains(cause), "{message}");
}

#[tokio::test]
async fn the_tape_notices_a_command_too_many_or_too_few() {
    let (mut longer, mut shorter) = (original(), original());
    let first = longer.events.iter().position(|event| matches!(event, Event::Wire(_))).unwrap();
    longer.events.insert(first, shorter.events.remove(first));
    for (recording, cause) in [(longer, "did not send"), (shorter, "has no such command")] {
        let message = replay(&Rig::tape(EXECUTABLE), &recording).await.unwrap().failure.unwrap().message;
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_mismatch_shows_a_diff_and_the_next_command_and_changes_nothing() {
    let recording = tampered("reply", r#""name":"post""#, r#""name":"<b>\u001b[2J""#);
    let folder = checkout(&recording);
    let printed = command(folder.path(), &["replay"]).unwrap_err();
    for wanted in [r#"name: "post""#, "0 passed, 1 failed", &format!("record scenarios/suites/{NAME}.jsonc")]
    {
        assert!(printed.contains(wanted) && !printed.contains('\u{1b}'), "{printed}");
    }
    assert!(!fs::read_to_string(folder.path().join("out/report.html")).unwrap().contains("<b>\\u001b"));
    assert_eq!(Recording::load(&folder.path().join("recordings").join(NAME)).unwrap(), recording);
}

#[test]
fn another_frame_is_shown_with_its_difference() {
    let folder = checkout(&with_another_frame());
    assert!(command(folder.path(), &["replay"]).unwrap_err().contains("covered pixels differ"));
    assert!(
        fs::read_to_string(folder.path().join("out/report.html")).unwrap().contains("Difference, in red")
    );
}

#[test]
fn replay_tells_what_is_unverified() {
    let folder = checkout(&original());
    let suite = folder.path().join("scenarios/suites/runner");
    fs::rename(suite.join("one-of-everything.jsonc"), suite.join("renamed.jsonc")).unwrap();
    let printed = command(folder.path(), &["replay", "--against", "tape"]).unwrap();
    for wanted in [
        "close_project",
        "E_FILE_EXISTS",
        "Awaiting a live recording: scenarios/suites/runner/renamed.jsonc",
        &format!("without a scenario: recordings/{NAME}"),
    ] {
        assert!(printed.contains(wanted), "{printed}");
    }
    assert!(!printed.contains("export_model") && !printed.contains("E_TIMEOUT"), "{printed}");
    assert!(command(folder.path(), &["replay", "--filter", "nothing"]).unwrap_err().contains("--filter"));
}

#[test]
fn a_damaged_or_newer_recording_is_refused() {
    let folder = checkout(&original());
    let file = folder.path().join("recordings").join(NAME).join(FILE_NAME);
    let text = fs::read_to_string(&file).unwrap();
    for (damaged, cause) in [
        (text.replacen(r#""version":2"#, r#""version":3"#, 1), "format version 3"),
        (text.lines().take(12).collect::<Vec<_>>().join("\n"), "of its"),
        (text.replacen(r#"{"call""#, r#"{"cal""#, 1), "line 3"),
        (text.replacen(r#"{"end":"health"#, r#"{"end":"undo"#, 1), "replies.jsonl has no reply to this undo"),
    ] {
        fs::write(&file, damaged).unwrap();
        let printed = command(folder.path(), &["replay"]).unwrap_err();
        assert!(printed.contains(cause) && printed.contains(FILE_NAME), "{printed}");
    }
}

#[test]
fn a_new_take_waits_until_it_is_accepted() {
    let folder = checkout(&original());
    let library = Library { folder: folder.path().join("recordings") };
    let kept = || Recording::load(&library.folder.join(NAME)).unwrap();
    assert_eq!(library.store(NAME, &original()).unwrap(), Stored::Unchanged);
    assert!(matches!(library.store(NAME, &with_another_frame()).unwrap(), Stored::Waiting(_)));
    assert_eq!(kept(), original());
    assert!(command(folder.path(), &["replay"]).unwrap().contains("waiting for `accept`"));
    command(folder.path(), &["accept"]).unwrap();
    assert_eq!(kept(), with_another_frame());
    assert_eq!(fs::read_dir(library.folder.join("runner")).unwrap().count(), 1);
}

#[rstest]
#[case(json!({"call": "undo"}), "The call failed")]
#[case(json!({"call": "health", "error": "E_TIMEOUT"}), "the call succeeded")]
#[case(json!({"call": "undo", "error": "E_TIMEOUT"}), "error.code: expected")]
#[case(json!({"call": "health", "expect": {"plugin_connected": false}}), "result.plugin_connected")]
#[case(json!({"call": "health", "same_as": "made"}), "differs from")]
#[case(json!({"call": "health", "images": 1}), "images: expected 1")]
#[case(json!({"call": "create_group", "args": {"name": "a"}, "unchanged": true}), "The project changed")]
#[case(json!({"call": "create_project", "args": {"format": "java_block"}, "undoable": true}), "undo")]
#[case(json!({"call": "read_file", "args": {"path": "a.txt", "encoding": "base64"}}), "gave away")]
#[case(json!({"expect_files": {"a.txt": null}}), "something else")]
#[case(json!({"expect_files": {"b.txt": true}}), "does not exist")]
#[case(json!({"expect_files": {"a.txt": {"contains": "lock"}}}), "text: expected")]
#[case(json!({"call": "propose_scoped_directory", "args": {"path": "${root}/.."}, "meanwhile": [{"person": "allow"}]}), "does not allow")]
#[tokio::test]
async fn an_unmet_expectation_fails_its_step(#[case] step: Value, #[case] cause: &str) {
    let first = json!({"call": "create_project", "args": {"format": "java_block"}, "as": "made"});
    let scenario = json!({"scope_granted": true, "files": {"a.txt": "the key"}, "never_returned": ["key"], "steps": [first, step]});
    let scenario: Scenario = serde_json::from_value(scenario).unwrap();
    let message =
        play(&Rig::mock(EXECUTABLE), &scenario, None).await.unwrap().verdict.failure.unwrap().message;
    assert!(message.starts_with("step 2") && message.contains(cause), "{message}");
}
