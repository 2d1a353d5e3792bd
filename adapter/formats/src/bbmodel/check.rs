//! Refuses a project that is past the limits or that Blockbench would open with a loss. Its codec takes anything.

use std::collections::HashSet;

use bbmcp_protocol::limits::{MAX_CLIPS, MAX_KEYFRAMES, MAX_TEXTURES};
use serde_json::Value;

use crate::{
    bounds,
    fields::{self, Fault, Parsed},
};

/// Takes a project of any version.
pub fn check(project: &Value) -> Result<(), Fault> {
    let mut outline = Outline::default();
    fields::entries(project, |key, value| match key {
        "outliner" => outline.check(value, 1),
        _ => bounds::kept(value).map(drop),
    })?;
    let count = |key: &str| parts(&project[key]).count();
    bounds::elements(count("elements") + count("cubes") + count("groups").max(outline.groups))?;
    bounds::at_most(MAX_TEXTURES, count("textures"), "textures")?;
    bounds::at_most(MAX_CLIPS, count("animations"), "animations")?;
    let animators =
        parts(&project["animations"]).flat_map(|clip| parts(&clip["animators"]).chain(parts(&clip["bones"])));
    let keyframes = animators.flat_map(|animator| parts(animator.get("keyframes").unwrap_or(animator)));
    bounds::at_most(MAX_KEYFRAMES, keyframes.filter(|keyframe| keyframe.is_object()).count(), "keyframes")
}

/// The items of a list or the values of a map.
fn parts(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|map| map.values()))
}

/// The groups that the outline has listed so far.
#[derive(Default)]
struct Outline<'a> {
    groups: usize,
    uuids: HashSet<&'a str>,
}

impl<'a> Outline<'a> {
    fn check(&mut self, entries: &'a Value, depth: u32) -> Parsed<()> {
        match entries {
            Value::Array(_) => fields::items(entries, |entry| self.check_entry(entry, depth)).map(drop),
            _ => bounds::kept(entries).map(drop),
        }
    }

    fn check_entry(&mut self, entry: &'a Value, depth: u32) -> Parsed<()> {
        // Blockbench would drop what the first listing holds.
        if entry.as_str().or(entry["uuid"].as_str()).is_some_and(|uuid| self.uuids.contains(uuid)) {
            return Err(Fault::new("This group is listed twice, or inside itself. Remove one entry."));
        }
        if !entry.is_object() {
            return bounds::kept(entry).map(drop);
        }
        self.groups += 1;
        self.uuids.extend(entry["uuid"].as_str());
        bounds::group_depth(depth)?;
        let check_member = |key, value| match key {
            "children" => self.check(value, depth + 1),
            _ => bounds::kept(value).map(drop),
        };
        fields::entries(entry, check_member).map(drop)
    }
}
