//! Picking the parts of a model that a read asks for.

use std::collections::HashSet;

use bbmcp_protocol::{Counts, NodeKind, Pick, Read, Snapshot, Texture};

use super::{Element, Model, StoredTexture};

fn lists(pick: &Pick, keys: &[&String]) -> bool {
    match pick {
        Pick::None => false,
        Pick::All => true,
        Pick::These(listed) | Pick::Within(listed) => keys.iter().any(|key| listed.contains(key)),
    }
}

impl Model {
    /// All of a snapshot but its tab and revision.
    pub fn read(&self, read: &Read) -> Snapshot {
        let mut cubes = self.pick(&read.cubes);
        if read.cube_samples && self.format.is_java() && read.cubes != Pick::All {
            self.add_samples(&mut cubes);
        }
        let textures = self.textures.iter().filter(|StoredTexture { texture, .. }| {
            lists(&read.textures, &[&texture.uuid, &texture.name, &texture.id])
        });
        let clips = self
            .clips
            .iter()
            .filter(|stored| lists(&read.clips, &[&stored.clip.head.uuid, &stored.clip.head.name]));
        let shown = self.shown_texture().map(|stored| &stored.texture.uuid);
        Snapshot {
            features: self.format.features,
            counts: Counts {
                cubes: self.outliner.count(NodeKind::Cube),
                groups: self.outliner.count(NodeKind::Group),
                textures: self.textures.len() as u32,
            },
            settings: self.wire_settings(),
            outline: self.pick(&read.outline).into_iter().map(Element::node).collect(),
            cubes: cubes.into_iter().filter_map(Element::cube).cloned().collect(),
            groups: self.pick(&read.groups).into_iter().filter_map(Element::group).cloned().collect(),
            locators: self.pick(&read.locators).into_iter().filter_map(Element::locator).cloned().collect(),
            textures: textures
                .map(|stored| Texture {
                    shown: Some(&stored.texture.uuid) == shown,
                    ..stored.texture.clone()
                })
                .collect(),
            clip_heads: self.clips.iter().map(|stored| stored.clip.head.clone()).collect(),
            clips: clips.map(|stored| self.clip(stored)).collect(),
            ..Snapshot::default()
        }
    }

    /// Elements of any kind, in outliner order.
    fn pick(&self, pick: &Pick) -> Vec<&Element> {
        let outliner = &self.outliner;
        let listed = match pick {
            Pick::None => return Vec::new(),
            Pick::All => return outliner.all().collect(),
            Pick::These(listed) | Pick::Within(listed) => HashSet::<_>::from_iter(listed),
        };
        let mut picked: Vec<_> = listed
            .into_iter()
            .flat_map(|key| outliner.get(key).into_iter().chain(outliner.named(key)))
            .collect();
        if matches!(pick, Pick::Within(_)) {
            let inside: Vec<_> =
                picked.iter().flat_map(|group| outliner.descendants(Some(group.uuid()))).collect();
            picked.extend(inside);
        }
        outliner.sort(&mut picked);
        picked
    }

    fn add_samples<'a>(&'a self, cubes: &mut Vec<&'a Element>) {
        let picked: HashSet<_> = cubes.iter().map(|element| element.uuid()).collect();
        let samples = self
            .outliner
            .alike_cubes()
            .iter()
            .filter_map(|alike| alike.iter().find(|uuid| !picked.contains(uuid)));
        cubes.extend(samples.filter_map(|uuid| self.outliner.get(uuid)));
        self.outliner.sort(cubes);
    }
}
