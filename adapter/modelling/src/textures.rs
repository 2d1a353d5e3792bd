//! A draft's textures, and which faces show them.

use bbmcp_assets::{AssetKind, Place, names::file_name};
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

    fn path(&self) -> Option<&str> {
        if let TextureImage::File(path) = &self.source { Some(path) } else { None }
    }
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

    /// The namespace and folder for a new Java texture: those of its neighbours, if it has any.
    pub(crate) fn home(&self) -> (String, String) {
        let beside = self.textures().find(|other| !other.folder.is_empty() && other.error.is_none());
        let is_item = self.settings.front_gui_light
            || self.settings.parent.trim_start_matches("minecraft:").starts_with("item/");
        let usual = || (String::new(), if is_item { "item" } else { "block" }.to_owned());
        beside.map_or_else(usual, |other| (other.namespace.clone(), other.folder.clone()))
    }

    /// Adds a texture that has no pixels yet. Needs all textures read.
    pub(crate) fn add_skin(&mut self, name: String) -> Uuid {
        let uuid = self.mint();
        let is_free = |id: &String| self.textures().all(|texture| texture.id != *id);
        let id = (self.skins.len()..).map(|number| number.to_string()).find(is_free).unwrap_or_default();
        let mut texture = Texture { uuid: uuid.clone(), name, id, ..Texture::default() };
        texture.shown = self.features.single_texture && self.skins.is_empty();
        if self.format.has_texture_variables() {
            // Without these the game finds neither the texture nor particles for the block.
            (texture.namespace, texture.folder) = self.home();
            texture.particle = self.skins.is_empty() && !self.inherits_shape();
        }
        self.insert_skin(texture);
        uuid
    }

    pub(crate) fn insert_skin(&mut self, texture: Texture) {
        self.skins.insert(texture.uuid.clone(), Skin { original: None, ..Skin::read(texture) });
    }

    /// Needs all textures read.
    pub fn add_texture(&mut self, name: Option<String>, picture: Picture) -> Uuid {
        let uuid = self.add_skin("texture".to_owned());
        self.link_picture(&uuid, picture);
        if let Some(name) = name {
            self.skins[&uuid].texture.name = name;
        }
        uuid
    }

    /// A file also gives the texture its name and id.
    pub(crate) fn link_picture(&mut self, texture: &Uuid, picture: Picture) {
        let skin = &mut self.skins[texture];
        if let Some(path) = picture.path() {
            file_name(path).clone_into(&mut skin.texture.name);
            if let Some(place) = Place::of(path, AssetKind::Texture).filter(Place::is_in_assets) {
                place.namespace.clone_into(&mut skin.texture.namespace);
                place.subfolder().trim_end_matches('/').clone_into(&mut skin.texture.folder);
            }
        }
        skin.set_picture(picture);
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
        self.worn.insert(texture.clone());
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
