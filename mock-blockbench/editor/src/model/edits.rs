//! Carrying out the wire's edits.

use std::sync::Arc;

use bbmcp_formats::java::DISPLAY_SLOTS;
use bbmcp_protocol::limits::{MAX_ELEMENTS, MAX_GROUP_DEPTH};
use bbmcp_protocol::{Clip, Cube, Edit, Error, ErrorCode, Group, Settings, Texture, TextureImage, Uuid};
use bbmcp_scene::derive_box_uv;
use serde_json::json;

use super::{Body, Change, DEFAULT_VISIBLE_BOX, Element, Image, Kept, Model, StoredClip, StoredTexture};

/// Gives the absolute path of a file in the scope, and its image if it holds one.
pub type ReadImage<'a> = &'a dyn Fn(&str) -> Result<(String, Option<Image>), Error>;

struct Editing<'a> {
    model: &'a mut Model,
    read_image: ReadImage<'a>,
    undo: Vec<Change>,
}

impl Model {
    /// Makes all of the edits or none, and answers what reverts them.
    pub fn apply(&mut self, edits: Vec<Edit>, read_image: ReadImage) -> Result<Vec<Change>, Error> {
        let mut editing = Editing { model: self, read_image, undo: Vec::new() };
        let outcome = edits.into_iter().try_for_each(|edit| editing.edit(edit));
        let undo = editing.undo;
        match outcome {
            Ok(()) => Ok(undo),
            Err(error) => {
                self.revert(undo);
                Err(error)
            }
        }
    }
}

fn unknown(kind: &str, uuid: &str) -> Error {
    Error::new(ErrorCode::NotFound, format!("No {kind} has the UUID {uuid}.")).with(json!({"uuid": uuid}))
}

impl Editing<'_> {
    fn make(&mut self, change: Change) {
        self.undo.push(self.model.make(change));
    }

    fn edit(&mut self, edit: Edit) -> Result<(), Error> {
        match edit {
            Edit::PutCube(cube) => self.put_cube(cube),
            Edit::PutGroup(group) => self.put_group(group),
            Edit::PutLocator(locator) => self.put(Body::Locator(locator)),
            Edit::Move { uuid, parent, before } => self.relocate(uuid, parent, before),
            Edit::Remove(uuid) => self.remove(&uuid),
            Edit::PutTexture { texture, image } => self.put_texture(texture, image),
            Edit::RemoveTexture(uuid) => self.remove_texture(&uuid),
            Edit::PutClip(clip) => self.put_clip(*clip),
            Edit::RemoveClip(uuid) => self.remove_clip(&uuid),
            Edit::PutSettings(settings) => self.put_settings(settings),
        }
    }

    fn element(&self, uuid: &str) -> Result<&Element, Error> {
        self.model.outliner.get(uuid).ok_or_else(|| unknown("element", uuid))
    }

    fn put_cube(&mut self, mut cube: Box<Cube>) -> Result<(), Error> {
        for face in &mut cube.faces {
            face.texture.take_if(|_| face.disabled);
            if let Some(uuid) = face.texture.as_ref().filter(|uuid| self.model.texture(uuid).is_none()) {
                return Err(unknown("texture", uuid));
            }
        }
        derive_box_uv(&mut cube);
        self.put(Body::Cube(cube))
    }

    fn put_group(&mut self, group: Group) -> Result<(), Error> {
        self.put(Body::Group(group.clone()))?;
        self.revise_clips(|model, stored| model.adopted(stored, &group));
        Ok(())
    }

    fn put(&mut self, body: Body) -> Result<(), Error> {
        let mut element = Element { body, kept: Kept::new() };
        let (uuid, parent) = (element.uuid().clone(), element.parent().map(str::to_owned));
        let Some(former) = self.model.outliner.get(&uuid) else {
            if self.model.outliner.len() >= MAX_ELEMENTS as usize {
                return Err(super::too_many_elements());
            }
            self.check_parent(&element, parent.as_deref())?;
            self.make(Change::Insert { element, before: None });
            return Ok(());
        };
        if std::mem::discriminant(&former.body) != std::mem::discriminant(&element.body) {
            return Err(Error::new(ErrorCode::InvalidParams, format!("{uuid} is another kind of element.")));
        }
        element.kept = former.kept.clone();
        if former.parent() != parent.as_deref() {
            self.relocate(uuid, parent, None)?;
        }
        self.make(Change::Replace(element));
        Ok(())
    }

    fn check_parent(&self, element: &Element, parent: Option<&str>) -> Result<(), Error> {
        let Some(parent) = parent else { return Ok(()) };
        let outliner = &self.model.outliner;
        outliner.get(parent).and_then(Element::group).ok_or_else(|| unknown("group", parent))?;
        if outliner.lineage(Some(parent)).any(|ancestor| ancestor.uuid() == element.uuid()) {
            return Err(Error::new(ErrorCode::InvalidParams, "A group cannot be moved into itself."));
        }
        if outliner.lineage(Some(parent)).count() + self.height(element) > MAX_GROUP_DEPTH as usize {
            return Err(super::too_deep());
        }
        Ok(())
    }

    /// How many levels of groups an element brings along.
    fn height(&self, element: &Element) -> usize {
        let Some(group) = element.group() else { return 0 };
        let outliner = &self.model.outliner;
        let children =
            outliner.get(&group.uuid).into_iter().flat_map(|_| outliner.children(Some(&group.uuid)));
        1 + children.map(|child| self.height(child)).max().unwrap_or(0)
    }

    fn relocate(&mut self, uuid: Uuid, parent: Option<Uuid>, before: Option<Uuid>) -> Result<(), Error> {
        self.check_parent(self.element(&uuid)?, parent.as_deref())?;
        let is_sibling = |before: &Uuid| {
            *before != uuid
                && self.model.outliner.get(before).is_some_and(|next| next.parent() == parent.as_deref())
        };
        let before = before.filter(is_sibling);
        self.make(Change::Move { uuid, parent, before });
        Ok(())
    }

    fn remove(&mut self, uuid: &str) -> Result<(), Error> {
        let doomed = std::iter::once(self.element(uuid)?).chain(self.model.outliner.descendants(Some(uuid)));
        let doomed: Vec<_> =
            doomed.map(|element| (element.uuid().clone(), element.group().cloned())).collect();
        for (uuid, group) in doomed.into_iter().rev() {
            if let Some(group) = group {
                self.revise_clips(|_, stored| Model::released(stored, &group));
            }
            self.make(Change::Remove(uuid));
        }
        Ok(())
    }

    fn put_texture(&mut self, texture: Texture, image: Option<TextureImage>) -> Result<(), Error> {
        let mut textures = self.model.textures.clone();
        if texture.shown {
            textures.iter_mut().for_each(|other| other.texture.shown = false);
        }
        let index =
            textures.iter().position(|stored| stored.texture.uuid == texture.uuid).unwrap_or_else(|| {
                textures.push(StoredTexture::new(texture.clone(), self.model.settings.resolution));
                textures.len() - 1
            });
        let stored = &mut textures[index];
        let Texture { path, size, error, .. } = stored.texture.clone();
        stored.texture = Texture { path, size, error, ..texture };
        match image {
            Some(TextureImage::Png(png)) => stored.paint(Image::from_base64(png)),
            Some(TextureImage::File(path)) => {
                let (path, image) = (self.read_image)(&path)?;
                stored.link(path, image);
            }
            None => {}
        }
        self.make(Change::Textures(textures));
        Ok(())
    }

    fn remove_texture(&mut self, uuid: &str) -> Result<(), Error> {
        self.model.texture(uuid).ok_or_else(|| unknown("texture", uuid))?;
        let others = self.model.textures.iter().filter(|stored| stored.texture.uuid != uuid);
        self.make(Change::Textures(others.cloned().collect()));
        Ok(())
    }

    fn put_clip(&mut self, clip: Clip) -> Result<(), Error> {
        if !self.model.format.animated {
            return Err(Error::new(ErrorCode::FormatUnsupported, "This project's format has no animations."));
        }
        let mut clips = self.model.clips.clone();
        match clips.iter_mut().find(|stored| stored.clip.head.uuid == clip.head.uuid) {
            Some(stored) => *stored = self.model.bind(clip, Some(stored)).into(),
            None => clips.push(self.model.bind(clip, None).into()),
        }
        self.make(Change::Clips(clips));
        Ok(())
    }

    fn remove_clip(&mut self, uuid: &str) -> Result<(), Error> {
        let mut clips = self.model.clips.clone();
        let index = clips.iter().position(|stored| stored.clip.head.uuid == uuid);
        clips.remove(index.ok_or_else(|| unknown("animation", uuid))?);
        self.make(Change::Clips(clips));
        Ok(())
    }

    fn revise_clips(&mut self, revise: impl Fn(&Model, &StoredClip) -> Option<StoredClip>) {
        let former = &self.model.clips;
        let clips: Vec<_> = former
            .iter()
            .map(|stored| revise(self.model, stored).map_or_else(|| stored.clone(), Arc::new))
            .collect();
        if !clips.iter().zip(former).all(|(new, old)| Arc::ptr_eq(new, old)) {
            self.make(Change::Clips(clips));
        }
    }

    fn put_settings(&mut self, mut settings: Box<Settings>) -> Result<(), Error> {
        settings.display.sort_by_cached_key(|slot, _| DISPLAY_SLOTS.iter().position(|known| known == slot));
        settings.visible_box.take_if(|least| *least == DEFAULT_VISIBLE_BOX);
        self.make(Change::Settings(settings));
        Ok(())
    }
}
