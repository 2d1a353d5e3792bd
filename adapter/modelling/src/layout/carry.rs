//! Takes paint along when faces move.

use std::{borrow::Cow, collections::HashSet};

use bbmcp_protocol::{Error, Uuid, limits::MAX_IMAGE_SIDE};
use bbmcp_scene::glam::{DVec2, IVec2, UVec2};
use image::RgbaImage;

use super::islands::{Move, source};
use super::packer::Occupancy;
use super::{Job, is_unplaced};
use crate::reading::Whole;
use crate::sheet::{Area, Patch, Sheet};
use crate::{Draft, Id};

/// What a layout leaves where it is.
pub(super) struct Leftover {
    /// The old pixels that stay.
    pub kept: Occupancy,
    /// The new pixels that no island may have. The texture cannot be smaller than this.
    pub taken: Occupancy,
    /// How many painted pixels lie under no face, if all faces move.
    pub unused: usize,
}

impl Job {
    pub(super) fn leftover(&self, draft: &Draft<Whole>) -> Leftover {
        let (size, moving): (_, HashSet<_>) = (self.sheet.size, self.moving.iter().collect());
        let staying = self.covered(draft, |id| !moving.contains(&id));
        // A cube that has no place yet lies over paint that is not its own.
        let left = self.covered(draft, |id| moving.contains(&id) && !is_unplaced(draft.cube(id)));
        let is_vacated = |pixel| left.is_taken(pixel) && !staying.is_taken(pixel);
        let main = &draft.textures[&self.texture];
        // One colour all over is a fresh texture's ground, unless a file brought it.
        let is_filled = !self.partial
            && main.texture.path.is_some()
            && main.is_blank()
            && main.pixels.as_ref().is_some_and(|image| image.get_pixel(0, 0)[3] > 0);
        let (mut kept, mut taken, mut unused) = (Occupancy::new(size), staying.clone(), 0);
        for pixel in Area::whole(size).pixels(size).filter(|pixel| !is_vacated(*pixel)) {
            let is_painted = is_filled || self.painted.is_taken(pixel);
            unused += usize::from(is_painted && !self.partial);
            if self.partial || (is_painted && !self.options.clear_unused) {
                kept.claim(pixel);
                if is_painted {
                    taken.claim(pixel);
                }
            }
        }
        Leftover { kept, taken: if self.partial { taken } else { taken.zoomed(self.zoom()) }, unused }
    }

    /// `old`, the texture or one of its layers, after the moves. `size` is in the main texture's pixels.
    pub(super) fn carried(
        &self,
        draft: &Draft<Whole>,
        texture: &Uuid,
        old: &RgbaImage,
        moves: &[Move],
        size: UVec2,
        kept: &Occupancy,
    ) -> Result<RgbaImage, Error> {
        let sheet = Sheet::new(old, draft.project.settings.resolution);
        let ratio = sheet.size.as_dvec2() / self.sheet.size.as_dvec2();
        let size = (size.as_dvec2() * ratio).round().as_uvec2().max(UVec2::ONE);
        if size.x > MAX_IMAGE_SIDE || size.y.saturating_mul(sheet.frames) > MAX_IMAGE_SIDE {
            let name = &draft.texture(texture).name;
            return Err(draft.invalid(
                "",
                format!("{name:?} would grow beyond {MAX_IMAGE_SIDE} pixels a side. Remove it first."),
            ));
        }
        let mut new = RgbaImage::new(size.x, size.y * sheet.frames);
        for frame in 0..sheet.frames {
            let read = |at: UVec2| *old.get_pixel(at.x, at.y + frame * sheet.size.y);
            let mut write = |at: UVec2, colour| new.put_pixel(at.x, at.y + frame * size.y, colour);
            let zoom = self.zoom();
            for at in Area::whole((sheet.size.as_dvec2() * zoom).round().as_uvec2()).pixels(size) {
                let source = ((at.as_dvec2() + 0.5) / zoom).as_uvec2().min(sheet.size - 1);
                if kept.is_taken(((source.as_dvec2() + 0.5) / ratio).as_uvec2()) {
                    write(at, read(source));
                }
            }
            for step in moves {
                let [from, to] =
                    [step.from, step.to].map(|it| Patch { start: it.start * ratio, end: it.end * ratio });
                // Per-face UV may be turned, which a box's cannot.
                let cube = draft.cube(step.cube);
                let quarters =
                    if self.gets_box(cube) && !cube.box_uv { cube.face(step.side).rotation / 90 } else { 0 };
                for at in to.area().pixels(size) {
                    let along = (at.as_dvec2() + 0.5 - to.start) / (to.end - to.start);
                    let along = (0..quarters).fold(along, |along, _| DVec2::new(along.y, 1.0 - along.x));
                    let source = (from.start + along * (from.end - from.start)).floor().as_ivec2();
                    let source = source.clamp(from.area().min, from.area().max() - 1);
                    // Beyond its edge a texture repeats the edge.
                    write(at, read(source.clamp(IVec2::ZERO, sheet.size.as_ivec2() - 1).as_uvec2()));
                }
            }
        }
        Ok(new)
    }

    /// The pixels under the faces on a texture that pass `wanted`.
    fn covered(&self, draft: &Draft<Whole>, wanted: impl Fn(Id) -> bool) -> Occupancy {
        let mut covered = Occupancy::new(self.sheet.size);
        let faces = draft.faces_on(&self.texture).map(|(id, _, side)| (id, side));
        faces
            .filter(|(id, _)| wanted(*id))
            .for_each(|(id, side)| covered.take(source(draft, self.sheet, id, side).area()));
        covered
    }
}

/// Where any frame of any of these textures has paint, hidden or not, in the main texture's pixels.
pub(super) fn painted(draft: &Draft<Whole>, textures: &[Uuid], size: UVec2) -> Occupancy {
    let mut painted = Occupancy::new(size);
    let entries = textures.iter().map(|uuid| &draft.textures[uuid]).filter(|entry| !entry.is_blank());
    for image in entries.flat_map(|entry| {
        let layers = entry.layers.iter().flat_map(|layers| layers.paint_in_each()).map(Cow::Owned);
        entry.pixels.iter().map(Cow::Borrowed).chain(layers)
    }) {
        let sheet = Sheet::new(&image, draft.project.settings.resolution);
        let ratio = size.as_dvec2() / sheet.size.as_dvec2();
        for (x, y, _) in image.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0) {
            let start = UVec2::new(x, y % sheet.size.y).as_dvec2();
            painted.take(Patch { start: start * ratio, end: (start + 1.0) * ratio }.area());
        }
    }
    painted
}
