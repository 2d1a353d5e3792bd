//! A texture with its pixels.

use std::sync::Arc;

use bbmcp_protocol::{Binary, Texture, TextureError};
use bbmcp_scene::decode_png;
use bbmcp_scene::image::RgbaImage;

use super::Kept;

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

    pub fn data_url(&self) -> String {
        format!("data:image/png;base64,{}", self.png.0)
    }
}

#[derive(Clone)]
pub struct StoredTexture {
    pub texture: Texture,
    pub image: Option<Arc<Image>>,
    /// The linked file holds these pixels.
    pub saved: bool,
    pub kept: Kept,
}

impl StoredTexture {
    /// Without an image so far. It remembers the project's resolution of the moment.
    pub fn new(texture: Texture, [width, height]: [u32; 2]) -> Self {
        let texture =
            Texture { path: None, size: [0, 0], error: Some(TextureError::FailedToLoad), ..texture };
        let kept = Kept::from_iter([("uv_width".into(), width.into()), ("uv_height".into(), height.into())]);
        Self { texture, image: None, saved: true, kept }
    }

    pub fn paint(&mut self, image: Option<Image>) {
        self.texture.size = image.as_ref().map_or([0, 0], |image| image.pixels.dimensions().into());
        self.texture.error = image.is_none().then_some(TextureError::FailedToLoad);
        self.image = image.map(Arc::new);
        self.saved = false;
    }

    pub fn link(&mut self, path: String, image: Option<Image>) {
        self.paint(image);
        self.texture.path = Some(path);
        self.saved = true;
    }
}
