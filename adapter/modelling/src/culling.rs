//! Keeps `cullface` true of a face that moves. The game hides such a face whenever a solid block is on that side,
//! which leaves a hole unless that block covers it.

use bbmcp_protocol::{Cube, Side};
use bbmcp_scene::glam::DVec3;
use bbmcp_scene::{Quad, cube_transform, outward};

use crate::{Draft, Id};

const BLOCK_MIDDLE: f64 = 8.0;
const DUST: f64 = 1e-5;

fn corners(cube: &Cube, side: Side) -> [DVec3; 4] {
    Quad::new(cube, side, &cube_transform(cube)).corners
}

/// The side of the block on which a face lies flat and faces out, so that the neighbour there hides it whole.
pub(crate) fn boundary_under(cube: &Cube, side: Side) -> Option<Side> {
    let facing = cube_transform(cube).transform_vector3(outward(side));
    let boundary = Side::ALL
        .into_iter()
        .find(|boundary| facing.dot(outward(*boundary)) > DUST.max(facing.length() - DUST))?;
    let is_on_it = |corner: &DVec3| {
        let from_middle = *corner - BLOCK_MIDDLE;
        from_middle.dot(outward(boundary)) > BLOCK_MIDDLE - DUST
            && from_middle.abs().max_element() < BLOCK_MIDDLE + DUST
    };
    corners(cube, side).iter().all(is_on_it).then_some(boundary)
}

impl<R> Draft<R> {
    /// A culled face that has moved is culled by the boundary that it now lies on, or else not at all.
    pub(crate) fn mend_culling(&mut self, id: Id) {
        if !self.reshaped.culled.remove(&id) || self.outline.is_removed(id) {
            return;
        }
        let (cube, was) = (self.cube(id), self.original_cube(id));
        let mended = Side::ALL.map(|side| {
            let own = cube.face(side).cullface?;
            let stayed = was.is_some_and(|was| corners(was, side) == corners(cube, side));
            if stayed { Some(own) } else { boundary_under(cube, side) }
        });
        if cube.faces.iter().zip(mended).any(|(face, mended)| face.cullface.is_some() && mended.is_none()) {
            self.note("Moved faces that are not on the block's boundary lost their cullface, which would leave holes.");
        }
        self.change_cube(id, |cube| {
            cube.faces.iter_mut().zip(mended).for_each(|(face, mended)| face.cullface = mended)
        });
    }
}
