//! Paint as text: grids that `paint_texture` takes back, and palettes.

use bbmcp_protocol::{Error, Side, Uuid};
use bbmcp_scene::glam::UVec2;
use image::RgbaImage;
use indexmap::IndexMap;
use serde::Serialize;

use super::Colour;
use super::palette::{self, dominant, nearest};
use super::surface::{Surface, surfaces};
use crate::reading::{Alone, Loaded, Whole};
use crate::{Draft, Targets};

/// Need no escaping in JSON.
const CHARACTERS: &str =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789#$%&*+-/:;<=>?@^_~!|()[]{}";
/// A cell costs about a token, and the heading of a grid as much as this many.
const MAX_CELLS: usize = 16_500;
const HEADING_CELLS: usize = 20;

/// Parts of an image as upright pictures.
pub struct Excerpt {
    parts: Vec<(Option<(String, Side)>, RgbaImage)>,
}

#[derive(Debug, Serialize)]
pub struct Grids {
    /// `.` is transparent.
    pub palette: IndexMap<char, Colour>,
    pub grids: Vec<FaceGrid>,
    /// There were more colours than characters, so rare ones show as their nearest.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub approximate: bool,
}

#[derive(Debug, Serialize)]
pub struct FaceGrid {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cube: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub face: Option<Side>,
    pub rows: Vec<String>,
}

impl Excerpt {
    /// `crop` is x, y, width and height.
    pub fn of_image(image: &RgbaImage, crop: Option<[u32; 4]>) -> Result<Self, Error> {
        Ok(Self { parts: vec![(None, palette::crop(image, crop, "crop")?)] })
    }

    /// An excerpt has at least one part.
    pub fn first(&self) -> &RgbaImage {
        &self.parts[0].1
    }

    fn colours(&self) -> impl Iterator<Item = Colour> {
        self.parts.iter().flat_map(|(_, image)| image.pixels().map(|pixel| Colour::from(*pixel)))
    }

    /// The main colours, commonest first, each with its percentage of the painted pixels.
    pub fn palette(&self, limit: usize) -> IndexMap<String, f64> {
        let colours = dominant(self.colours(), limit);
        let total: usize = colours.iter().map(|(_, count)| count).sum();
        colours
            .into_iter()
            .map(|(colour, count)| (colour.into(), (count as f64 * 1000.0 / total as f64).round() / 10.0))
            .collect()
    }

    pub fn grids(&self) -> Result<Grids, Error> {
        let cells = self.colours().count() + self.parts.len() * HEADING_CELLS;
        if cells > MAX_CELLS {
            let message = format!(
                "That is {cells} cells, and a reply holds {MAX_CELLS}. Narrow it with target, faces or crop."
            );
            return Err(Error::invalid("as", message));
        }
        let palette: IndexMap<_, _> = CHARACTERS
            .chars()
            .zip(dominant(self.colours(), CHARACTERS.len()))
            .map(|(key, (colour, _))| (key, colour))
            .collect();
        let labs: Vec<_> = palette.values().map(|colour| colour.lab()).collect();
        let mut approximate = false;
        let mut character = |colour: Colour| {
            let exact = palette.values().position(|other| *other == colour);
            approximate |= exact.is_none() && !colour.is_transparent();
            let index = exact.or_else(|| (!colour.is_transparent()).then(|| nearest(&labs, colour.lab())));
            index.map_or('.', |index| char::from(CHARACTERS.as_bytes()[index]))
        };
        let grids = self.parts.iter().map(|(face, image)| {
            let rows =
                image.rows().map(|row| row.map(|pixel| character((*pixel).into())).collect()).collect();
            let (cube, face) = face.clone().unzip();
            FaceGrid { cube, face, rows }
        });
        let grids = grids.collect();
        Ok(Grids { palette, grids, approximate })
    }
}

/// One frame of a texture, with the faces that lie on it.
pub struct TextureView<'a> {
    pub image: RgbaImage,
    pub(super) draft: &'a Draft<Whole>,
    texture: &'a Uuid,
}

impl<'a> TextureView<'a> {
    pub fn new(draft: &'a Draft<Whole>, texture: &'a Loaded<Alone>, frame: u32) -> Result<Self, Error> {
        let sheet = draft.sheet(texture.uuid())?;
        if frame >= sheet.frames {
            return Err(draft.invalid("frame", format!("The last frame is {}.", sheet.frames - 1)));
        }
        Ok(Self { image: sheet.frame(draft.image(texture)?, frame), draft, texture: texture.uuid() })
    }

    pub(super) fn chosen_surfaces(
        &self,
        targets: Option<&Targets>,
        sides: Option<&[Side]>,
    ) -> Result<Vec<Surface>, Error> {
        let Self { draft, texture, .. } = *self;
        let cubes = targets
            .map_or_else(|| Ok(draft.editable_cubes()), |targets| draft.select_cubes("target", targets))?;
        let mut surfaces = surfaces(draft, texture, draft.sheet(texture)?);
        let faces =
            cubes.into_iter().flat_map(|id| sides.unwrap_or(&Side::ALL).iter().map(move |side| (id, *side)));
        let chosen: Vec<_> = faces.filter_map(|face| surfaces.swap_remove(&face)).collect();
        if chosen.is_empty() && (targets.is_some() || sides.is_some()) {
            return Err(draft
                .invalid("target", format!("None of these faces shows {:?}.", draft.texture(texture).name)));
        }
        Ok(chosen)
    }

    /// Faces as they look from outside.
    pub fn excerpt(&self, targets: Option<&Targets>, sides: Option<&[Side]>) -> Result<Excerpt, Error> {
        let (image, surfaces) = (&self.image, self.chosen_surfaces(targets, sides)?);
        if surfaces.iter().map(Surface::cell_count).sum::<usize>() > 1 << 24 {
            return Err(self
                .draft
                .invalid("target", "These faces have too many pixels to read. Name fewer."));
        }
        let size = UVec2::from(image.dimensions());
        let parts = surfaces.into_iter().map(|surface| {
            let picture = RgbaImage::from_fn(surface.size.x as u32, surface.size.y as u32, |x, y| {
                let pixel = surface.pixel(UVec2::new(x, y).as_ivec2(), size);
                pixel.map_or(Colour::TRANSPARENT.into(), |at| *image.get_pixel(at.x, at.y))
            });
            (surface.cube.map(|id| (self.draft.name(id).to_owned(), surface.side)), picture)
        });
        Ok(Excerpt { parts: parts.collect() })
    }
}
