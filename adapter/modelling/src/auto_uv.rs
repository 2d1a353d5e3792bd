//! Face UVs that follow a cube's shape.

use bbmcp_protocol::{AutoUv, Cube, Side};
use bbmcp_scene::glam::{DVec2, DVec3};
use bbmcp_scene::{Bounds, right_and_up};

/// Width and height of one side of a box of this size.
pub(crate) fn side_size(size: impl Into<DVec3>, side: Side) -> DVec2 {
    let (size, (right, up)) = (size.into(), right_and_up(side));
    DVec2::new(size.dot(right), size.dot(up)).abs()
}

/// Brings per-face UVs in line with the cube's shape, as its auto-UV mode asks.
pub(crate) fn follow_shape(cube: &mut Cube, resolution: [u32; 2], centred: bool) {
    if cube.box_uv || cube.auto_uv == AutoUv::Off {
        return;
    }
    let limit = DVec2::from(resolution.map(f64::from));
    for side in Side::ALL {
        let face = cube.face(side);
        let mut size = side_size(cube.size(), side);
        let (start, flip) = if cube.auto_uv == AutoUv::Position {
            (position(cube, side, limit, centred), DVec2::ONE)
        } else {
            let [x1, y1, x2, y2] = face.uv;
            if face.rotation % 180 == 90 {
                size = DVec2::new(size.y, size.x);
            }
            (DVec2::new(x1, y1), DVec2::new(x2 - x1, y2 - y1).map(|span| if span < 0.0 { -1.0 } else { 1.0 }))
        };
        // A face that would leave the texture is first cut to its size, then slid back in.
        let span = size.min(limit) * flip;
        let start = start.min(limit - span.max(DVec2::ZERO)).max(-span.min(DVec2::ZERO));
        cube.face_mut(side).uv = [start.x, start.y, start.x + span.x, start.y + span.y].map(crate::tidy);
    }
}

/// The top left corner of a side, on a texture that covers the block's side.
fn position(cube: &Cube, side: Side, limit: DVec2, centred: bool) -> DVec2 {
    let shift = if centred { DVec3::new(8.0, 0.0, 8.0) } else { DVec3::ZERO };
    let shape = Bounds { min: DVec3::from(cube.from) + shift, max: DVec3::from(cube.to) + shift };
    let along = |direction: DVec3, limit: f64| {
        let least = shape.min.dot(direction).min(shape.max.dot(direction));
        if direction.element_sum() < 0.0 { limit + least } else { least }
    };
    let (right, up) = right_and_up(side);
    DVec2::new(along(right, limit.x), along(-up, limit.y))
}
