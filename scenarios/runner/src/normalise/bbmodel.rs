//! The part of a `.bbmodel` that is the model, as opposed to how the editor happened to hold it.

use std::collections::HashMap;

use serde_json::Value;

use super::{
    names::{BASE64, find_uuid},
    texts, walk_mut,
};

/// What is selected or unfolded.
const VIEW_STATE: [&str; 5] = ["selected", "primary_selected", "isOpen", "editor_state", "multi_selected"];

pub(crate) fn is_project(text: &str) -> bool {
    text.contains("\"model_format\"")
}

/// Replaces every text that is a `.bbmodel` by its canonical form.
pub fn parse_projects(value: &mut Value) {
    walk_mut(value, &mut |part| {
        let Some(text) = part.as_str().filter(|text| is_project(text)) else { return };
        let project = serde_json::from_str::<Value>(text.strip_prefix(BASE64).unwrap_or(text));
        if let Some(project) = project.ok().filter(|project| project["meta"].is_object()) {
            *part = canonical_project(project);
        }
    });
}

/// Drops view state and keyframe ids, and puts everything whose order means nothing into one order.
pub fn canonical_project(mut project: Value) -> Value {
    let outline = project.get("outliner").map(texts).unwrap_or_default();
    let places: HashMap<String, usize> = outline.into_iter().map(str::to_owned).zip(0..).collect();
    let place = |uuid: Option<&str>| uuid.and_then(|uuid| places.get(uuid)).copied().unwrap_or(usize::MAX);
    for list in ["elements", "groups"] {
        if let Some(Value::Array(items)) = project.get_mut(list) {
            items.sort_by_key(|item| place(item["uuid"].as_str()));
        }
    }
    // Whether a clip awaits export: Blockbench does not set the mark back on undo.
    let clips = project.get_mut("animations").and_then(Value::as_array_mut).into_iter().flatten();
    clips.filter_map(Value::as_object_mut).for_each(|clip| drop(clip.shift_remove("saved")));
    // GeckoLib writes this default only while its display tab is on offer.
    if let Some(root) =
        project.as_object_mut().filter(|root| root.get("front_gui_light") == Some(&false.into()))
    {
        root.shift_remove("front_gui_light");
    }
    walk_mut(&mut project, &mut |part| {
        let Value::Object(members) = part else { return };
        members.retain(|key, _| !VIEW_STATE.contains(&key.as_str()));
        if let Some(Value::Array(keyframes)) = members.get_mut("keyframes") {
            keyframes
                .iter_mut()
                .filter_map(Value::as_object_mut)
                .for_each(|key| drop(key.shift_remove("uuid")));
            let time = |key: &Value| key["time"].as_f64().unwrap_or_default();
            keyframes.sort_by(|a, b| {
                a["channel"].as_str().cmp(&b["channel"].as_str()).then(time(a).total_cmp(&time(b)))
            });
        }
        if let Some(Value::Object(animators)) = members.get_mut("animators") {
            // Blockbench adds an empty one for each bone as soon as a clip is shown.
            animators
                .retain(|_, animator| animator["keyframes"].as_array().is_some_and(|keys| !keys.is_empty()));
            // The animator of a bone that the model lacks gets a new id with every change of its clip.
            for (key, animator) in std::mem::take(animators) {
                let mut key = match key == "effects" || places.contains_key(&key) {
                    true => key,
                    false => format!("without group: {}", animator["name"]),
                };
                while animators.contains_key(&key) {
                    key.push('+');
                }
                animators.insert(key, animator);
            }
        }
        // Ids differ between runs, so what they key is sorted by name.
        let mut sorted: Vec<_> = std::mem::take(members).into_iter().collect();
        sorted.sort_by_cached_key(|(key, member)| {
            match find_uuid(key).is_some() || key.starts_with("[UUID-") {
                true => (true, member["name"].to_string()),
                false => (false, key.clone()),
            }
        });
        members.extend(sorted);
    });
    project
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn storage_order_and_view_state_do_not_count_but_the_outliner_does() {
        let project = |elements: [&str; 2], outliner: [&str; 2], open: bool| {
            let elements = elements.map(|uuid| json!({"uuid": uuid, "isOpen": open}));
            canonical_project(json!({"elements": elements, "outliner": outliner}))
        };
        assert_eq!(project(["a", "b"], ["a", "b"], true), project(["b", "a"], ["a", "b"], false));
        assert_ne!(project(["a", "b"], ["a", "b"], true), project(["a", "b"], ["b", "a"], true));
    }
}
