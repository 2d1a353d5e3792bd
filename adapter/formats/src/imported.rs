//! What reading a model file yields.

use bbmcp_protocol::{
    Counts, Cube, Edit, Group, Locator, Node, NodeKind, Snapshot, TextureImage, Uuid, limits::MAX_TEXTURES,
};
use indexmap::IndexSet;

use crate::{
    bounds,
    fields::{Object, Parsed},
};

/// Makes a new id on each call.
pub type Mint<'a> = &'a mut dyn FnMut() -> Uuid;

/// What a reader has to say about a file that it could read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    pub warnings: IndexSet<String>,
    /// Keys that the project cannot hold, as in `elements.*.forge_data`.
    pub dropped: IndexSet<String>,
}

impl Notes {
    pub(crate) fn warn(&mut self, warning: String) {
        self.warnings.insert(warning);
    }

    pub(crate) fn drop_unknown(&mut self, object: &Object, known: &[&str], prefix: &str) {
        let unknown = object.keys().filter(|key| !known.contains(&key.as_str()));
        self.dropped.extend(unknown.map(|key| format!("{prefix}{key}")));
    }
}

/// A model as an editor would report it, less its tab and the sizes of its textures.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Imported {
    pub project: Snapshot,
    pub notes: Notes,
}

impl Imported {
    pub(crate) fn add_cube(&mut self, cube: Cube) {
        let kind = if cube.stand_in { NodeKind::Other } else { NodeKind::Cube };
        self.list(&cube.uuid, &cube.name, kind, &cube.parent);
        self.project.cubes.push(cube);
    }

    pub(crate) fn add_group(&mut self, group: Group) {
        self.list(&group.uuid, &group.name, NodeKind::Group, &group.parent);
        self.project.groups.push(group);
    }

    pub(crate) fn add_locator(&mut self, locator: Locator) {
        self.list(&locator.uuid, &locator.name, NodeKind::Locator, &locator.parent);
        self.project.locators.push(locator);
    }

    fn list(&mut self, uuid: &str, name: &str, kind: NodeKind, parent: &Option<Uuid>) {
        self.project.outline.push(Node {
            uuid: uuid.into(),
            name: name.into(),
            kind,
            parent: parent.clone(),
        });
    }

    pub(crate) fn finish(mut self) -> Parsed<Self> {
        let Snapshot { outline, cubes, groups, textures, .. } = &self.project;
        bounds::elements(outline.len())?;
        bounds::at_most(MAX_TEXTURES, textures.len(), "textures")?;
        self.project.counts = Counts {
            cubes: cubes.iter().filter(|cube| !cube.stand_in).count() as u32,
            groups: groups.len() as u32,
            textures: textures.len() as u32,
        };
        Ok(self)
    }
}

/// The edits that build `project` in an empty tab. `images` go with its textures, in order.
pub fn edits_for(project: Snapshot, images: Vec<Option<TextureImage>>) -> Vec<Edit> {
    let mut edits = vec![Edit::from(project.settings)];
    let textures = project.textures.into_iter().zip(images);
    edits.extend(textures.map(|(texture, image)| Edit::PutTexture { texture, image }));
    let mut cubes = project.cubes.into_iter().map(Edit::from);
    let mut groups = project.groups.into_iter().map(Edit::from);
    let mut locators = project.locators.into_iter().map(Edit::from);
    edits.extend(project.outline.iter().filter_map(|node| match node.kind {
        NodeKind::Cube | NodeKind::Other => cubes.next(),
        NodeKind::Group => groups.next(),
        NodeKind::Locator => locators.next(),
    }));
    edits.extend(project.clips.into_iter().map(Edit::from));
    edits
}
