//! An export changes the looks of no other model.

use super::*;

const A: &str = "assets/m/models/block/a.json";
const B: &str = "assets/m/models/block/b.json";
const ATLAS: &str = "assets/m/textures/block/atlas.png";
const BABY: &str = "assets/m/geo/entity/newt_baby.geo.json";

/// Two blocks on one texture, with the first open.
async fn with_two_blocks() -> Mod {
    let mut folder = Mod::new().await;
    folder.put(A, &block("m:block/atlas", [8, 8, 12, 12]));
    folder.put(B, &block("m:block/atlas", [9, 9, 13, 13]));
    folder.put_image(ATLAS, &pattern(16));
    folder.open(A).await;
    folder
}

#[tokio::test]
async fn paint_that_another_model_would_show_goes_to_a_file_of_its_own() {
    let mut folder = with_two_blocks().await;
    folder.paint([0, 0]).await;
    assert_eq!(statuses(&folder.export().await), ["a.json unchanged", "atlas.png overwritten"]);
    let shared = folder.bytes(ATLAS);
    folder.put_image("assets/m/textures/block/a_atlas.png", &pattern(8));

    folder.paint([1, 1]).await;
    assert_eq!(statuses(&folder.export().await), ["a.json overwritten", "a_atlas_2.png created"]);
    folder.paint([2, 2]).await;
    assert_eq!(statuses(&folder.export().await), ["a.json unchanged", "a_atlas_2.png overwritten"]);
    folder.call("export_model", json!({"path": A, "overwrite": true})).await;
    assert_eq!(
        (folder.json(A)["textures"]["0"].clone(), folder.bytes(ATLAS)),
        (json!("m:block/a_atlas_2"), shared)
    );
}

#[tokio::test]
async fn paint_that_lands_while_a_texture_is_being_copied_is_not_left_behind() {
    let mut folder = Mod::on(mock_rig()).await;
    folder.put(A, &block("m:block/atlas", [8, 8, 12, 12]));
    folder.put(B, &block("m:block/atlas", [9, 9, 13, 13]));
    folder.put_image(ATLAS, &pattern(16));
    folder.open(A).await;
    folder.paint([1, 1]).await;
    let mock = folder.session.mock().unwrap().clone();
    mock.arm("write_files", mock_blockbench::Fault::Stall);
    let export = folder.session.adapter.start("export_assets", json!({"overwrite": true})).await.unwrap();
    mock.struck().await;
    folder.dab(ATLAS, [8, 8], BLUE);
    mock.resume();
    folder.session.adapter.finish(export).await.unwrap().result().unwrap();
    let own = folder.image("assets/m/textures/block/a_atlas.png");
    assert_eq!([own[(8, 8)], own[(9, 9)]], [BLUE, RED]);
}

#[tokio::test]
async fn naming_the_file_changes_it_for_all_and_says_so() {
    let mut folder = with_two_blocks().await;
    folder.paint([1, 1]).await;
    let result =
        folder.call("export_assets", json!({"overwrite": true, "texture_paths": {"atlas.png": ATLAS}})).await;
    assert_eq!(result["warnings"], json!(["atlas.png also changes how these look: b.json."]));
    assert_eq!(folder.image(ATLAS)[(9, 9)], RED);
}

#[tokio::test]
async fn users_are_found_in_other_modules_through_parents_and_as_they_appear() {
    let home = "common/src/main/resources/assets/m";
    let (model, texture) = (format!("{home}/models/block/a.json"), format!("{home}/textures/block/t.png"));
    let mut folder = Mod::new().await;
    folder.put(&model, &block("m:block/t", [0, 0, 4, 4]));
    folder.put_image(&texture, &pattern(16));
    folder.open(&model).await;
    folder.paint([1, 1]).await;
    assert_eq!(statuses(&folder.export().await)[1], "t.png overwritten");
    let user = json!({"parent": "block/cube_all", "textures": {"all": "m:block/t"}});
    folder.put("fabric/src/main/generated/assets/m/models/block/b.json", &user);
    folder.paint([2, 2]).await;
    assert_eq!(statuses(&folder.export().await)[1], "a_t.png created");
}

#[tokio::test]
async fn moved_faces_do_not_scramble_a_child_with_its_own_texture() {
    let mut folder = with_two_blocks().await;
    folder.put(B, &json!({"parent": "m:block/a", "textures": {"0": "m:block/other"}}));
    folder.edit(json!({"op": "faces", "target": "a", "uv": [0, 0, 4, 4]})).await;
    folder.paint([0, 0]).await;
    assert_eq!(folder.refused("export_assets", json!({"overwrite": true})).await["reason"], "shared_uvs");
    folder.put(
        B,
        &json!({"parent": "m:block/a", "textures": {"particle": "m:block/other", "1": "m:block/other"}}),
    );
    folder.call("export_assets", json!({"dry_run": true})).await;
    let before = folder.commit([A, ATLAS]);
    folder.call("export_assets", json!({"name": "c"})).await;
    assert_eq!(folder.commit([A, ATLAS]), before);
}

#[tokio::test]
async fn a_second_geometry_follows_a_texture_that_grows() {
    let mut folder = Mod::with_open_newt().await;
    folder.put(BABY, &geometry("baby", 32));
    folder
        .edit(json!({"op": "cube", "name": "shell", "parent": "body", "from": [0, 4, 0], "to": [20, 14, 10]}))
        .await;
    folder
        .call("paint_texture", json!({"strokes": [{"op": "coat", "target": "shell", "color": "#408040"}]}))
        .await;
    folder.export().await;
    let (image, declared) =
        (folder.image(SKIN), folder.json(BABY)["minecraft:geometry"][0]["description"].take());
    assert!(image.width() > 32);
    assert_eq!([&declared["texture_width"], &declared["texture_height"]], [image.width(), image.height()]);
    assert_eq!(image[(5, 5)], pattern(32)[(5, 5)]);
}

#[tokio::test]
async fn a_mob_that_repaints_a_shared_skin_gets_its_own_with_its_glow_mask() {
    let mut folder = Mod::with_newt().await;
    folder.put(BABY, &geometry("baby", 32));
    folder.put_image("assets/m/textures/entity/newt_glowmask.png", &pattern(32));
    folder.call("open_geckolib_model", json!({"path": BABY, "texture_path": SKIN})).await;
    folder.paint([1, 1]).await;
    let written = statuses(&folder.export().await);
    assert_eq!(
        written,
        ["newt_baby.geo.json unchanged", "newt_baby.png created", "newt_baby_glowmask.png created"]
    );
    assert_eq!(folder.image(SKIN), pattern(32));
}

#[tokio::test]
async fn a_geometry_of_another_name_is_a_user_if_the_paint_lies_on_its_faces() {
    for (offset, status) in [(0, "newt_2.png created"), (16, "newt.png overwritten")] {
        let mut folder = Mod::with_newt().await;
        // Only the north face of the body is painted.
        let is_north = |x, y| (4..8).contains(&x) && (4..8).contains(&y);
        folder.put_image(
            SKIN,
            &RgbaImage::from_fn(32, 32, |x, y| if is_north(x, y) { BLUE } else { Rgba([0; 4]) }),
        );
        let mut toad = geometry("toad", 32);
        toad["minecraft:geometry"][0]["bones"][0]["cubes"][0]["uv"][0] = offset.into();
        folder.put("assets/m/geo/entity/toad.geo.json", &toad);
        folder.open(GEO).await;
        folder.paint([1, 1]).await;
        assert_eq!(statuses(&folder.export().await)[2], status);
    }
}

#[tokio::test]
async fn a_skin_is_guessed_only_if_it_fits_and_is_no_icon() {
    for (texture, size, is_taken) in
        [("item", 16, false), ("item", 32, false), ("mobs", 16, false), ("mobs", 64, true)]
    {
        let mut folder = Mod::new().await;
        folder.put(GEO, &geometry("newt", 32));
        folder.put_image(&format!("assets/m/textures/{texture}/newt.png"), &pattern(size));
        assert_eq!(folder.open(GEO).await["counts"]["textures"], u32::from(is_taken), "{texture} {size}");
    }
}

#[tokio::test]
async fn a_model_takes_one_atlas() {
    let mut folder = Mod::new().await;
    folder.put_image(ATLAS, &pattern(16));
    folder.put_image("assets/m/textures/item/grip.png", &pattern(16));
    folder
        .call(
            "create_project",
            json!({"format": "java_block", "name": "hammer", "minecraft_version": "1.21.11"}),
        )
        .await;
    folder.edit(json!({"op": "cube", "name": "handle", "from": [7, 0, 7], "to": [9, 10, 9]})).await;
    folder.call("paint_texture", json!({"strokes": [{"op": "coat", "color": "#804020"}]})).await;
    for (name, path) in [("atlas", ATLAS), ("grip", "assets/m/textures/item/grip.png")] {
        folder.call("manage_texture", json!({"action": "create", "path": path, "name": name})).await;
        folder.edit(json!({"op": "cube", "name": name, "from": [4, 10, 6], "to": [12, 14, 10], "texture": format!("{name}.png")})).await;
    }
    folder.call("export_assets", json!({"kind": "item"})).await;
    let textures = folder.json("assets/m/models/item/hammer.json")["textures"].take();
    let ids: Vec<_> = textures.as_object().unwrap().values().map(|id| id.as_str().unwrap()).collect();
    assert!(ids.len() >= 3 && ids.iter().all(|id| id.starts_with("m:block/")), "{ids:?}");
    assert!(ids.iter().all(|id| folder.has(&format!("assets/m/textures/{}.png", &id[2..]))));
}
