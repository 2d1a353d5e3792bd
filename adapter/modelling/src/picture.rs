//! An image that a caller named.

use bbmcp_protocol::{Binary, Error, TextureImage};
use bbmcp_scene::decode_png;
use image::RgbaImage;

/// Known to be readable.
#[derive(Clone, Debug)]
pub struct Picture {
    pub pixels: RgbaImage,
    pub(crate) source: TextureImage,
}

impl Picture {
    /// `path` is the file that `png` was read from, which stays linked. `field` names the argument.
    pub fn new(png: Binary, path: Option<String>, field: &str) -> Result<Self, Error> {
        let bytes = png.decode().map_err(|_| Error::invalid(field, "The data is not valid base64."))?;
        let pixels = decode_png(&bytes).map_err(|cause| {
            let what = path.as_deref().unwrap_or("The data");
            Error::invalid(field, format!("{what} is {cause}. The game loads only PNG textures."))
        })?;
        Ok(Self {
            pixels,
            source: path.map_or(TextureImage::Png(png), |path| TextureImage::File(path.into())),
        })
    }

    pub fn from_data_url(url: &str, field: &str) -> Result<Self, Error> {
        let parts = url.trim().split_once(',').filter(|(header, _)| {
            let header = header.to_ascii_lowercase();
            header.starts_with("data:") && header.ends_with(";base64")
        });
        let (_, data) =
            parts.ok_or_else(|| Error::invalid(field, "Must start with data:image/png;base64,"))?;
        Self::new(Binary(data.split_ascii_whitespace().collect()), None, field)
    }

    pub(crate) fn path(&self) -> Option<&str> {
        if let TextureImage::File(path) = &self.source { Some(path) } else { None }
    }
}
