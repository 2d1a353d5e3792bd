//! Which cube each item of an export is, so that a mod's own keys stay with their cube.

use std::collections::{HashMap, HashSet};

use bbmcp_protocol::{NodeKind, Snapshot, Uuid};
use serde_json::Value;

use super::{
    amend,
    tree::{Entry, Node},
};
use crate::{
    geometry::{CUBE_KEYS, FACE_KEYS},
    parse_json,
};

/// An export, and its cubes in the order of the text. A list of another length counts as unknown.
#[derive(Clone, Copy)]
pub struct Export<'a> {
    pub text: &'a str,
    pub cubes: &'a [Uuid],
}

impl<'a> From<&'a str> for Export<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, cubes: &[] }
    }
}

impl<'a> Export<'a> {
    pub fn knows_its_cubes(self) -> bool {
        Node::parse(self.text).is_some_and(|root| self.cubes_in(&root).is_some())
    }

    /// The cube that begins at each offset of the text.
    fn cubes_in(self, root: &Node) -> Option<HashMap<usize, &'a Uuid>> {
        let bones = items(root, "minecraft:geometry").flat_map(|geometry| items(geometry, "bones"));
        let cubes = items(root, "elements").chain(bones.flat_map(|bone| items(bone, "cubes")));
        let starts: Vec<_> = cubes.map(|cube| cube.start).collect();
        (starts.len() == self.cubes.len()).then(|| starts.into_iter().zip(self.cubes).collect())
    }
}

fn items<'a>(object: &'a Node<'a>, key: &str) -> impl Iterator<Item = &'a Node<'a>> {
    object.get(key).into_iter().flat_map(|array| &array.entries).map(|entry| &entry.value)
}

/// The cubes of the outline as an export lists them. Leaves out those of `project.cubes` that it omits.
pub fn cube_order(project: &Snapshot) -> Vec<Uuid> {
    let is_java = project.tab.format.has_java_elements();
    let omitted = project.cubes.iter().filter(|cube| {
        cube.unexported || cube.stand_in || (is_java && cube.faces.iter().all(|face| face.disabled))
    });
    let omitted: HashSet<_> = omitted.map(|cube| &cube.uuid).collect();
    let outline = project.outline.iter();
    let mut cubes: Vec<_> =
        outline.clone().filter(|node| node.kind == NodeKind::Cube && !omitted.contains(&node.uuid)).collect();
    if !is_java {
        let places: HashMap<_, _> = outline.enumerate().map(|(place, node)| (&node.uuid, place)).collect();
        cubes.sort_by_key(|cube| cube.parent.as_ref().and_then(|bone| places.get(bone)));
    }
    cubes.into_iter().map(|cube| cube.uuid.clone()).collect()
}

/// The cubes of both exports, by offset. Empty unless both are known.
#[derive(Default)]
pub(super) struct Identities<'a> {
    before: HashMap<usize, &'a Uuid>,
    now: HashMap<usize, &'a Uuid>,
}

impl<'a> Identities<'a> {
    pub fn of(before: (Export<'a>, &Node), now: (Export<'a>, &Node)) -> Self {
        let known = before.0.cubes_in(before.1).zip(now.0.cubes_in(now.1));
        known.map(|(before, now)| Self { before, now }).unwrap_or_default()
    }

    /// For each item of `before`, the same cube in `now`. None if the items are not known cubes.
    pub fn pair(&self, before: &[Entry], now: &[Entry]) -> Option<Vec<Option<usize>>> {
        let places = now.iter().zip(0..).map(|(item, place)| Some((self.now.get(&item.value.start)?, place)));
        let places: HashMap<_, usize> = places.collect::<Option<_>>()?;
        before.iter().map(|item| Some(places.get(self.before.get(&item.value.start)?).copied())).collect()
    }
}

/// Gives the cubes that are in another bone now the keys of their own that they had in `original`.
pub(super) fn carry_across_bones(written: String, original: &str, before: Export, now: Export) -> String {
    let Some((was, is)) = seats(before).and_then(|was| Some((was, seats(now)?))) else { return written };
    let was: HashMap<_, _> = before.cubes.iter().zip(was).collect();
    let moves = now.cubes.iter().zip(is).filter_map(|(uuid, is)| Some((was.get(uuid)?, is)));
    let moves: Vec<_> = moves.filter(|(was, is)| was.0 != is.0).collect();
    if moves.is_empty() {
        return written;
    }
    let original = parse_json(original.as_bytes()).unwrap_or_default();
    let old_bones = bone_pointers(&original);
    amend(written, |file| {
        let new_bones = bone_pointers(file);
        let pointer = |bones: &HashMap<String, String>, (bone, index): &(String, usize)| {
            Some(format!("{}/cubes/{index}", bones.get(bone)?))
        };
        for (was, is) in moves {
            let old = pointer(&old_bones, was).and_then(|pointer| original.pointer(&pointer));
            let new = pointer(&new_bones, &is).and_then(|pointer| file.pointer_mut(&pointer));
            let (Some(old), Some(new)) = (old, new) else { continue };
            copy_own_keys(old, new, &CUBE_KEYS);
            for (side, face) in new.get_mut("uv").and_then(Value::as_object_mut).into_iter().flatten() {
                copy_own_keys(&old["uv"][side], face, &FACE_KEYS);
            }
        }
    })
}

fn copy_own_keys(old: &Value, new: &mut Value, standard: &[&str]) {
    let (Some(old), Some(new)) = (old.as_object(), new.as_object_mut()) else { return };
    for (key, value) in old.iter().filter(|(key, _)| !standard.contains(&key.as_str())) {
        new.entry(key).or_insert_with(|| value.clone());
    }
}

/// Each cube's bone, and its index there. None unless the export's cubes are known.
fn seats(export: Export) -> Option<Vec<(String, usize)>> {
    export.cubes.first()?;
    let file = parse_json(export.text.as_bytes()).ok()?;
    let seats = file["minecraft:geometry"][0]["bones"].as_array()?.iter().flat_map(|bone| {
        let name = bone["name"].as_str().unwrap_or_default();
        (0..bone["cubes"].as_array().map_or(0, Vec::len)).map(move |index| (name.to_owned(), index))
    });
    Some(seats.collect::<Vec<_>>()).filter(|seats| seats.len() == export.cubes.len())
}

/// The JSON pointer to each bone, by name.
fn bone_pointers(file: &Value) -> HashMap<String, String> {
    let path = "/minecraft:geometry/0/bones";
    let bones = file.pointer(path).and_then(Value::as_array).into_iter().flatten().enumerate();
    bones
        .filter_map(|(index, bone)| Some((bone["name"].as_str()?.into(), format!("{path}/{index}"))))
        .collect()
}
