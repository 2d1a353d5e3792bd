//! A snapshot under change, and the wire edits that the changes come to.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::{Arc, atomic::AtomicUsize};

use bbmcp_protocol::{
    Cube, Edit, Error, ErrorCode, Features, Format, Group, NodeKind, Settings, Snapshot, Uuid, Vec3, limits,
};
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use crate::OldLayout;
use crate::outline::{Element, Id, Outline};
use crate::textures::Skin;

/// Takes operations on the part of a project that was read. After an error it is to be dropped.
pub struct Draft {
    pub(crate) outline: Outline,
    pub(crate) features: Features,
    pub(crate) format: Format,
    pub(crate) name: String,
    pub(crate) settings: Settings,
    pub(crate) skins: IndexMap<Uuid, Skin>,
    pub(crate) has_meshes: bool,
    /// Of the whole project, whatever was read.
    pub(crate) element_count: usize,
    pub(crate) cubes_made: usize,
    /// The argument that last reshaped each cube.
    pub(crate) blame: HashMap<Id, Arc<str>>,
    /// The textures that any face was seen to show.
    pub(crate) worn: HashSet<Uuid>,
    /// The size that a resized box's place on the texture was made for.
    pub(crate) outgrown: BTreeMap<Id, Vec3>,
    /// Set when a linked texture's faces move or it grows, which images on disk beside it do not follow.
    pub old_layout: Option<OldLayout>,
    /// How many elements patterns have been compared with.
    pub(crate) scanned: AtomicUsize,
    pub(crate) notes: Vec<String>,
    original_settings: Settings,
    removed_textures: Vec<Uuid>,
    mint: Box<dyn FnMut() -> Uuid + Send + Sync>,
    path: Arc<str>,
}

/// What a draft comes to.
#[derive(Debug)]
pub struct Outcome {
    pub edits: Vec<Edit>,
    /// The oldest game that loads a Java model's cubes, if that is newer than 1.9.
    pub requires_minecraft: Option<String>,
    /// What differs from what was asked, or happened besides.
    pub notes: Vec<String>,
}

impl Draft {
    pub fn new(snapshot: Snapshot, mint: impl FnMut() -> Uuid + Send + Sync + 'static) -> Self {
        let Snapshot { tab, features, counts, settings, .. } = snapshot;
        let element_count = (counts.cubes + counts.groups) as usize + snapshot.locators.len();
        let worn: HashSet<_> =
            snapshot.cubes.iter().flat_map(|cube| &cube.faces).flat_map(|face| &face.texture).collect();
        let worn = worn.into_iter().cloned().collect();
        let mut outline = Outline::default();
        let lines = snapshot.outline.into_iter().map(Element::Line);
        lines
            .chain(snapshot.groups.into_iter().map(Element::Group))
            .chain(snapshot.cubes.into_iter().map(|cube| Element::Cube(Box::new(cube))))
            .chain(snapshot.locators.into_iter().map(Element::Locator))
            .for_each(|element| outline.load(element));
        Self {
            outline,
            features,
            format: tab.format,
            name: tab.name,
            worn,
            outgrown: BTreeMap::new(),
            old_layout: None,
            original_settings: settings.clone(),
            settings,
            skins: snapshot.textures.into_iter().map(|it| (it.uuid.clone(), Skin::read(it))).collect(),
            has_meshes: snapshot.mesh_bounds.is_some(),
            element_count,
            cubes_made: counts.cubes as usize,
            blame: HashMap::default(),
            scanned: AtomicUsize::new(0),
            notes: Vec::new(),
            removed_textures: Vec::new(),
            mint: Box::new(mint),
            path: "".into(),
        }
    }

    /// Names the argument that the next operations come from, such as `cubes.2`, for their errors.
    pub fn at(&mut self, path: impl Display) -> &mut Self {
        self.path = path.to_string().into();
        self
    }

    pub(crate) fn path(&self) -> &Arc<str> {
        &self.path
    }

    pub(crate) fn field(&self, field: &str) -> String {
        format!("{}.{field}", self.path).trim_matches('.').to_owned()
    }

    pub(crate) fn invalid(&self, field: &str, message: impl Into<String>) -> Error {
        Error::invalid(&self.field(field), message)
    }

    /// `lack` continues "A … project has no".
    pub(crate) fn require(&self, feature: bool, field: &str, lack: &str) -> Result<(), Error> {
        if feature {
            return Ok(());
        }
        let message = format!("{}: A {} project has no {lack}.", self.field(field), self.format);
        Err(Error::new(ErrorCode::FormatUnsupported, message.trim_start_matches(": ")))
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub(crate) fn mint(&mut self) -> Uuid {
        (self.mint)()
    }

    pub(crate) fn version_changed(&self) -> bool {
        self.settings.minecraft_version != self.original_settings.minecraft_version
    }

    /// The middle of the floor that models stand on, which mirroring goes through.
    pub(crate) fn centre(&self) -> Vec3 {
        if self.features.centered_grid { [0.0; 3] } else { [8.0, 0.0, 8.0] }
    }

    pub fn uuid(&self, id: Id) -> &Uuid {
        self.outline.get(id).uuid()
    }

    pub fn name(&self, id: Id) -> &str {
        self.outline.get(id).name()
    }

    pub(crate) fn kind(&self, id: Id) -> NodeKind {
        self.outline.get(id).kind()
    }

    /// # Panics
    /// If `id` is not a cube that was read or added.
    pub fn cube(&self, id: Id) -> &Cube {
        self.as_cube(id).expect("the id is of a cube")
    }

    pub(crate) fn as_cube(&self, id: Id) -> Option<&Cube> {
        if let Element::Cube(cube) = self.outline.get(id) { Some(cube) } else { None }
    }

    pub(crate) fn original_cube(&self, id: Id) -> Option<&Cube> {
        if let Element::Cube(cube) = self.outline.original(id)? { Some(cube) } else { None }
    }

    pub(crate) fn as_group(&self, id: Id) -> Option<&Group> {
        if let Element::Group(group) = self.outline.get(id) { Some(group) } else { None }
    }

    /// Stand-ins too.
    pub(crate) fn cubes(&self) -> impl Iterator<Item = (Id, &Cube)> {
        self.outline.ids().filter_map(|id| Some((id, self.as_cube(id)?)))
    }

    pub(crate) fn cube_ids(&self) -> Vec<Id> {
        self.cubes().map(|(id, _)| id).collect()
    }

    /// Adds an element under a new UUID, at the end of `parent`.
    pub(crate) fn insert(&mut self, element: Element, name: String, parent: Option<Id>) -> Result<Id, Error> {
        if self.element_count >= limits::MAX_ELEMENTS as usize {
            let limit = limits::MAX_ELEMENTS;
            return Err(
                self.invalid("", format!("A project holds at most {limit} cubes, groups and locators."))
            );
        }
        self.check_name_length(&name)?;
        if element.kind() == NodeKind::Group {
            self.check_group_name(&name, None)?;
            self.check_depth(parent, 1)?;
        }
        self.element_count += 1;
        let (uuid, parent) = (self.mint(), parent.map(|parent| self.uuid(parent).clone()));
        let id = self.outline.add(element.with_identity(uuid, name, parent));
        self.blame.insert(id, self.path.clone());
        Ok(id)
    }

    /// Removes an element with all inside it, and returns how many that makes: 0 if it had gone already.
    pub fn remove(&mut self, id: Id) -> usize {
        let removed = self.outline.remove(id);
        self.element_count = self.element_count.saturating_sub(removed);
        removed
    }

    pub(crate) fn drop_texture(&mut self, uuid: &Uuid) {
        if self.skins.shift_remove(uuid).is_some_and(|skin| !skin.is_new()) {
            self.removed_textures.push(uuid.clone());
        }
    }

    /// Checks what changed against the game's rules, and gives the fewest edits that make the change.
    pub fn finish(mut self) -> Result<Outcome, Error> {
        let requires_minecraft = self.check_shapes()?;
        let mut edits = Vec::new();
        if self.settings != self.original_settings {
            edits.push(self.settings.into());
        }
        edits.extend(self.skins.into_values().filter_map(Skin::edit));
        edits.extend(self.outline.edits());
        edits.extend(self.removed_textures.into_iter().map(Edit::RemoveTexture));
        Ok(Outcome { edits, requires_minecraft, notes: self.notes })
    }
}
