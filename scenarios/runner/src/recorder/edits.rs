//! The edits that turn one state of a project into another.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use bbmcp_protocol::{Binary, Edit, Node, NodeKind, Snapshot, TextureImage, Uuid};
use serde_json::json;

use crate::normalise::map_texts;

/// All of a project that the wire shows.
#[derive(Clone, Default)]
pub struct Model {
    pub snapshot: Snapshot,
    /// One for each texture.
    pub pixels: Vec<Option<Binary>>,
}

impl Model {
    /// Equal for equal content, whatever the tab's name, revision and unsaved mark.
    pub fn fingerprint(&self) -> String {
        let Snapshot { settings, outline, cubes, groups, locators, textures, clips, .. } = &self.snapshot;
        crate::sha256(
            json!([settings, outline, cubes, groups, locators, textures, clips, self.pixels]).to_string(),
        )
    }

    /// What a person would have to do to get `new`. Things that exist already are named by their place, as
    /// `${project.…}` references: a replay has other ids for them, and no result may have shown those.
    pub fn edits_to(&self, new: &Self) -> Result<Vec<Edit>> {
        let mut edits = json!(between(self, new));
        let places = self.places();
        map_texts(&mut edits, &mut |text| {
            places.get(text.as_str()).into_iter().for_each(|place| *text = place.clone())
        });
        Ok(serde_json::from_value(edits)?)
    }

    fn places(&self) -> HashMap<Uuid, String> {
        let Snapshot { outline, textures, clips, .. } = &self.snapshot;
        let nodes = |groups| {
            outline.iter().filter(move |node| (node.kind == NodeKind::Group) == groups).map(|node| &node.uuid)
        };
        let lists: [(&str, Vec<&Uuid>); 4] = [
            ("elements", nodes(false).collect()),
            ("groups", nodes(true).collect()),
            ("textures", textures.iter().map(|texture| &texture.uuid).collect()),
            ("animations", clips.iter().map(|clip| &clip.head.uuid).collect()),
        ];
        let places = lists.into_iter().flat_map(|(list, uuids)| {
            uuids
                .into_iter()
                .enumerate()
                .map(move |(at, uuid)| (uuid.clone(), format!("${{project.{list}.{at}.uuid}}")))
        });
        places.collect()
    }
}

fn between(old: &Model, new: &Model) -> Vec<Edit> {
    let (before, after) = (&old.snapshot, &new.snapshot);
    let mut edits = Vec::new();
    if before.settings != after.settings {
        edits.push(after.settings.clone().into());
    }
    for (texture, png) in after.textures.iter().zip(&new.pixels) {
        let earlier = before.textures.iter().zip(&old.pixels).find(|(other, _)| other.uuid == texture.uuid);
        if earlier != Some((texture, png)) {
            let image =
                png.clone().filter(|_| earlier.is_none_or(|(_, old)| old != png)).map(TextureImage::Png);
            edits.push(Edit::PutTexture {
                texture: bbmcp_protocol::Texture { path: None, ..texture.clone() },
                image,
            });
        }
    }
    // In outline order, so that parents come first and newcomers arrive in their order.
    let (old_elements, mut new_elements) = (elements(before), elements(after));
    let puts = after.outline.iter().filter_map(|node| {
        new_elements.remove(&node.uuid).filter(|put| old_elements.get(&node.uuid) != Some(put))
    });
    edits.extend(puts);
    edits.extend(reorderings(&before.outline, &after.outline));
    let kept: HashSet<_> = after.outline.iter().map(|node| &node.uuid).collect();
    let goes_alone =
        |node: &&Node| !kept.contains(&node.uuid) && node.parent.iter().all(|parent| kept.contains(parent));
    edits.extend(before.outline.iter().filter(goes_alone).map(|node| Edit::Remove(node.uuid.clone())));
    let lost = before.textures.iter().filter(|old| after.textures.iter().all(|new| new.uuid != old.uuid));
    edits.extend(lost.map(|texture| Edit::RemoveTexture(texture.uuid.clone())));
    let lost = before.clips.iter().filter(|old| after.clips.iter().all(|new| new.head.uuid != old.head.uuid));
    edits.extend(lost.map(|clip| Edit::RemoveClip(clip.head.uuid.clone())));
    edits.extend(after.clips.iter().filter(|clip| !before.clips.contains(clip)).cloned().map(Edit::from));
    edits
}

fn elements(snapshot: &Snapshot) -> HashMap<&Uuid, Edit> {
    let cubes = snapshot.cubes.iter().map(|cube| (&cube.uuid, cube.clone().into()));
    let groups = snapshot.groups.iter().map(|group| (&group.uuid, group.clone().into()));
    let locators = snapshot.locators.iter().map(|locator| (&locator.uuid, locator.clone().into()));
    cubes.chain(groups).chain(locators).collect()
}

/// Puts leave newcomers at the end of their parent. Where that is not the order wanted, every child is moved.
fn reorderings(before: &[Node], after: &[Node]) -> Vec<Edit> {
    let old: HashMap<_, _> =
        before.iter().enumerate().map(|(at, node)| (&node.uuid, (at, &node.parent))).collect();
    // A new mesh cannot be put, so it cannot be moved either.
    let movable = || after.iter().filter(|node| node.kind != NodeKind::Other || old.contains_key(&node.uuid));
    let (mut latest, mut disordered) = (HashMap::new(), HashSet::new());
    for node in movable() {
        let stayed = old.get(&node.uuid).filter(|(_, parent)| **parent == node.parent);
        let place = stayed.map_or(usize::MAX, |(at, _)| *at);
        let out_of_order = latest.insert(&node.parent, place).is_some_and(|earlier| earlier > place);
        if out_of_order || stayed.is_none() && node.kind == NodeKind::Other {
            disordered.insert(&node.parent);
        }
    }
    let moved = movable().filter(|node| disordered.contains(&node.parent));
    moved
        .map(|node| Edit::Move { uuid: node.uuid.clone(), parent: node.parent.clone(), before: None })
        .collect()
}
