//! A cube's faces as corners with UVs.

use bbmcp_protocol::{Cube, Side};
use glam::{DAffine3, DVec2, DVec3};

use crate::{Bounds, box_uv};

/// The cube's inflated box, before any rotation. `min` is the `from` corner even if the cube is inside out.
pub fn inflated(cube: &Cube) -> Bounds {
    Bounds { min: DVec3::from(cube.from) - cube.inflate, max: DVec3::from(cube.to) + cube.inflate }
}

/// Where a side of an unrotated cube looks: north is -Z, east +X.
pub fn outward(side: Side) -> DVec3 {
    [DVec3::NEG_Z, DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y][side as usize]
}

/// The directions of a side's right and top edges, seen from outside with an unrotated texture upright.
pub fn right_and_up(side: Side) -> (DVec3, DVec3) {
    let up = match side {
        Side::Up => DVec3::NEG_Z,
        Side::Down => DVec3::Z,
        _ => DVec3::Y,
    };
    (up.cross(outward(side)), up)
}

/// The face's `uv`: derived under box UV, else as stored.
pub fn face_uv(cube: &Cube, side: Side) -> [f64; 4] {
    if cube.box_uv { box_uv(cube, side) } else { cube.face(side).uv }
}

/// How many animation frames an image of this size stacks: it is that many times too tall for the UV space.
pub fn texture_frames([width, height]: [u32; 2], resolution: [u32; 2]) -> u32 {
    let frame_height = f64::from(width) * f64::from(resolution[1]) / f64::from(resolution[0]);
    ((f64::from(height) / frame_height - 0.05).ceil() as u32).clamp(1, height.max(1))
}

/// One face in model space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad {
    /// Top left, top right, bottom left and bottom right, seen from outside.
    pub corners: [DVec3; 4],
    /// At each corner, in project-resolution units, with the face's rotation applied.
    pub uvs: [DVec2; 4],
    /// The side's outward direction, transformed and of length 1.
    pub normal: DVec3,
}

impl Quad {
    /// `transform` comes from [`crate::Rig::cube`]; the identity gives the cube before any rotation.
    pub fn new(cube: &Cube, side: Side, transform: &DAffine3) -> Self {
        Self::of_box(&inflated(cube), side, face_uv(cube, side), cube.face(side).rotation, transform)
    }

    /// One side of any box, showing `uv` turned clockwise by `rotation` degrees.
    pub fn of_box(shape: &Bounds, side: Side, uv: [f64; 4], rotation: u16, transform: &DAffine3) -> Self {
        let (right, up) = right_and_up(side);
        let corners = [up - right, up + right, -up - right, -up + right].map(|towards| {
            let high = (towards + outward(side)).cmpgt(DVec3::ZERO);
            transform.transform_point3(shape.corner(high.into()))
        });
        let [x1, y1, x2, y2] = uv;
        let mut clockwise = [[x1, y1], [x2, y1], [x2, y2], [x1, y2]].map(DVec2::from);
        clockwise.rotate_right(usize::from(rotation.div_ceil(90) % 4));
        let uvs = [0, 1, 3, 2].map(|index| clockwise[index]);
        Self { corners, uvs, normal: transform.transform_vector3(outward(side)).normalize_or_zero() }
    }

    /// The point at `[across, down]`, each from 0 to 1, from the top left corner.
    pub fn point(&self, at: DVec2) -> DVec3 {
        let [origin, right, below, _] = self.corners;
        origin + (right - origin) * at.x + (below - origin) * at.y
    }

    /// The UV at `[across, down]`.
    pub fn uv(&self, at: DVec2) -> DVec2 {
        let [origin, right, below, _] = self.uvs;
        origin + (right - origin) * at.x + (below - origin) * at.y
    }

    /// The `[across, down]` that shows this UV, or none if the face's UV has no area.
    pub fn locate(&self, uv: DVec2) -> Option<DVec2> {
        let [origin, right, below, _] = self.uvs;
        let along = |edge: DVec2| (uv - origin).dot(edge) / edge.length_squared();
        Some(DVec2::new(along(right - origin), along(below - origin))).filter(|at| at.is_finite())
    }

    pub fn area(&self) -> f64 {
        let [origin, right, below, _] = self.corners;
        (right - origin).cross(below - origin).length()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(Side::North, [1.0, 2.0, 0.0], [0.0, 0.0, 0.0])]
    #[case(Side::East, [1.0, 2.0, 3.0], [1.0, 0.0, 0.0])]
    #[case(Side::South, [0.0, 2.0, 3.0], [1.0, 0.0, 3.0])]
    #[case(Side::West, [0.0, 2.0, 0.0], [0.0, 0.0, 3.0])]
    #[case(Side::Up, [0.0, 2.0, 0.0], [1.0, 2.0, 3.0])]
    #[case(Side::Down, [0.0, 0.0, 3.0], [1.0, 0.0, 0.0])]
    fn textures_run_from_top_left(#[case] side: Side, #[case] first: [f64; 3], #[case] last: [f64; 3]) {
        let quad = Quad::new(&Cube { to: [1.0, 2.0, 3.0], ..Cube::default() }, side, &DAffine3::IDENTITY);
        assert_eq!([quad.corners[0], quad.corners[3]], [first.into(), last.into()]);
    }

    #[test]
    fn rotation_turns_the_texture_clockwise() {
        let mut cube = Cube { to: [1.0; 3], ..Cube::default() };
        cube.faces[0].uv = [0.0, 0.0, 4.0, 2.0];
        cube.faces[0].rotation = 90;
        let quad = Quad::new(&cube, Side::North, &DAffine3::IDENTITY);
        assert_eq!(quad.locate(DVec2::ZERO), Some(DVec2::X));
        assert_eq!(quad.uv(DVec2::ZERO), DVec2::new(0.0, 2.0));
    }
}
