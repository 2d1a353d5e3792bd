use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Clip, Cube, Group, Locator, Settings, Texture, TextureImage, Uuid, is_default};

/// One change. A put stores its value as given: it creates the thing if the UUID is new, at the end of its
/// parent or list, and otherwise overwrites the fields that the wire has and keeps the rest. A put that
/// changes `parent` moves the element to the end of the new one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    PutCube(Box<Cube>),
    PutGroup(Group),
    PutLocator(Locator),
    /// Moves an element of any kind; to the end of `parent` unless `before` names a child of it.
    Move {
        uuid: Uuid,
        parent: Option<Uuid>,
        before: Option<Uuid>,
    },
    /// Removes an element of any kind, with all inside it. Clips keep their tracks.
    Remove(Uuid),
    /// Without `image` the pixels stay; a new texture then has none, and is in error.
    PutTexture {
        texture: Texture,
        #[serde(default, skip_serializing_if = "is_default")]
        image: Option<TextureImage>,
    },
    /// Faces must have been pointed elsewhere by earlier edits.
    RemoveTexture(Uuid),
    PutClip(Box<Clip>),
    RemoveClip(Uuid),
    PutSettings(Box<Settings>),
}

impl From<Cube> for Edit {
    fn from(cube: Cube) -> Self {
        Self::PutCube(Box::new(cube))
    }
}

impl From<Group> for Edit {
    fn from(group: Group) -> Self {
        Self::PutGroup(group)
    }
}

impl From<Locator> for Edit {
    fn from(locator: Locator) -> Self {
        Self::PutLocator(locator)
    }
}

impl From<Clip> for Edit {
    fn from(clip: Clip) -> Self {
        Self::PutClip(Box::new(clip))
    }
}

impl From<Settings> for Edit {
    fn from(settings: Settings) -> Self {
        Self::PutSettings(Box::new(settings))
    }
}
