//! Companions: images on disk that were painted for the same layout as a texture, such as its variants and glow mask.
//! They join the project when that layout changes, so that their paint moves along and an export writes them.

use bbmcp_assets::names::stem;
use bbmcp_protocol::Uuid;
use bbmcp_scene::glam::UVec2;
use image::RgbaImage;

use super::Occupancy;
use super::islands::source;
use crate::reading::{Loaded, Whole};
use crate::sheet::Area;
use crate::{Draft, Picture};

/// Endings that GeckoLib and shader packs give to an image that is laid over another.
const OVERLAYS: [&str; 6] = ["_glowmask", "_emissive", "_e", "_n", "_s", "_overlay"];

/// What a linked texture's layout looks like, to tell its companions by.
pub struct Footprint {
    pub path: String,
    size: UVec2,
    opaque: Vec<bool>,
    under_faces: Occupancy,
    single_texture: bool,
}

impl Draft<Whole> {
    /// None for a texture that has no file, and so no files beside it.
    pub fn footprint<P>(&self, texture: &Loaded<P>) -> Option<Footprint> {
        let (texture, image) = (texture.uuid(), self.image(texture).ok()?);
        let (path, sheet) = (self.texture(texture).path.clone()?, self.sheet(texture).ok()?);
        let mut under_faces = Occupancy::new(sheet.size);
        self.faces_on(texture)
            .for_each(|(id, _, side)| under_faces.take(source(self, sheet, id, side).area()));
        Some(Footprint {
            path: path.into(),
            size: sheet.size,
            opaque: Area::whole(sheet.size)
                .pixels(sheet.size)
                .map(|at| image.get_pixel(at.x, at.y)[3] > 0)
                .collect(),
            under_faces,
            single_texture: self.project.features.single_texture,
        })
    }

    /// Adds a companion's file as a texture, which stays in the project only if its paint then moves.
    pub fn add_companion(&mut self, base: &Uuid, picture: Picture) {
        let id = self.project.format.has_texture_variables().then(|| self.textures.variant_id(base));
        let uuid = self.add_texture(None, picture);
        let entry = &mut self.textures[&uuid];
        entry.texture.id = id.unwrap_or(entry.texture.id.clone());
        entry.keep_only_if_changed();
    }
}

impl Footprint {
    /// Whether a file's name allows it. A Java texture is its own face, so only one named after it can share its layout.
    pub fn may_be_named(&self, path: &str) -> bool {
        self.single_texture || self.ending_of(path).is_some()
    }

    /// What a name adds to the texture's.
    fn ending_of<'a>(&self, path: &'a str) -> Option<&'a str> {
        stem(path).strip_prefix(stem(&self.path)).filter(|ending| ending.starts_with('_'))
    }

    /// Whether an image of this size is the texture's at some scale, perhaps with several frames.
    pub fn fits(&self, [width, height]: [u32; 2]) -> bool {
        let frame = u64::from(self.size.y) * u64::from(width) / u64::from(self.size.x);
        width.max(self.size.x).is_multiple_of(width.min(self.size.x))
            && u64::from(height).is_multiple_of(frame)
    }

    /// Whether an image that fits has the same outline, or is named after the texture and painted only where that is.
    pub fn is_shared_by(&self, path: &str, image: &RgbaImage) -> bool {
        let (width, own) = (image.width(), self.size.x);
        let (mut painted, mut strays, mut differences) = (0, 0, 0);
        for (at, &opaque) in Area::whole(self.size).pixels(self.size).zip(&self.opaque) {
            let there = at * width / own;
            let has_paint = image.get_pixel_checked(there.x, there.y).is_some_and(|pixel| pixel[3] > 0);
            painted += usize::from(has_paint);
            strays += usize::from(has_paint && !opaque && !self.under_faces.is_taken(at));
            differences += usize::from(has_paint != opaque);
        }
        let has_outline = self.opaque.iter().filter(|opaque| !**opaque).count() * 10 >= self.opaque.len();
        let ending = self.ending_of(path);
        // A shader pack's maps are opaque all over. Block textures are often named after each other and share nothing.
        let is_overlay = ending.is_some_and(|ending| OVERLAYS.contains(&ending));
        let is_variant = ending.is_some() && self.single_texture && strays * 20 <= painted;
        painted > 0 && (is_overlay || is_variant || (has_outline && differences * 50 <= painted))
    }
}
