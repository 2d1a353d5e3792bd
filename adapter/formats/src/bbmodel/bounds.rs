//! Holds a project to the limits, as Blockbench's codec would take anything and freeze on it.

use bbmcp_protocol::limits::{MAX_CLIPS, MAX_KEYFRAMES, MAX_TEXTURES};
use serde_json::Value;

use crate::{
    fields::{self, Fault, Parsed, at_most},
    imported::check_element_count,
};

/// Takes a project of any version.
pub fn check_bounds(project: &Value) -> Result<(), Fault> {
    let mut outlined_groups = 0;
    fields::entries(project, |key, value| match key {
        "outliner" => check_outline(value, &mut Vec::new(), &mut outlined_groups),
        _ => fields::kept(value).map(drop),
    })?;
    let count = |key: &str| parts(&project[key]).count();
    check_element_count(count("elements") + count("cubes") + count("groups").max(outlined_groups))?;
    at_most(MAX_TEXTURES, count("textures"), "textures")?;
    at_most(MAX_CLIPS, count("animations"), "animations")?;
    let animators =
        parts(&project["animations"]).flat_map(|clip| parts(&clip["animators"]).chain(parts(&clip["bones"])));
    let keyframes = animators.flat_map(|animator| parts(animator.get("keyframes").unwrap_or(animator)));
    at_most(MAX_KEYFRAMES, keyframes.filter(|keyframe| keyframe.is_object()).count(), "keyframes")
}

/// The items of a list or the values of a map.
fn parts(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|map| map.values()))
}

/// `above` has the UUIDs of the groups around these entries.
fn check_outline<'a>(entries: &'a Value, above: &mut Vec<Option<&'a str>>, groups: &mut usize) -> Parsed<()> {
    if !entries.is_array() {
        return fields::kept(entries).map(drop);
    }
    let check_entry = |entry: &'a Value| {
        let uuid = entry.as_str().or(entry["uuid"].as_str());
        if uuid.is_some() && above.contains(&uuid) {
            return Err(Fault::new("This group is listed inside itself. Remove the entry."));
        }
        if !entry.is_object() {
            return fields::kept(entry).map(drop);
        }
        *groups += 1;
        above.push(uuid);
        fields::group_depth(above.len() as u32)?;
        fields::entries(entry, |key, value| match key {
            "children" => check_outline(value, above, groups),
            _ => fields::kept(value).map(drop),
        })?;
        above.pop();
        Ok(())
    };
    fields::items(entries, check_entry).map(drop)
}
