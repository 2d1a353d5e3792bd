//! Git, other people and restarts between opening a model and exporting it.

use super::*;

#[tokio::test]
async fn after_a_checkout_of_any_earlier_export_the_edits_are_written_again() {
    let mut folder = Mod::with_open_newt().await;
    let mut commits = vec![folder.commit([GEO, CLIPS, SKIN])];
    for round in 1..=3 {
        folder.lift("tail").await;
        folder.pose("walk", 20 * round).await;
        folder.paint([round as u32, 0]).await;
        folder.export().await;
        commits.push(folder.commit([GEO, CLIPS, SKIN]));
    }
    let latest = commits.pop().unwrap();
    for commit in commits {
        folder.checkout(&commit);
        let written = statuses(&folder.export().await);
        assert_eq!(
            written,
            ["newt.geo.json overwritten", "newt.animation.json overwritten", "newt.png overwritten"]
        );
        assert_eq!(
            (folder.json(GEO), folder.angle(CLIPS, "walk")),
            (serde_json::from_slice(&latest[0].1).unwrap(), json!(60))
        );
        assert_eq!(folder.bytes(SKIN), latest[2].1);
    }
}

#[tokio::test]
async fn a_checkout_with_a_pull_gets_the_edits_and_keeps_the_pull() {
    let mut folder = Mod::with_open_newt().await;
    let commit = folder.commit([CLIPS, SKIN]);
    folder.pose("walk", 45).await;
    folder.paint([1, 1]).await;
    folder.export().await;
    folder.checkout(&commit);
    folder.set_angle(CLIPS, "idle", 77);
    folder.dab(SKIN, [9, 9], BLUE);
    folder.export().await;
    assert_eq!([folder.angle(CLIPS, "walk"), folder.angle(CLIPS, "idle")], [45, 77]);
    assert_eq!([folder.image(SKIN)[(5, 5)], folder.image(SKIN)[(9, 9)]], [RED, BLUE]);
}

#[tokio::test]
async fn what_is_tuned_or_taken_out_after_an_export_stays_so() {
    let mut folder = Mod::with_open_newt().await;
    for (clip, angle) in [("walk", 45), ("idle", 5), ("wave", 9)] {
        folder.pose(clip, angle).await;
    }
    folder.export().await;
    folder.set_angle(CLIPS, "walk", 46);
    folder.change(CLIPS, |file| drop(file["animations"].as_object_mut().unwrap().remove("wave")));
    let tuned = folder.bytes(CLIPS);
    folder.lift("tail").await;
    let result = folder.export().await;
    assert_eq!(folder.bytes(CLIPS), tuned);
    assert_eq!(
        result["files"][1]["kept_from_disk"],
        json!(["animations.walk.bones.body.rotation.0.5", "animations.wave"])
    );
}

#[tokio::test]
async fn a_true_conflict_is_named_and_either_side_can_win() {
    for (winner, angle, colour) in [("project", 45, RED), ("disk", 77, BLUE)] {
        let mut folder = Mod::with_open_newt().await;
        folder.pose("walk", 45).await;
        folder.paint([1, 1]).await;
        folder.paint([2, 2]).await;
        folder.lift("tail").await;
        folder.set_angle(CLIPS, "walk", 77);
        folder.set_angle(CLIPS, "idle", 3);
        folder.dab(SKIN, [5, 5], BLUE);
        let before = folder.commit([GEO, CLIPS, SKIN]);
        let details = folder.refused("export_assets", json!({"overwrite": true})).await;
        assert_eq!(details["conflicts"][0]["parts"], json!(["animations.walk.bones.body.rotation.0.5"]));
        assert_eq!(details["conflicts"][1]["parts"], json!(["1 of its pixels"]));
        assert_eq!(folder.commit([GEO, CLIPS, SKIN]), before);

        folder.call("export_assets", json!({"overwrite": true, "on_conflict": winner})).await;
        // The choice lasts.
        assert!(statuses(&folder.export().await).iter().all(|file| file.ends_with("unchanged")), "{winner}");
        assert_eq!([folder.angle(CLIPS, "walk"), folder.angle(CLIPS, "idle")], [angle, 3]);
        assert_eq!([folder.image(SKIN)[(5, 5)], folder.image(SKIN)[(6, 6)]], [colour, RED]);
        assert_eq!(folder.bone(GEO, "tail")["cubes"][0]["origin"][1], 1);
    }
}

#[tokio::test]
async fn files_that_the_project_made_are_guarded_too() {
    let mut folder = Mod::new().await;
    folder
        .call("create_geckolib_project", json!({"modid": "m", "identifier": "newt", "model_type": "Entity"}))
        .await;
    folder.edit(json!({"op": "bone", "name": "body", "from": [0, 0, 0], "to": [4, 4, 4]})).await;
    folder.call("paint_texture", json!({"strokes": [{"op": "coat", "color": "#408040"}]})).await;
    folder.pose("wave", 5).await;
    folder.call("export_assets", json!({"assets_dir": "assets"})).await;
    folder.change(CLIPS, |file| file["animations"]["by_hand"] = clips(&["a"])["animations"]["a"].take());
    folder.change(GEO, |file| file["minecraft:geometry"][0]["bones"][0]["own_key"] = true.into());
    folder.dab(SKIN, [0, 0], BLUE);
    folder.lift("body").await;
    folder.pose("wave", 6).await;
    folder.export().await;
    assert_eq!([folder.angle(CLIPS, "wave"), folder.angle(CLIPS, "by_hand")], [6, 10]);
    assert_eq!(
        (folder.bone(GEO, "body")["own_key"].clone(), folder.image(SKIN)[(0, 0)]),
        (true.into(), BLUE)
    );
    assert_eq!(folder.bone(GEO, "body")["cubes"][0]["origin"][1], 1);
}

#[tokio::test]
async fn writing_back_outlasts_the_adapter_and_the_tab() {
    let mut folder = Mod::with_newt().await;
    let baby = geometry("baby", 32)["minecraft:geometry"][0].take();
    folder.change(GEO, |file| file["minecraft:geometry"].as_array_mut().unwrap().push(baby.clone()));
    folder.open(GEO).await;
    folder.lift("tail").await;
    folder.set_angle(CLIPS, "walk", 77);
    folder.restart("newt").await;
    folder.export().await;

    folder.paint([1, 1]).await;
    folder.export().await;
    folder.call("save_project", json!({"path": "art/newt.bbmodel"})).await;
    folder.call("close_project", json!({})).await;
    folder.set_angle(CLIPS, "idle", 33);
    folder.dab(SKIN, [5, 5], BLUE);
    folder.open("art/newt.bbmodel").await;
    folder.lift("tail").await;
    folder.export().await;
    assert_eq!(folder.json(GEO)["minecraft:geometry"][1], baby);
    assert_eq!(folder.bone(GEO, "tail")["cubes"][0]["origin"][1], 2);
    assert_eq!([folder.angle(CLIPS, "walk"), folder.angle(CLIPS, "idle")], [77, 33]);
    assert_eq!(folder.image(SKIN)[(5, 5)], BLUE);
    assert_eq!(folder.json("art/newt.bbmodel")["mcp_base"]["paths"][0], format!("../{GEO}"));
}

#[tokio::test]
async fn a_project_saved_before_its_last_export_goes_on_without_a_conflict() {
    let mut folder = Mod::with_open_newt().await;
    folder.lift("tail").await;
    folder.pose("walk", 45).await;
    folder.paint([1, 1]).await;
    folder.call("save_project", json!({"path": "newt.bbmodel"})).await;
    folder.export().await;
    folder.call("close_project", json!({})).await;
    folder.open("newt.bbmodel").await;
    folder.lift("tail").await;
    folder.pose("walk", 50).await;
    folder
        .call(
            "paint_texture",
            json!({"strokes": [{"op": "rect", "faces": ["north"], "at": [1, 1], "to": [1, 1], "color": "#0000ff"}]}),
        )
        .await;
    folder.export().await;
    assert_eq!(
        (folder.bone(GEO, "tail")["cubes"][0]["origin"][1].clone(), folder.angle(CLIPS, "walk")),
        (json!(2), json!(50))
    );
    assert_eq!(folder.image(SKIN)[(5, 5)], BLUE);
}

#[tokio::test]
async fn a_checkout_of_the_state_that_a_project_was_saved_in_leaves_its_later_exports_known() {
    let mut folder = Mod::with_open_newt().await;
    folder.pose("walk", 20).await;
    folder.export().await;
    folder.call("save_project", json!({"path": "newt.bbmodel"})).await;
    folder.call("close_project", json!({})).await;
    let saved = folder.bytes(CLIPS);
    folder.open("newt.bbmodel").await;
    folder.pose("walk", 30).await;
    folder.export().await;
    let between = folder.bytes(CLIPS);
    folder.pose("idle", 40).await;
    for checkout in [saved, between] {
        folder.put_bytes(CLIPS, checkout);
        folder.export().await;
        assert_eq!([folder.angle(CLIPS, "walk"), folder.angle(CLIPS, "idle")], [30, 40]);
    }
}

#[tokio::test]
async fn an_earlier_coat_of_paint_is_not_taken_for_somebody_elses() {
    let mut folder = Mod::with_open_newt().await;
    let mut commits = Vec::new();
    for colour in ["#110000", "#220000", "#330000"] {
        let stroke = json!({"op": "rect", "faces": ["north"], "at": [1, 1], "to": [1, 1], "color": colour});
        folder.call("paint_texture", json!({"strokes": [stroke]})).await;
        folder.export().await;
        commits.push(folder.commit([SKIN]));
    }
    folder.checkout(&commits[0]);
    folder.dab(SKIN, [30, 30], BLUE);
    let details = folder.refused("export_assets", json!({"overwrite": true})).await;
    assert_eq!(details["reason"], "changed_on_disk");
    folder.call("export_assets", json!({"overwrite": true, "on_conflict": "project"})).await;
    assert_eq!([(5, 5), (30, 30)].map(|at| folder.image(SKIN)[at]), [Rgba([0x33, 0, 0, 255]), BLUE]);
}

#[tokio::test]
async fn a_picture_never_wins_onto_the_other_sides_layout() {
    let (model, texture) = ("assets/m/models/block/a.json", "assets/m/textures/block/t.png");
    for (mover, painter) in [("project", "disk"), ("disk", "project")] {
        let mut folder = Mod::new().await;
        folder.put(model, &block("m:block/t", [8, 8, 12, 12]));
        folder.put_image(texture, &pattern(16));
        folder.open(model).await;
        folder.dab(texture, [9, 9], BLUE);
        if mover == "project" {
            folder.call("pack_uv", json!({"share": false})).await;
        } else {
            folder.put(model, &block("m:block/t", [0, 0, 4, 4]));
            folder.paint([1, 1]).await;
        }
        let before = folder.commit([model, texture]);
        let details =
            folder.refused("export_assets", json!({"overwrite": true, "on_conflict": painter})).await;
        assert_eq!(details["reason"], "other_layout");
        assert_eq!(folder.commit([model, texture]), before);
        folder.call("export_assets", json!({"overwrite": true, "on_conflict": mover})).await;
        assert_eq!(folder.commit([model, texture]) == before, mover == "disk");
    }
}

#[tokio::test]
async fn elements_added_on_both_sides_stay_in_their_groups() {
    let (mut folder, path) = (Mod::new().await, "assets/m/models/block/a.json");
    let element = |name: &str, y: u32| json!({"name": name, "from": [0, y, 0], "to": [1, y + 1, 1], "faces": {"up": {"uv": [0, 0, 1, 1], "texture": "#0"}}});
    let group =
        |name: &str, children: Value| json!({"name": name, "origin": [0, 0, 0], "children": children});
    let model = |elements: Value, groups: Value| json!({"textures": {"0": "m:block/t"}, "elements": elements, "groups": groups});
    folder.put(
        path,
        &model(
            json!([element("a", 0), element("b", 2)]),
            json!([group("low", json!([0])), group("high", json!([1]))]),
        ),
    );
    folder.open(path).await;
    folder
        .edit(json!({"op": "cube", "name": "mine", "parent": "high", "from": [0, 8, 0], "to": [1, 9, 1]}))
        .await;
    let elements = json!([element("theirs", 5), element("a", 0), element("b", 2)]);
    folder.put(path, &model(elements, json!([group("low", json!([0, 1])), group("high", json!([2]))])));
    folder.export().await;
    let file = folder.json(path);
    let names = |group: usize| -> Vec<_> {
        let places = file["groups"][group]["children"].as_array().unwrap().iter();
        places.map(|place| file["elements"][place.as_u64().unwrap() as usize]["name"].clone()).collect()
    };
    assert_eq!([names(0), names(1)], [["theirs", "a"], ["b", "mine"]]);
}

#[tokio::test]
async fn a_second_export_goes_where_the_first_went() {
    let mut folder = Mod::new().await;
    folder.put("assets/other/lang/en_us.json", &json!({}));
    folder.call("create_project", json!({"format": "java_block", "name": "draft"})).await;
    folder.edit(json!({"op": "cube", "name": "a", "from": [0, 0, 0], "to": [4, 4, 4]})).await;
    folder.call("paint_texture", json!({"strokes": [{"op": "coat", "color": "#408040"}]})).await;
    folder
        .call(
            "export_assets",
            json!({"assets_dir": "pack/assets", "namespace": "m", "name": "tools/awl", "kind": "item"}),
        )
        .await;
    folder.lift("a").await;
    folder.paint([0, 0]).await;
    assert_eq!(statuses(&folder.export().await), ["awl.json overwritten", "draft.png overwritten"]);
    assert_eq!(folder.json("pack/assets/m/models/item/tools/awl.json")["elements"][0]["from"][1], 1);
}

#[tokio::test]
async fn a_deleted_file_comes_back_only_if_it_was_edited() {
    let mut folder = Mod::with_open_newt().await;
    folder.pose("walk", 45).await;
    for path in [CLIPS, SKIN] {
        fs::remove_file(folder.session.sandbox.resolve(path).unwrap()).unwrap();
    }
    folder.export().await;
    assert_eq!((folder.angle(CLIPS, "walk"), folder.has(SKIN)), (json!(45), false));
}
