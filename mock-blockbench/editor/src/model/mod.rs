//! What a tab holds, and the edits and reads of it.

mod change;
mod clip;
mod edits;
mod element;
mod format;
mod outliner;
mod picture;
mod read;
mod texture;

use std::sync::Arc;

use bbmcp_protocol::limits::{MAX_ELEMENTS, MAX_GROUP_DEPTH};
use bbmcp_protocol::{Error, ErrorCode, Settings, Vec3};

pub use change::Change;
pub use clip::{StoredClip, TrackState};
pub use edits::ReadImage;
pub use element::{Body, Element};
pub use format::Format;
use outliner::Outliner;
pub use texture::{Image, StoredTexture};

/// Values of a project file that the wire does not have. They are saved again as they were.
pub type Kept = serde_json::Map<String, serde_json::Value>;

pub const DEFAULT_VISIBLE_BOX: Vec3 = [1.0, 1.0, 0.0];

pub struct Model {
    pub format: &'static Format,
    pub settings: Settings,
    pub outliner: Outliner,
    pub textures: Vec<StoredTexture>,
    pub clips: Vec<Arc<StoredClip>>,
    pub kept: Kept,
}

impl Model {
    pub fn new(format: &'static Format) -> Self {
        let only_if = |applies: bool, text: &str| if applies { text.to_owned() } else { String::new() };
        let settings = Settings {
            resolution: [16, 16],
            box_uv: format.features.box_uv,
            java_block_version: only_if(format.is_java(), "1.21.11"),
            model_type: only_if(format.is_geckolib(), "Entity"),
            ..Settings::default()
        };
        Self {
            format,
            settings,
            outliner: Outliner::default(),
            textures: Vec::new(),
            clips: Vec::new(),
            kept: Kept::new(),
        }
    }

    pub fn texture(&self, uuid: &str) -> Option<&StoredTexture> {
        self.textures.iter().find(|stored| stored.texture.uuid == uuid)
    }

    /// In a single-texture format, the one that every face shows.
    pub fn shown_texture(&self) -> Option<&StoredTexture> {
        let chosen = self.textures.iter().find(|stored| stored.texture.shown).or(self.textures.first());
        chosen.filter(|_| self.format.features.single_texture)
    }
}

pub fn too_many_elements() -> Error {
    Error::new(ErrorCode::InvalidParams, format!("A project may hold at most {MAX_ELEMENTS} elements."))
}

pub fn too_deep() -> Error {
    Error::new(ErrorCode::InvalidParams, format!("Groups may nest at most {MAX_GROUP_DEPTH} deep."))
}
