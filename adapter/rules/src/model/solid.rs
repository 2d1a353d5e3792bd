//! A cube at rest in model space, with the pixels that it shows.

use bbmcp_protocol::{Cube, Side, Snapshot};
use bbmcp_scene::{
    Bounds, Quad, Rig,
    glam::{DVec2, DVec3},
    image::RgbaImage,
    inflated, texture_frames,
};

use super::Pixels;
use crate::report::{At, Span};

/// An image, and its pixels to one UV unit.
#[derive(Clone, Copy)]
pub(super) struct Skin<'a> {
    image: &'a RgbaImage,
    pub scale: DVec2,
    frames: u32,
}

impl Skin<'_> {
    /// In any of the first frames of an animated texture.
    pub fn is_ever_painted(&self, uv: DVec2) -> bool {
        let step = DVec2::Y * f64::from(self.image.height() / self.frames) / self.scale;
        (0..self.frames.min(32)).any(|frame| self.colour(uv + step * f64::from(frame))[3] > 0)
    }

    pub fn colour(&self, uv: DVec2) -> [u8; 4] {
        let pixel = (uv * self.scale).floor().as_i64vec2();
        let wrap = |value: i64, size: u32| value.rem_euclid(size.into()) as u32;
        self.image.get_pixel(wrap(pixel.x, self.image.width()), wrap(pixel.y, self.image.height())).0
    }
}

pub(super) struct Solid<'a> {
    pub cube: &'a Cube,
    pub quads: [Quad; 6],
    pub skins: [Option<Skin<'a>>; 6],
    pub corners: [DVec3; 8],
    pub bounds: Bounds,
    centre: DVec3,
    /// Of length 1, with how far the cube reaches along each from its centre.
    axes: [(DVec3, f64); 3],
}

impl<'a> Solid<'a> {
    /// None if nothing of the cube is drawn.
    pub fn new(cube: &'a Cube, rig: &Rig, project: &Snapshot, pixels: &'a Pixels) -> Option<Self> {
        let (transform, shape, corners) = (rig.cube(cube), inflated(cube), rig.corners(cube));
        let shown = project.textures.iter().find(|texture| texture.shown).or(project.textures.first());
        let shown = shown.filter(|_| project.features.single_texture).map(|texture| &texture.uuid);
        let resolution = project.settings.resolution;
        let skins = Side::ALL.map(|side| {
            let image = pixels.get(shown.or(cube.face(side).texture.as_ref())?)?;
            let frames = texture_frames(image.dimensions().into(), resolution);
            let frame = [image.width(), image.height() / frames];
            Some(Skin {
                image,
                frames,
                scale: DVec2::from(frame.map(f64::from)) / DVec2::from(resolution.map(f64::from)),
            })
        });
        let axes = [0, 1, 2].map(|axis| {
            let (direction, stretch) = transform.matrix3.col(axis).normalize_and_length();
            (direction, (shape.size()[axis] * stretch / 2.0).abs())
        });
        let bounds = Bounds::around(corners).filter(|_| corners.iter().all(|corner| corner.is_finite()))?;
        let solid =
            Self { cube, quads: rig.quads(cube), skins, corners, bounds, centre: bounds.centre(), axes };
        let is_drawn = solid.faces().next().is_some();
        is_drawn.then_some(solid)
    }

    /// The faces that are drawn and have an area.
    pub fn faces(&self) -> impl Iterator<Item = (Side, &Quad)> {
        Side::ALL
            .into_iter()
            .zip(&self.quads)
            .filter(|(side, quad)| !self.cube.face(*side).disabled && quad.area() > 1e-6)
    }

    pub fn at(&self, side: Side) -> At<'a> {
        At::named(&self.cube.name).within(side.name(), Span::default())
    }

    /// As in `the north face of "head"`.
    pub fn describe(&self, side: Side) -> String {
        format!("the {} face of {}", side.name(), crate::report::quote(&self.cube.name))
    }

    pub fn thickness(&self) -> f64 {
        self.axes.iter().map(|(_, reach)| 2.0 * reach).fold(f64::INFINITY, f64::min)
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.axes.iter().all(|(direction, reach)| (point - self.centre).dot(*direction).abs() < *reach)
    }

    /// The widest slab of empty space between the two; not positive if they touch.
    pub fn gap(&self, other: &Self) -> f64 {
        let [own, theirs] = [self, other].map(|solid| solid.axes.map(|(direction, _)| direction));
        let across_edges = own
            .into_iter()
            .flat_map(|edge| theirs.map(|other| edge.cross(other)))
            .filter(|normal| normal.length_squared() > 1e-9);
        let width = |normal: DVec3| {
            let reaches = self
                .axes
                .iter()
                .chain(&other.axes)
                .map(|(direction, reach)| direction.dot(normal).abs() * reach);
            (self.centre - other.centre).dot(normal).abs() - reaches.sum::<f64>()
        };
        own.into_iter()
            .chain(theirs)
            .chain(across_edges.map(DVec3::normalize))
            .map(width)
            .fold(f64::NEG_INFINITY, f64::max)
    }
}
