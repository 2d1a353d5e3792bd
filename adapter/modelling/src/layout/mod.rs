//! Where faces lie on their texture.

use bbmcp_protocol::{AutoUv, Cube};

/// Whether nobody has given the cube a place on the texture yet.
pub(crate) fn is_unplaced(cube: &Cube) -> bool {
    cube.auto_uv == AutoUv::Size && (!cube.box_uv || cube.uv_offset == [0.0; 2])
}
