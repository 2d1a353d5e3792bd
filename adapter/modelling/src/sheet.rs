//! A texture as pixels under faces: its frames and its scale.

use bbmcp_protocol::{Cube, Side};
use bbmcp_scene::glam::{DVec2, IVec2, UVec2};
use bbmcp_scene::{face_uv, texture_frames};
use image::{RgbaImage, imageops};

use crate::auto_uv::side_size;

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

    pub fn frame(&self, image: &RgbaImage, frame: u32) -> RgbaImage {
        imageops::crop_imm(image, 0, frame * self.size.y, self.size.x, self.size.y).to_image()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_face_without_height_shows_the_row_above() {
        let row = |y| Patch { start: DVec2::new(2.0, y), end: DVec2::new(7.0, y) }.area().min.y;
        assert_eq!([0.0, 11.0, 11.5].map(row), [0, 10, 11]);
    }
}
