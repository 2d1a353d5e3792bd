//! Projects that a person opened, or that were saved without a base.

use bbmcp_protocol::{OpenProject, PersonAction};
use mock_blockbench::Fault;

use super::*;

/// The model at `path` as a `.bbmodel` that knows nothing of the game's files.
async fn as_plain_project(folder: &mut Mod, path: &str) -> Value {
    folder.open(path).await;
    folder.call("save_project", json!({"path": "plain.bbmodel"})).await;
    folder.call("close_project", json!({})).await;
    folder.change("plain.bbmodel", |project| {
        drop(project.as_object_mut().unwrap().remove("mcp_base").unwrap())
    });
    folder.json("plain.bbmodel")
}

#[tokio::test]
async fn a_tab_that_the_person_opened_is_written_back() {
    let (mut folder, path) = (Mod::new().await, "assets/m/models/block/a.json");
    let mut model = block("m:block/t", [0, 0, 4, 4]);
    folder.put(path, &model);
    folder.put_image("assets/m/textures/block/t.png", &pattern(16));
    let mut project = as_plain_project(&mut folder, path).await;
    project["textures"][0]["relative_path"] =
        folder.session.sandbox.resolve("assets/m/textures/block/t.png").unwrap().into();
    (model["elements"][0]["neoforge_data"], model["textures"]["overlay"]) =
        (json!({"block_light": 15}), "m:block/o".into());
    folder.put(path, &model);
    let export_path = Some(folder.session.sandbox.resolve(path).unwrap());
    let opened = OpenProject { name: "a".into(), saved: true, save_path: None, export_path, project };
    folder.session.act(&PersonAction::OpenProject(Box::new(opened))).await.unwrap();
    folder.call("get_project_state", json!({})).await;
    folder.lift("a").await;
    folder.export().await;
    let file = folder.json(path);
    assert_eq!(
        [&file["elements"][0]["neoforge_data"], &file["textures"]],
        [&model["elements"][0]["neoforge_data"], &model["textures"]]
    );
    assert_eq!(file["elements"][0]["from"][1], 1);
}

#[tokio::test]
async fn a_tab_whose_opening_was_cut_off_is_no_model_made_anew() {
    let mut folder = Mod::on(mock_rig()).await.and_newt();
    folder.session.mock().unwrap().arm("compile", Fault::MalformedReply);
    assert_eq!(folder.attempt("open_geckolib_model", json!({"path": GEO})).await["ok"], false);
    folder.lift("tail").await;
    folder.set_angle(CLIPS, "walk", 77);
    let details = folder.refused("export_assets", json!({"overwrite": true})).await;
    assert_eq!(details["conflicts"][0]["parts"], json!(["animations.walk"]));
}

#[tokio::test]
async fn an_older_project_does_not_beat_newer_game_files_unasked() {
    for (winner, angle) in [("disk", 77), ("project", 10)] {
        let mut folder = Mod::with_newt().await;
        as_plain_project(&mut folder, GEO).await;
        folder.set_angle(CLIPS, "walk", 77);
        folder.change(CLIPS, |file| file["animations"]["new"] = file["animations"]["idle"].clone());
        folder.open("plain.bbmodel").await;
        folder.lift("tail").await;
        folder.pose("idle", 5).await;
        let details = folder.refused("export_assets", json!({"overwrite": true})).await;
        assert_eq!(
            (details["conflicts"].as_array().unwrap().len(), &details["conflicts"][0]["parts"]),
            (1, &json!(["animations.walk"]))
        );
        folder.call("export_assets", json!({"overwrite": true, "on_conflict": winner})).await;
        folder.lift("tail").await;
        folder.export().await;
        assert_eq!(["walk", "idle", "new"].map(|clip| folder.angle(CLIPS, clip)), [angle, 5, 10]);
        assert_eq!(folder.bone(GEO, "tail")["cubes"][0]["origin"][1], 2);
    }
}

#[tokio::test]
async fn old_paint_in_a_project_does_not_beat_a_newer_file_unasked() {
    let mut folder = Mod::with_newt().await;
    as_plain_project(&mut folder, GEO).await;
    folder.change("plain.bbmodel", |project| project["textures"][0]["saved"] = false.into());
    folder.dab(SKIN, [3, 3], BLUE);
    folder.open("plain.bbmodel").await;
    folder.lift("tail").await;
    assert_eq!(
        folder.refused("export_assets", json!({"overwrite": true})).await["conflicts"][0]["parts"],
        json!(["its picture"])
    );
    folder.call("export_assets", json!({"overwrite": true, "on_conflict": "disk"})).await;
    folder.export().await;
    assert_eq!(folder.image(SKIN)[(3, 3)], BLUE);
}

#[tokio::test]
async fn a_project_that_was_moved_does_not_export_to_where_its_files_never_were() {
    let mut folder = Mod::with_open_newt().await;
    folder.call("save_project", json!({"path": "newt.bbmodel"})).await;
    folder.call("close_project", json!({})).await;
    folder.put_bytes("art/newt.bbmodel", folder.bytes("newt.bbmodel"));
    folder.open("art/newt.bbmodel").await;
    folder.lift("tail").await;
    folder.export().await;
    assert_eq!(
        (folder.has("art/assets"), folder.bone(GEO, "tail")["cubes"][0]["origin"][1].clone()),
        (false, json!(1))
    );
}
