//! Recognises images on disk that were painted for a layout which is about to change.

use bbmcp_assets::names::stem;
use bbmcp_protocol::{Features, Texture};
use bbmcp_scene::glam::UVec2;
use image::RgbaImage;

use super::Occupancy;
use crate::sheet::{Area, Sheet};

/// Endings that GeckoLib and shader packs give to an image that is laid over another.
const OVERLAYS: [&str; 6] = ["_glowmask", "_emissive", "_e", "_n", "_s", "_overlay"];

/// A linked texture as it was before its faces moved or it grew.
pub struct OldLayout {
    pub path: String,
    size: UVec2,
    opaque: Vec<bool>,
    under_faces: Occupancy,
    single_texture: bool,
}

impl OldLayout {
    pub(super) fn new(
        texture: &Texture,
        image: &RgbaImage,
        sheet: Sheet,
        under_faces: Occupancy,
        features: Features,
    ) -> Option<Self> {
        let opaque =
            Area::whole(sheet.size).pixels(sheet.size).map(|at| image.get_pixel(at.x, at.y)[3] > 0).collect();
        Some(Self {
            path: texture.path.clone()?.into(),
            size: sheet.size,
            opaque,
            under_faces,
            single_texture: features.single_texture,
        })
    }

    /// How many characters a file's name has in common with the texture's, from the start.
    pub fn likeness(&self, path: &str) -> usize {
        stem(path).chars().zip(stem(&self.path).chars()).take_while(|(a, b)| a == b).count()
    }

    /// Whether an image of this size is the texture's at some scale, perhaps with several frames.
    pub fn fits(&self, [width, height]: [u32; 2]) -> bool {
        let frame = u64::from(self.size.y) * u64::from(width) / u64::from(self.size.x);
        width.max(self.size.x).is_multiple_of(width.min(self.size.x))
            && u64::from(height).is_multiple_of(frame)
    }

    /// Whether an image that fits has the same outline, or is named after the texture and painted only under its faces.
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
        let ending = stem(path).strip_prefix(stem(&self.path));
        // Block textures are often named after each other without sharing anything.
        let named_after = ending.is_some_and(|ending| {
            OVERLAYS.contains(&ending) || (self.single_texture && ending.starts_with('_'))
        });
        painted > 0
            && ((has_outline && differences * 50 <= painted) || (named_after && strays * 20 <= painted))
    }
}
