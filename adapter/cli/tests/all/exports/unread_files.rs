//! What a project did not read is never replaced.

use super::*;

#[tokio::test]
async fn a_texture_that_did_not_load_keeps_its_file() {
    let (path, image) = ("assets/m/models/block/a.json", "assets/m/textures/block/t.png");
    for (id, bytes) in
        [("m:block//t", encode_png(&pattern(64))), ("m:block/t", encode_png(&pattern(64))[..99].to_vec())]
    {
        let mut folder = Mod::new().await;
        folder.put(path, &block(id, [0, 0, 4, 4]));
        folder.put_bytes(image, &bytes);
        folder.open(path).await;
        folder.paint([0, 0]).await;
        folder.export().await;
        assert_eq!(
            (folder.bytes(image), folder.json(path)["textures"]["0"].clone()),
            (bytes, json!("m:block/a_t"))
        );
        assert_eq!(folder.image("assets/m/textures/block/a_t.png")[(0, 0)], RED);
    }
}

#[tokio::test]
async fn a_new_variant_does_not_take_an_existing_files_name() {
    let (mut folder, red) = (Mod::with_open_newt().await, "assets/m/textures/entity/newt_red.png");
    folder.put_image(red, &pattern(8));
    folder
        .call(
            "paint_texture",
            json!({"variant": "newt_red", "strokes": [{"op": "coat", "color": "#ff0000"}]}),
        )
        .await;
    assert!(statuses(&folder.export().await).contains(&"newt_red_2.png created".to_owned()));
    assert!(statuses(&folder.export().await).contains(&"newt_red_2.png unchanged".to_owned()));
    assert_eq!(folder.image(red), pattern(8));
}

#[tokio::test]
async fn a_skipped_animation_file_is_kept_broken_or_mended() {
    let mut folder = Mod::with_newt().await;
    folder.put_bytes(CLIPS, "<<<<<<< HEAD");
    folder.open(GEO).await;
    folder.pose("walk", 45).await;
    for (tool, path) in [("export_assets", "animation_path"), ("export_geckolib_animations", "path")] {
        assert_eq!(
            folder.refused(tool, json!({"overwrite": true, path: CLIPS})).await["reason"],
            "unreadable"
        );
    }
    folder.put(CLIPS, &clips(&["idle", "walk"]));
    assert_eq!(
        folder.refused("export_assets", json!({"overwrite": true})).await["conflicts"][0]["parts"],
        json!(["animations.walk"])
    );
    folder.call("export_assets", json!({"overwrite": true, "on_conflict": "project"})).await;
    assert_eq!([folder.angle(CLIPS, "idle"), folder.angle(CLIPS, "walk")], [10, 45]);
}

#[tokio::test]
async fn a_new_clip_does_not_replace_a_namesake_that_was_left_out() {
    let mut folder = Mod::with_newt().await;
    folder.change(CLIPS, |file| file["animations"]["walk"]["bones"]["body"]["rotation"] = true.into());
    assert_eq!(folder.open(GEO).await["animations"], json!(["idle"]));
    folder.pose("walk", 45).await;
    assert_eq!(
        folder.refused("export_assets", json!({"overwrite": true})).await["conflicts"][0]["parts"],
        json!(["animations.walk"])
    );
}

#[tokio::test]
async fn a_flat_item_of_the_same_name_keeps_its_model_and_its_icon() {
    let (model, icon) = ("assets/m/models/item/rod.json", "assets/m/textures/item/rod.png");
    let mut folder = Mod::new().await;
    folder.put(model, &json!({"parent": "item/generated", "textures": {"layer0": "m:item/rod"}}));
    folder.put_image(icon, &pattern(16));
    let before = folder.commit([model, icon]);
    folder
        .call("create_geckolib_project", json!({"modid": "m", "identifier": "rod", "model_type": "Item"}))
        .await;
    folder.edit(json!({"op": "bone", "name": "pole", "from": [0, 0, 0], "to": [1, 12, 1]})).await;
    folder.call("paint_texture", json!({"strokes": [{"op": "coat", "color": "#408040"}]})).await;
    assert_eq!(
        statuses(&folder.export().await),
        ["rod.geo.json created", "rod_2.png created", "rod.json kept"]
    );
    assert_eq!(folder.commit([model, icon]), before);
}

#[tokio::test]
async fn a_mob_made_anew_replaces_its_own_files_and_keeps_what_it_has_no_word_on() {
    let mut folder = Mod::with_newt().await;
    let baby = geometry("baby", 32)["minecraft:geometry"][0].take();
    folder.change(GEO, |file| file["minecraft:geometry"].as_array_mut().unwrap().push(baby.clone()));
    folder
        .call("create_geckolib_project", json!({"modid": "m", "identifier": "newt", "model_type": "Entity"}))
        .await;
    folder.edit(json!({"op": "bone", "name": "body", "from": [0, 0, 0], "to": [2, 2, 2]})).await;
    folder.call("paint_texture", json!({"strokes": [{"op": "coat", "color": "#408040"}]})).await;
    folder.pose("walk", 45).await;
    let written = statuses(&folder.export().await);
    assert_eq!(
        written,
        ["newt.geo.json overwritten", "newt.animation.json overwritten", "newt.png overwritten"]
    );
    assert_eq!(
        (folder.bone(GEO, "tail"), folder.json(GEO)["minecraft:geometry"][1].clone()),
        (Value::Null, baby)
    );
    assert_eq!([folder.angle(CLIPS, "idle"), folder.angle(CLIPS, "walk")], [10, 45]);
}
