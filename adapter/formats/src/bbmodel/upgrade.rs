//! Brings an older `.bbmodel` up to format 5.0.
//!
//! Blockbench would do this itself, but it garbles Molang comparisons and leaves the oldest keyframes with
//! their old signs, so that they play mirrored.

use bbmcp_molang::negate;
use bbmcp_protocol::Format;
use serde_json::{Map, Value, json};

const AXES: [&str; 3] = ["x", "y", "z"];

/// Leaves alone whatever is already current, or is not shaped like a project.
pub fn upgrade(project: &mut Value) {
    let Some(project) = project.as_object_mut() else { return };
    let Some(Value::Object(meta)) = project.get_mut("meta") else { return };
    let version = meta.get("format_version").or(meta.get("format")).and_then(Value::as_str).unwrap_or("0");
    let mut parts = version.split('.').map(|part| part.parse().unwrap_or(0));
    let version: (u32, u32) = (parts.next().unwrap_or(0), parts.next().unwrap_or(0));
    let box_uv = meta.get("box_uv") == Some(&Value::Bool(true));
    let format = match meta.get("model_format").and_then(Value::as_str) {
        Some("animated_entity_model") => Format::GeckoLib.id(),
        Some(format) => format,
        None if meta.get("bone_rig") == Some(&Value::Bool(true)) => "bedrock_old",
        None => Format::Java.id(),
    };
    meta.insert("model_format".into(), format.into());
    if version >= (5, 0) {
        return;
    }
    meta.insert("format_version".into(), "5.0".into());

    for (old, new) in
        [("cubes", "elements"), ("geometry_name", "model_identifier"), ("geo_name", "model_identifier")]
    {
        rename(project, old, new);
    }
    if project.get("geckoSettings").is_some_and(|settings| settings["objectType"] == "OBJ_TYPE_ARMOR") {
        project.entry("geckolib_model_type").or_insert("Armor".into());
    }
    if let Some(Value::Object(backgrounds)) = project.shift_remove("backgrounds") {
        let images = project.entry("reference_images").or_insert(json!([]));
        images
            .as_array_mut()
            .into_iter()
            .for_each(|images| images.extend(backgrounds.values().map(reference_image)));
    }
    if version < (3, 2) {
        objects(project.get_mut("outliner")).for_each(reverse_roll);
    }
    if version < (4, 5) && box_uv {
        // One switch stood for both.
        for cube in objects(project.get_mut("elements")) {
            if cube.get("shade") == Some(&Value::Bool(false)) {
                cube.insert("mirror_uv".into(), true.into());
            }
        }
    }
    if version < (4, 10) {
        // Paths started at the project file, not at its folder.
        for texture in objects(project.get_mut("textures")) {
            if let Some(Value::String(path)) = texture.get_mut("relative_path")
                && let Some(rest) = path.strip_prefix("../").or(path.strip_prefix("..\\"))
            {
                *path = rest.to_owned();
            }
        }
    }
    objects(project.get_mut("animations")).for_each(upgrade_clip);
}

fn objects(list: Option<&mut Value>) -> impl Iterator<Item = &mut Map<String, Value>> {
    list.and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}

fn rename(object: &mut Map<String, Value>, old: &str, new: &str) {
    if let Some(value) = object.shift_remove(old) {
        object.entry(new).or_insert(value);
    }
}

fn flip(value: Option<&mut Value>) {
    match value {
        Some(Value::String(molang)) if !molang.trim().is_empty() => *molang = negate(molang),
        Some(value) => *value = value.as_f64().map_or_else(|| value.take(), |number| json!(0.0 - number)),
        None => {}
    }
}

/// Each viewport once had one background. Its `size` was twice a reference image's.
fn reference_image(background: &Value) -> Value {
    let [x, y, size] = ["x", "y", "size"].map(|key| background[key].as_f64().unwrap_or_default());
    json!({
        "name": "Reference", "source": background["image"], "layer": "background",
        "is_blueprint": background["lock"] == true, "position": [x, y + size / 2.0], "size": [size / 2.0, size / 2.0],
    })
}

fn reverse_roll(group: &mut Map<String, Value>) {
    flip(group.get_mut("rotation").and_then(|rotation| rotation.get_mut(2)));
    objects(group.get_mut("children")).for_each(reverse_roll);
}

fn upgrade_clip(clip: &mut Map<String, Value>) {
    if let Some(&Value::Bool(loops)) = clip.get("loop") {
        clip.insert("loop".into(), if loops { "loop" } else { "once" }.into());
    }
    rename(clip, "bones", "animators");
    for (key, animator) in clip.get_mut("animators").and_then(Value::as_object_mut).into_iter().flatten() {
        if animator.is_array() {
            *animator = json!({"name": key, "keyframes": animator.take()});
        }
        objects(animator.get_mut("keyframes")).for_each(upgrade_keyframe);
    }
}

/// Keyframes had the signs of an exported file, and at first held their one value themselves.
fn upgrade_keyframe(keyframe: &mut Map<String, Value>) {
    let mirrored = match keyframe.get("channel").and_then(Value::as_str) {
        Some("rotation") => 2,
        Some("position") => 1,
        _ => return,
    };
    if !keyframe.contains_key("data_points") {
        let point: Map<_, _> = AXES.iter().filter_map(|axis| keyframe.shift_remove_entry(*axis)).collect();
        keyframe.insert("data_points".into(), json!([point]));
    }
    for (index, axis) in AXES.into_iter().enumerate().take(mirrored) {
        objects(keyframe.get_mut("data_points")).for_each(|point| flip(point.get_mut(axis)));
        for handle in ["bezier_left_value", "bezier_right_value"] {
            flip(keyframe.get_mut(handle).and_then(|values| values.get_mut(index)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn upgraded(mut project: Value) -> Value {
        upgrade(&mut project);
        project
    }

    #[test]
    fn the_oldest_keyframes_get_data_points_and_the_new_signs() {
        let project = upgraded(json!({
            "meta": {"format_version": "3.2", "model_format": "animated_entity_model"},
            "geo_name": "bat",
            "animations": [{"loop": true, "animators": {"wing": [
                {"channel": "rotation", "x": "10", "y": 20, "z": "30"},
                {"channel": "position", "data_points": [{"x": "q.a == 1", "y": "2"}]},
            ]}}],
        }));
        let expected = json!({
            "meta": {"format_version": "5.0", "model_format": "geckolib_model"},
            "model_identifier": "bat",
            "animations": [{"loop": "loop", "animators": {"wing": {"name": "wing", "keyframes": [
                {"channel": "rotation", "data_points": [{"x": "-10", "y": -20.0, "z": "30"}]},
                {"channel": "position", "data_points": [{"x": negate("q.a == 1"), "y": "2"}]},
            ]}}}],
        });
        assert_eq!(project, expected);
        assert_eq!(upgraded(project), expected);
    }

    #[test]
    fn backgrounds_become_reference_images() {
        let background = json!({"image": "data:,", "x": 1, "y": 2, "size": 8, "lock": true});
        let project =
            upgraded(json!({"meta": {"format_version": "4.5"}, "backgrounds": {"front": background}}));
        assert_eq!(project["reference_images"][0]["source"], "data:,");
        assert_eq!(project["reference_images"][0]["position"], json!([1.0, 6.0]));
    }

    #[test]
    fn cubes_groups_and_paths_follow_their_versions() {
        let project = |version| {
            upgraded(json!({
                "meta": {"format_version": version, "box_uv": true},
                "cubes": [{"shade": false}],
                "outliner": [{"children": ["cube", {"rotation": [1, 2, 3]}]}],
                "textures": [{"relative_path": "../skin.png"}],
            }))
        };
        let (old, recent) = (project("3.0"), project("4.10"));
        assert_eq!(old["elements"][0]["mirror_uv"], true);
        assert_eq!(old["outliner"][0]["children"][1]["rotation"][2], -3.0);
        assert_eq!(old["textures"][0]["relative_path"], "skin.png");
        assert_eq!(recent["elements"], json!([{"shade": false}]));
        assert_eq!(recent["outliner"][0]["children"][1]["rotation"][2], 3);
        assert_eq!(recent["textures"][0]["relative_path"], "../skin.png");
    }
}
