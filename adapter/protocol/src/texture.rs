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
    /// The image is what its layers come to. Read only.
    #[serde(default, skip_serializing_if = "is_default")]
    pub layered: bool,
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

/// Where a texture's pixels come from. Layers are never lost: `png` or `file` with other pixels hides them, and
/// becomes a new one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TextureImage {
    /// New pixels. A linked texture keeps its path and becomes unsaved; its file is not written.
    Png(Binary),
    /// New pixels, and the changes to the layers that make them come to these.
    Layered { png: Binary, layers: Vec<LayerPixels> },
    /// A file in the scope, which stays linked. One that is absent or no image leaves the texture in error.
    File(WirePath),
}

/// The name of a layer that a call adds.
pub const NEW_LAYER: &str = "MCP";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LayerPixels {
    /// Its place in the texture's list. Without one, a plain layer is added on top.
    pub index: Option<u32>,
    /// Of its top left corner on the image. A layer may reach beyond the image.
    pub offset: [i32; 2],
    pub png: Binary,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Layer {
    pub effect: LayerEffect,
    /// As it is drawn, which differs from the PNG's while a person is scaling it.
    pub size: [u32; 2],
    pub pixels: LayerPixels,
}

/// What a layer does to those below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LayerEffect {
    Hidden,
    /// Its opaque pixels replace theirs.
    Plain,
    /// It has an opacity or a blend mode. Where it is transparent, it does nothing.
    Blended,
    /// It takes their alpha away.
    Mask,
}
