//! Java block and item models.

mod needs;

pub use needs::{COORDINATE_RANGE, Need, block_version, cube_need, light_need, rotation_need};
