//! A texture with its pixels.

use std::sync::Arc;

use bbmcp_protocol::{Binary, Error, LayerPixels, Texture, TextureError, limits::MAX_LOADED_PIXELS};
use bbmcp_scene::decode_png;
use bbmcp_scene::image::RgbaImage;

use super::Kept;
use crate::refuse;

pub struct Image {
    pub png: Binary,
    pub pixels: RgbaImage,
}

impl Image {
    pub fn decode(bytes: Vec<u8>) -> Option<Self> {
        Some(Self { pixels: decode_png(&bytes).ok()?, png: Binary::encode(bytes) })
    }

    pub fn from_base64(png: Binary) -> Option<Self> {
        Some(Self { pixels: decode_png(&png.decode().ok()?).ok()?, png })
    }

    pub fn from_data_url(url: &str) -> Option<Self> {
        Self::from_base64(Binary(url.strip_prefix("data:")?.split_once(";base64,")?.1.to_owned()))
    }

    pub fn looks_like(&self, other: &Self) -> bool {
        let mut pairs = self.pixels.pixels().zip(other.pixels.pixels());
        self.pixels.dimensions() == other.pixels.dimensions()
            && pairs.all(|(a, b)| a == b || a[3] == 0 && b[3] == 0)
    }

    pub fn data_url(&self) -> String {
        format!("data:image/png;base64,{}", self.png.0)
    }
}

/// Counts the pixels that one command loads.
#[derive(Default)]
pub struct LoadedPixels(u32);

impl LoadedPixels {
    pub fn add(&mut self, loaded: &Texture) -> Result<(), Error> {
        self.0 += loaded.size[0] * loaded.size[1];
        if self.0 > MAX_LOADED_PIXELS { Err(refuse::too_many_pixels()) } else { Ok(()) }
    }
}

#[derive(Clone)]
pub struct StoredTexture {
    pub texture: Texture,
    pub image: Option<Arc<Image>>,
    /// The linked file holds these pixels.
    pub saved: bool,
    /// A file that the project names and that may not be read. It is only saved again.
    pub unlinked_path: Option<String>,
    pub kept: Kept,
}

impl StoredTexture {
    /// Without an image so far. It remembers the project's resolution of the moment.
    pub fn new(texture: Texture, [width, height]: [u32; 2]) -> Self {
        let texture = Texture {
            shown: false,
            path: None,
            size: [0, 0],
            error: Some(TextureError::FailedToLoad),
            ..texture
        };
        let kept = Kept::from_iter([("uv_width".into(), width.into()), ("uv_height".into(), height.into())]);
        Self { texture, image: None, saved: true, unlinked_path: None, kept }
    }

    pub fn show(&mut self, image: Option<Image>) {
        self.texture.size = image.as_ref().map_or([0, 0], |image| image.pixels.dimensions().into());
        self.texture.error = image.is_none().then_some(TextureError::FailedToLoad);
        self.image = image.map(Arc::new);
    }

    /// Answers the former image.
    fn replace(&mut self, image: Option<Image>, saved: bool) -> Option<Arc<Image>> {
        let former = self.image.take();
        self.show(image);
        self.kept.shift_remove("source");
        self.saved = saved;
        former
    }

    pub fn paint(&mut self, image: Image) {
        let former = self.replace(Some(image), false);
        self.cover_layers(former.as_deref());
    }

    pub fn paint_layers(&mut self, image: Image, layers: Vec<LayerPixels>) -> Result<(), Error> {
        self.replace(Some(image), false);
        self.put_layers(layers)
    }

    pub fn link(&mut self, path: String, image: Option<Image>) {
        let former = self.replace(image, true);
        self.cover_layers(former.as_deref());
        self.kept.shift_remove("file_format");
        (self.texture.path, self.unlinked_path) = (Some(path.into()), None);
    }
}
