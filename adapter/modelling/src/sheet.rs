//! A texture as pixels under faces: its frames, its scale, and the textures that share its layout.

use bbmcp_assets::names::stem;
use bbmcp_protocol::{Cube, Error, Side, Texture, Uuid};
use bbmcp_scene::glam::{DVec2, IVec2, UVec2};
use bbmcp_scene::{face_uv, texture_frames};
use image::RgbaImage;

use crate::auto_uv::side_size;
use crate::{Draft, Id};

/// How a texture's pixels relate to UVs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sheet {
    /// Of one frame, in pixels.
    pub size: UVec2,
    pub frames: u32,
    /// Pixels to a UV unit.
    pub scale: DVec2,
}

impl Sheet {
    pub fn new(image: &RgbaImage, resolution: [u32; 2]) -> Self {
        let resolution = resolution.map(|side| side.max(1));
        let frames = texture_frames(image.dimensions().into(), resolution);
        let size = UVec2::new(image.width(), image.height() / frames);
        Self { size, frames, scale: size.as_dvec2() / UVec2::from(resolution).as_dvec2() }
    }

    pub fn patch(&self, cube: &Cube, side: Side) -> Patch {
        let [x1, y1, x2, y2] = face_uv(cube, side);
        Patch { start: DVec2::new(x1, y1) * self.scale, end: DVec2::new(x2, y2) * self.scale }
    }
}

/// A face's UV rectangle in pixels. It may be flipped, and need not lie on whole pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Patch {
    pub start: DVec2,
    pub end: DVec2,
}

impl Patch {
    pub fn min(&self) -> DVec2 {
        self.start.min(self.end)
    }

    pub fn size(&self) -> DVec2 {
        (self.end - self.start).abs()
    }

    /// The pixels that the face shows any part of: at least one.
    pub fn area(&self) -> Area {
        let far = DVec2::splat(f64::from(1 << 20));
        let mut min = (self.min() + 1e-3).floor().clamp(-far, far).as_ivec2();
        let max = (self.start.max(self.end) - 1e-3).ceil().clamp(-far, far).as_ivec2();
        // A face without height that lies between two rows is drawn with the upper one.
        if min.y == max.y && min.y > 0 {
            min.y -= 1;
        }
        Area { min, size: (max - min).max(IVec2::ONE).as_uvec2() }
    }

    /// Covers `area`, flipped as this one is.
    pub fn stretched_over(&self, area: Area) -> Self {
        let (min, max, flipped) = (area.min.as_dvec2(), area.max().as_dvec2(), self.end.cmplt(self.start));
        Self { start: DVec2::select(flipped, max, min), end: DVec2::select(flipped, min, max) }
    }

    pub fn shifted(&self, by: DVec2) -> Self {
        Self { start: self.start + by, end: self.end + by }
    }

    pub fn to_uv(self, scale: DVec2) -> [f64; 4] {
        let (start, end) = (self.start / scale, self.end / scale);
        [start.x, start.y, end.x, end.y].map(crate::tidy)
    }
}

/// Whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Area {
    pub min: IVec2,
    pub size: UVec2,
}

impl Area {
    pub fn whole(size: UVec2) -> Self {
        Self { min: IVec2::ZERO, size }
    }

    pub fn max(&self) -> IVec2 {
        self.min + self.size.as_ivec2()
    }

    /// The part that lies on an image of this size.
    pub fn clipped(&self, size: UVec2) -> Self {
        let [min, max] = [self.min, self.max()].map(|corner| corner.clamp(IVec2::ZERO, size.as_ivec2()));
        Self { min, size: (max - min).as_uvec2() }
    }

    /// Row by row, those that lie on an image of this size.
    pub fn pixels(&self, size: UVec2) -> impl Iterator<Item = UVec2> + use<> {
        let area = self.clipped(size);
        let (min, max) = (area.min.as_uvec2(), area.max().as_uvec2());
        (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| UVec2::new(x, y)))
    }
}

/// Whether a side has any surface to show.
pub(crate) fn has_area(cube: &Cube, side: Side) -> bool {
    side_size(cube.size(), side).map(|length| length + 2.0 * cube.inflate).abs().min_element() > 1e-9
}

fn is_same_image(a: &Texture, b: &Texture) -> bool {
    a.uuid == b.uuid || (a.path.is_some() && a.path == b.path && a.name == b.name)
}

impl Draft {
    pub fn pixels(&self, texture: &Uuid) -> Result<&RgbaImage, Error> {
        self.skins[texture].pixels.as_ref().ok_or_else(|| {
            let name = &self.texture(texture).name;
            self.invalid("texture", format!("{name:?} has no image. Paint it, or replace it with a file."))
        })
    }

    /// Whether the editor has an image for the texture that the draft has not taken in.
    pub fn lacks_pixels(&self, texture: &Uuid) -> bool {
        let skin = &self.skins[texture];
        skin.pixels.is_none() && !skin.is_new() && skin.texture.error.is_none()
    }

    /// Whether pictures of the model show the texture.
    pub(crate) fn is_drawn(&self, texture: &Uuid) -> bool {
        self.shown_texture().map_or_else(|| self.worn.contains(texture), |shown| shown == texture)
    }

    pub(crate) fn sheet(&self, texture: &Uuid) -> Result<Sheet, Error> {
        Ok(Sheet::new(self.pixels(texture)?, self.settings.resolution))
    }

    /// Gives a texture new pixels, and with it the other Java variables that name its file.
    pub(crate) fn store_pixels(&mut self, texture: &Uuid, pixels: RgbaImage) {
        let own = self.texture(texture).clone();
        for skin in self.skins.values_mut().filter(|skin| skin.texture.uuid != own.uuid) {
            if is_same_image(&skin.texture, &own) && !self.features.single_texture {
                skin.set_pixels(pixels.clone());
            }
        }
        self.skins[texture].set_pixels(pixels);
    }

    /// Whether a face lies on this texture's layout. In a single-texture format every texture has the same.
    pub(crate) fn lies_on(&self, cube: &Cube, side: Side, texture: &Uuid) -> bool {
        let own = self.texture(texture);
        // A cube that is neither drawn nor exported, such as the wearer in an armour template, needs no pixels.
        let face = Some(cube.face(side)).filter(|_| !(cube.hidden && cube.unexported));
        face.and_then(|face| self.texture_of(face)).is_some_and(|used| {
            let used = self.texture(used);
            self.features.single_texture || is_same_image(used, own) || self.is_companion(own, used)
        })
    }

    /// The visible faces that lie on a texture, stand-ins' too.
    pub(crate) fn faces_on<'a>(&'a self, texture: &'a Uuid) -> impl Iterator<Item = (Id, &'a Cube, Side)> {
        let faces = self.cubes().flat_map(|(id, cube)| Side::ALL.map(|side| (id, cube, side)));
        faces.filter(|(_, cube, side)| self.lies_on(cube, *side, texture) && has_area(cube, *side))
    }

    /// Whether a Java texture is a variant of `base`: no face shows it, it is as large, and if it is a file,
    /// which other models may use, one is named after the other.
    fn is_companion(&self, texture: &Texture, base: &Texture) -> bool {
        let extends = |long: &Texture, short: &Texture| {
            stem(&long.name).strip_prefix(stem(&short.name)).is_some_and(|rest| rest.starts_with('_'))
        };
        let related = texture.path.is_none() || extends(texture, base) || extends(base, texture);
        related
            && texture.error.is_none()
            && texture.size == base.size
            && self.worn.contains(&base.uuid)
            && !self.worn.contains(&texture.uuid)
    }

    /// Whether the texture is one colour all over, as a new one is.
    pub(crate) fn is_blank(&self, texture: &Uuid) -> bool {
        self.skins[texture]
            .pixels
            .as_ref()
            .is_none_or(|image| image.pixels().all(|pixel| pixel == image.get_pixel(0, 0)))
    }

    /// The textures that must move with this one's faces, itself first. Their pixels are needed to lay it out.
    pub fn sharing_layout(&self, texture: &Uuid) -> Vec<Uuid> {
        let own = self.texture(texture);
        let others = self.textures().filter(|other| other.uuid != *texture).filter(|other| {
            self.features.single_texture || self.is_companion(other, own) || self.is_companion(own, other)
        });
        std::iter::once(own).chain(others).map(|texture| texture.uuid.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_face_without_height_shows_the_row_above() {
        let row = |y| Patch { start: DVec2::new(2.0, y), end: DVec2::new(7.0, y) }.area().min.y;
        assert_eq!([0.0, 11.0, 11.5].map(row), [0, 10, 11]);
    }
}
