//! Each clip goes to the file that it came from.

use super::*;

const COMMON: &str = "assets/m/animations/entity/common.animation.json";

async fn with_common_clips() -> Mod {
    let mut folder = Mod::with_open_newt().await;
    folder.put(COMMON, &clips(&["sit", "sleep", "walk"]));
    folder.set_angle(COMMON, "walk", 99);
    folder.call("import_geckolib_animations", json!({"path": COMMON, "names": ["sit", "sleep"]})).await;
    folder
}

fn names(file: Value) -> Vec<String> {
    file["animations"].as_object().unwrap().keys().cloned().collect()
}

#[tokio::test]
async fn an_imported_clip_is_edited_in_its_own_file_and_a_new_one_goes_to_the_models() {
    let mut folder = with_common_clips().await;
    folder.pose("sit", 45).await;
    folder.pose("wave", 5).await;
    folder.call("delete_geckolib_animation", json!({"name": "sleep"})).await;
    folder.restart("newt").await;
    folder.export().await;
    assert_eq!(folder.angle(COMMON, "sit"), 45);
    assert_eq!(names(folder.json(CLIPS)), ["idle", "walk", "wave"]);
    assert_eq!(names(folder.json(COMMON)), ["sit", "sleep", "walk"]);
}

#[tokio::test]
async fn a_clip_that_replaces_another_is_an_edit_of_that_ones_file() {
    let mut folder = with_common_clips().await;
    let common = folder.bytes(COMMON);
    folder
        .call("import_geckolib_animations", json!({"path": COMMON, "names": ["walk"], "replace": true}))
        .await;
    folder.export().await;
    assert_eq!((folder.angle(CLIPS, "walk"), folder.bytes(COMMON)), (json!(99), common));
}

#[tokio::test]
async fn a_copy_of_the_model_takes_every_clip_and_leaves_the_other_files() {
    let mut folder = with_common_clips().await;
    let before = folder.commit([CLIPS, COMMON]);
    folder.pose("sit", 45).await;
    folder.call("export_assets", json!({"name": "toad"})).await;
    assert_eq!(
        names(folder.json("assets/m/animations/entity/toad.animation.json")),
        ["idle", "walk", "sit", "sleep"]
    );
    assert_eq!(folder.commit([CLIPS, COMMON]), before);
}
