//! A draft's textures, and which faces show them.

use bbmcp_protocol::{Binary, Edit, Error, Face, Side, Texture, TextureImage, Uuid};
use bbmcp_scene::{decode_png, encode_png};
use image::RgbaImage;

use crate::{Draft, Id};

/// A texture with its pixels, if those were read or made.
#[derive(Clone, Debug)]
pub(crate) struct Skin {
    pub texture: Texture,
    pub pixels: Option<RgbaImage>,
    original: Option<Texture>,
    change: ImageChange,
}

#[derive(Clone, Debug)]
enum ImageChange {
    None,
    Painted,
    Given(TextureImage),
}

impl Skin {
    pub fn read(texture: Texture) -> Self {
        Self { original: Some(texture.clone()), texture, pixels: None, change: ImageChange::None }
    }

    pub fn is_new(&self) -> bool {
        self.original.is_none()
    }

    pub fn set_pixels(&mut self, pixels: RgbaImage) {
        self.texture.size = pixels.dimensions().into();
        self.texture.error = None;
        if self.pixels.as_ref() != Some(&pixels) {
            self.pixels = Some(pixels);
            self.change = ImageChange::Painted;
        }
    }

    pub fn set_picture(&mut self, picture: Picture) {
        self.set_pixels(picture.pixels);
        self.change = ImageChange::Given(picture.source);
    }

    pub fn edit(self) -> Option<Edit> {
        let image = match self.change {
            ImageChange::None => None,
            ImageChange::Painted => {
                self.pixels.map(|pixels| TextureImage::Png(Binary::encode(encode_png(&pixels))))
            }
            ImageChange::Given(image) => Some(image),
        };
        let changed = image.is_some() || self.original.as_ref() != Some(&self.texture);
        changed.then_some(Edit::PutTexture { texture: self.texture, image })
    }
}

/// An image that a caller named, known to be readable.
#[derive(Clone, Debug)]
pub struct Picture {
    pub pixels: RgbaImage,
    source: TextureImage,
}

impl Picture {
    /// `path` is the file that `png` was read from, which stays linked. `field` names the argument.
    pub fn new(png: Binary, path: Option<String>, field: &str) -> Result<Self, Error> {
        let bytes = png.decode().map_err(|_| Error::invalid(field, "The data is not valid base64."))?;
        let pixels = decode_png(&bytes).map_err(|cause| {
            let what = path.as_deref().unwrap_or("The data");
            Error::invalid(field, format!("{what} is {cause}. The game loads only PNG textures."))
        })?;
        Ok(Self { pixels, source: path.map_or(TextureImage::Png(png), TextureImage::File) })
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

    fn path(&self) -> Option<&str> {
        if let TextureImage::File(path) = &self.source { Some(path) } else { None }
    }
}

/// The namespace and folder that a path such as `assets/mod/textures/block/oak.png` gives its texture's id.
fn id_of_path(path: &str) -> Option<(String, String)> {
    let segments: Vec<_> = path.split('/').collect();
    let folders = &segments[..segments.len() - 1];
    let start = folders.windows(3).rposition(|window| window[0] == "assets" && window[2] == "textures")?;
    Some((folders[start + 1].to_owned(), folders[start + 3..].join("/")))
}

impl Draft {
    /// # Panics
    /// If the draft has no such texture.
    pub fn texture(&self, uuid: &Uuid) -> &Texture {
        &self.skins[uuid].texture
    }

    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.skins.values().map(|skin| &skin.texture)
    }

    /// Takes in the pixels that a texture has in the editor.
    pub fn load_pixels(&mut self, uuid: &Uuid, pixels: RgbaImage) {
        self.skins[uuid].pixels = Some(pixels);
    }

    /// The one texture that a single-texture format draws.
    pub(crate) fn shown_texture(&self) -> Option<&Uuid> {
        let shown = self.textures().find(|texture| texture.shown).or_else(|| self.textures().next());
        shown.filter(|_| self.features.single_texture).map(|texture| &texture.uuid)
    }

    /// The texture that a face is drawn with.
    pub(crate) fn texture_of<'a>(&'a self, face: &'a Face) -> Option<&'a Uuid> {
        let own = face.texture.as_ref().filter(|uuid| self.skins.contains_key(*uuid));
        self.shown_texture().or(own).filter(|_| !face.disabled)
    }

    pub(crate) fn show(&mut self, uuid: &Uuid) {
        if self.features.single_texture {
            self.skins.iter_mut().for_each(|(other, skin)| skin.texture.shown = other == uuid);
        }
    }

    /// Adds a texture that has no pixels yet. Needs all textures read.
    pub(crate) fn add_skin(&mut self, name: String) -> Uuid {
        let uuid = self.mint();
        let is_free = |id: &String| self.textures().all(|texture| texture.id != *id);
        let id = (self.skins.len()..).map(|number| number.to_string()).find(is_free).unwrap_or_default();
        let mut texture = Texture { uuid: uuid.clone(), name, id, ..Texture::default() };
        texture.shown = self.features.single_texture && self.skins.is_empty();
        if self.is_java() {
            // Without these the game finds neither the texture nor particles for the block.
            let beside = self.textures().find(|other| !other.namespace.is_empty() && other.error.is_none());
            texture.namespace = beside.map(|other| other.namespace.clone()).unwrap_or_default();
            let is_item = self.settings.parent.trim_start_matches("minecraft:").starts_with("item/");
            let folder = if is_item { "item" } else { "block" };
            texture.folder = beside.map_or(folder, |other| &other.folder).to_owned();
            texture.particle =
                self.settings.parent.is_empty() && !self.textures().any(|other| other.particle);
        }
        self.skins
            .insert(uuid.clone(), Skin { texture, pixels: None, original: None, change: ImageChange::None });
        uuid
    }

    /// Needs all textures read.
    pub fn add_texture(&mut self, name: Option<String>, picture: Picture) -> Uuid {
        let file_name = picture.path().and_then(|path| path.rsplit('/').next());
        let uuid = self.add_skin(name.unwrap_or_else(|| file_name.unwrap_or("texture").to_owned()));
        let skin = &mut self.skins[&uuid];
        if let Some(id) = picture.path().and_then(id_of_path) {
            (skin.texture.namespace, skin.texture.folder) = id;
        }
        skin.set_picture(picture);
        uuid
    }

    /// Points faces at a texture: the listed ones, enabling them, or else all that are not disabled.
    pub fn apply_texture(&mut self, texture: &Uuid, cubes: &[Id], sides: Option<&[Side]>) {
        let partial = sides.is_some_and(|sides| Side::ALL.iter().any(|side| !sides.contains(side)))
            || cubes.len() < self.cubes_made;
        if self.features.single_texture && partial {
            self.note(format!(
                "A {} model shows one texture, so this one now covers every face.",
                self.format
            ));
        }
        self.show(texture);
        for &id in cubes {
            self.change_cube(id, |cube| {
                for side in Side::ALL {
                    let face = cube.face_mut(side);
                    if sides.map_or(!face.disabled, |sides| sides.contains(&side)) {
                        face.disabled = false;
                        face.texture = Some(texture.clone());
                    }
                }
            });
        }
    }

    /// The cubes that tools may edit, of those read.
    pub fn editable_cubes(&self) -> Vec<Id> {
        self.cubes().filter(|(_, cube)| !cube.stand_in).map(|(id, _)| id).collect()
    }
}
