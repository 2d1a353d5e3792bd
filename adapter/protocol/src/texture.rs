use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Binary, Uuid, WirePath, is_default};

/// A texture without its pixels. Its Java id is `namespace:folder/name`, less the name's extension.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Texture {
    pub uuid: Uuid,
    /// Stored as given, even if another texture has the same. `#id` marks a variable that a child model fills.
    pub name: String,
    /// The texture variable in a Java model.
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub namespace: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub folder: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub particle: bool,
    /// In a single-texture format, the one that is drawn. Putting it on one texture clears it on the others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shown: bool,
    /// The linked file. Read only.
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: Option<WirePath>,
    /// Pixel size of the whole image, `[0, 0]` without one. Read only.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size: [u32; 2],
    /// Why there is no image. Read only.
    #[serde(default, skip_serializing_if = "is_default")]
    pub error: Option<TextureError>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub enum TextureError {
    #[serde(rename = "failed to load")]
    FailedToLoad,
    #[serde(rename = "timed out")]
    TimedOut,
}

/// Where a texture's pixels come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TextureImage {
    /// New pixels. A linked texture keeps its path and becomes unsaved; its file is not written.
    Png(Binary),
    /// A file in the scope, which stays linked. One that is absent or no image leaves the texture in error.
    File(WirePath),
}
