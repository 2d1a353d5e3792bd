//! A session's recording holds what its calls worked on and nothing else, and replays whatever befalls it.

use std::{fs, process::Command};

use bbmcp_protocol::Binary;
use bbmcp_scenarios::{Adapter, Content, Rig, Session};
use rstest::rstest;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    record_session::{act, call, open_project},
    rigs::{EXECUTABLE, mock_rig},
    suites::command,
};

const GEOMETRY: &str = "assets/m/geo/entity/newt.geo.json";
const SKIN: &str = "assets/m/textures/entity/newt.png";

fn plain_png(colour: &str) -> Value {
    json!({"png": {"rows": ["a"], "palette": {"a": colour}, "scale": 32}})
}

fn bytes_of(spelled: &Value) -> Vec<u8> {
    let Content::File(bytes) = Content::parse(spelled).unwrap() else { panic!("not a file") };
    bytes
}

struct Recorded {
    session: Session,
    folder: TempDir,
}

impl Recorded {
    /// In a mod with one mob.
    async fn start(rig: Rig) -> Self {
        let folder = TempDir::new().unwrap();
        let session = rig.arg("--record").arg(folder.path().join("taken")).session().await.unwrap();
        let mut recorded = Self { session, folder };
        let description = json!({"identifier": "geometry.newt", "texture_width": 32, "texture_height": 32});
        let cube = json!({"origin": [-2, 0, -2], "size": [4, 4, 4], "uv": [0, 0]});
        let geometry = json!({"description": description, "bones": [{"name": "body", "cubes": [cube]}]});
        let sway = json!({"bones": {"body": {"rotation": {"0.0": {"pre": [0, 0, 0], "post": ["math.tan(q.anim_time)", 0, 0]}}}}});
        recorded.put(json!({
            GEOMETRY: {"json": {"format_version": "1.12.0", "minecraft:geometry": [geometry]}},
            "assets/m/animations/entity/newt.animation.json": {"json": {"format_version": "1.8.0", "animations": {"sway": sway}}},
            SKIN: plain_png("#406020"),
        }));
        recorded.session.grant_scope().await.unwrap();
        recorded
    }

    fn put(&mut self, files: Value) {
        self.session.sandbox.put(files.as_object().unwrap()).unwrap();
    }

    async fn call(&mut self, tool: &str, args: Value) -> Value {
        call(&mut self.session, tool, args).await
    }

    async fn open_newt(&mut self) {
        self.call("open_geckolib_model", json!({"path": GEOMETRY})).await;
    }

    fn files(&self) -> impl Iterator<Item = walkdir::DirEntry> {
        let entries = walkdir::WalkDir::new(self.folder.path().join("taken")).into_iter().flatten();
        entries.filter(|entry| entry.file_type().is_file())
    }

    fn holds(&self, wanted: impl AsRef<[u8]>) -> bool {
        let wanted = wanted.as_ref();
        self.files()
            .any(|file| fs::read(file.path()).unwrap().windows(wanted.len()).any(|part| part == wanted))
    }

    fn passes(&self, arguments: &[&str]) -> String {
        command(self.folder.path(), arguments).unwrap_or_else(|printed| panic!("{printed}"))
    }

    /// Gives what the replay on the mock printed.
    fn replays(&self) -> String {
        assert!(self.passes(&["replay", "taken", "--against", "tape"]).contains("1 passed"));
        self.passes(&["replay", "taken"])
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tab_is_told_of_as_far_as_calls_had_to_do_with_it() {
    let mut recorded = Recorded::start(mock_rig()).await;
    act(&mut recorded.session, open_project("other_job")).await;
    recorded.call("read_file", json!({"path": GEOMETRY})).await;
    act(&mut recorded.session, json!({"move_cube": {"name": "trunk", "by": [1, 0, 0]}})).await;
    recorded.open_newt().await;
    recorded.call("edit_model", json!({"edits": [{"op": "move", "target": "body", "by": [0, 1, 0]}]})).await;
    assert_eq!([recorded.holds("other_job"), recorded.holds("trunk")], [false, false]);
    recorded.replays();

    recorded.call("select_project", json!({})).await;
    assert_eq!([recorded.holds("other_job"), recorded.holds("trunk")], [true, false]);
    recorded.replays();

    act(&mut recorded.session, json!({"switch_tab": "other_job"})).await;
    assert_eq!(recorded.call("get_elements", json!({})).await["cubes"][0]["from"], json!([7, 0, 6]));
    recorded.replays();
}

#[tokio::test(flavor = "multi_thread")]
async fn textures_that_were_only_looked_over_stay_out() {
    let mut recorded = Recorded::start(mock_rig()).await;
    recorded.put(json!({"assets/m/textures/entity/unreleased.png": plain_png("#a01010")}));
    recorded.open_newt().await;
    recorded.call("edit_model", json!({"edits": [{"op": "scale", "target": "body", "scale": 2}]})).await;
    assert!(recorded.holds(bytes_of(&plain_png("#406020"))));
    assert!(!recorded.holds(bytes_of(&plain_png("#a01010"))));
    recorded.replays();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recovery_copy_from_before_stays_out_until_it_is_reopened() {
    let mut recorded = Recorded::start(mock_rig()).await;
    // Another client of the same editor, which does not record.
    let (recording, mut command) = (recorded.session.adapter_command(), Command::new(EXECUTABLE));
    command.envs(recording.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let mut other = Adapter::spawn(command).await.unwrap();
    other.wait_for_editor().await.unwrap();
    let cube = json!({"cubes": [{"name": "lantern", "from": [0, 0, 0], "to": [1, 1, 1]}]});
    let project = json!({"format": "java_block", "name": "other_job"});
    for (tool, args) in [("create_project", project), ("create_cubes", cube), ("close_project", json!({}))] {
        other.call(tool, args).await.unwrap().result().unwrap();
    }
    let copy = recorded.call("select_project", json!({})).await["recoverable"][0].take();
    assert_eq!(copy["name"], "other_job");
    assert!(!recorded.holds("other_job"));
    recorded.replays();

    recorded.call("select_project", json!({"project": copy["uuid"]})).await;
    recorded
        .call("edit_model", json!({"edits": [{"op": "move", "target": "lantern", "by": [0, 1, 0]}]}))
        .await;
    recorded.replays();
}

#[tokio::test(flavor = "multi_thread")]
async fn its_replay_is_given_what_the_index_found_in_files_that_it_lacks() {
    let mut recorded = Recorded::start(mock_rig()).await;
    let block = |name: &str| {
        let cube = json!({"name": name, "from": [0, 0, 0], "to": [4, 4, 4], "faces": {"up": {"uv": [0, 0, 4, 4], "texture": "#0"}}});
        json!({"json": {"textures": {"0": "m:block/atlas"}, "elements": [cube]}})
    };
    let (mine, atlas) = ("assets/m/models/block/mine.json", "assets/m/textures/block/atlas.png");
    recorded.put(json!({mine: block("plinth"), "assets/m/models/block/other.json": block("lantern"), atlas: plain_png("#808080")}));
    recorded.call("open_model", json!({"path": mine})).await;
    recorded.call("paint_texture", json!({"strokes": [{"op": "rect", "color": "#123456"}]})).await;
    assert!(
        recorded.call("export_assets", json!({"overwrite": true})).await.to_string().contains("other.json")
    );
    assert!(!recorded.holds("lantern"));
    recorded.replays();
}

#[tokio::test(flavor = "multi_thread")]
async fn the_paths_in_a_project_file_name_nobody() {
    let mut recorded = Recorded::start(mock_rig()).await;
    let source = format!("data:image/png;base64,{}", Binary::encode(bytes_of(&plain_png("#406020"))).0);
    let texture = json!({
        "name": "newt.png", "source": source,
        "path": r"C:\Users\Other Person\Desktop\newt.png", "relative_path": "../../../home/another/newt.png",
    });
    let meta = json!({"format_version": "5.0", "model_format": "geckolib_model"});
    recorded.put(json!({"theirs.bbmodel": {"json": {"meta": meta, "textures": [texture]}}}));
    recorded.call("open_geckolib_model", json!({"path": "theirs.bbmodel"})).await;
    recorded.call("read_file", json!({"path": "theirs.bbmodel", "encoding": "base64"})).await;
    recorded.call("save_project", json!({"path": "mine.bbmodel"})).await;
    assert!(recorded.holds("Desktop") && !recorded.holds("Other Person") && !recorded.holds("another"));
    recorded.replays();
}

#[rstest]
#[tokio::test(flavor = "multi_thread")]
async fn it_replays_whatever_the_user_is_called(
    #[values("geo", "cube", "north", "tan", "pre", "newt")] user: &str,
) {
    let mut recorded = Recorded::start(mock_rig().env("USER", user)).await;
    recorded.put(json!({"note.txt": format!("It is in /home/{user}/art.")}));
    recorded.call("read_file", json!({"path": "note.txt"})).await;
    recorded.open_newt().await;
    recorded.call("get_elements", json!({})).await;
    recorded.call("validate_project", json!({})).await;
    assert!(!recorded.holds(format!("/home/{user}")));
    recorded.replays();
}

/// A limit on the size of the adapter's files tears a line just as a full disk does.
#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_lost_to_a_disk_that_is_full_for_a_while() {
    // The signal would end the adapter, where a full disk only fails the write.
    let mut recorded =
        Recorded::start(Rig::mock("sh").arg("-c").arg(r#"trap '' XFSZ; exec "$0" "$@""#).arg(EXECUTABLE))
            .await;
    recorded.open_newt().await;
    let events = recorded.files().find(|file| file.file_name() == "recording.jsonl").unwrap().into_path();
    let adapter = recorded.session.adapter.pid().unwrap();
    let limit = |bytes: &str| {
        let arguments = [format!("--pid={adapter}"), format!("--fsize={bytes}:")];
        assert!(Command::new("prlimit").args(arguments).status().unwrap().success());
    };
    let nudge = json!({"edits": [{"op": "move", "target": "body", "by": [0, 1, 0]}]});
    limit(&(events.metadata().unwrap().len() + 20).to_string());
    for _ in 0..3 {
        recorded.call("edit_model", nudge.clone()).await;
    }
    assert!(!fs::read_to_string(&events).unwrap().ends_with('\n'), "no line was torn");
    recorded.replays();
    limit("unlimited");
    recorded.call("edit_model", nudge).await;
    assert_eq!(fs::read_to_string(&events).unwrap().matches(r#"{"end":"edit_model"}"#).count(), 4);
    recorded.replays();
}

#[tokio::test(flavor = "multi_thread")]
async fn its_scenario_checks_the_pixels_of_an_exported_texture() {
    let mut recorded = Recorded::start(mock_rig()).await;
    recorded.open_newt().await;
    recorded
        .call("paint_texture", json!({"strokes": [{"op": "coat", "target": "body", "color": "#123456"}]}))
        .await;
    recorded.call("export_assets", json!({"overwrite": true})).await;
    recorded.passes(&["scenario", "taken", "newt.jsonc"]);
    recorded.passes(&["run", "newt.jsonc"]);
    let scenario = recorded.folder.path().join("newt.jsonc");
    fs::write(&scenario, fs::read_to_string(&scenario).unwrap().replace("#123456", "#123457")).unwrap();
    let printed = command(recorded.folder.path(), &["run", "newt.jsonc"]).unwrap_err();
    assert!(printed.contains(SKIN) && printed.contains("pixels differ"), "{printed}");
}
