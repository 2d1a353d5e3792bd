//! The size that UVs are measured in.

use bbmcp_protocol::{Error, ErrorCode};
use serde_json::json;

use crate::Draft;
use crate::reading::HasCubes;

impl<R> Draft<R> {
    /// UVs keep their numbers.
    pub fn set_resolution(&mut self, size: [u32; 2]) {
        self.project.settings.resolution = size;
    }
}

impl<R: HasCubes> Draft<R> {
    /// UVs keep their places.
    pub fn rescale_resolution(&mut self, size: [u32; 2]) -> Result<(), Error> {
        let current = std::mem::replace(&mut self.project.settings.resolution, size);
        let ([old, _], [width, height]) = (current, size);
        if current.contains(&0)
            || width != height
            || width == old
            || !width.max(old).is_multiple_of(width.min(old))
        {
            let message = format!(
                "rescale_existing_uv: UVs cannot be rescaled from {old}×{} to {width}×{height}. The new size must \
                 be square, and its width a whole multiple or divisor of the old one, not equal to it.",
                current[1]
            );
            let details = json!({ "current": current, "requested": size });
            return Err(Error::new(ErrorCode::InvalidParams, message).with(details));
        }
        self.require_no_meshes("rescale_existing_uv")?;
        let factor = [0, 1].map(|axis| f64::from(size[axis]) / f64::from(current[axis]));
        for id in self.cube_ids() {
            if self.cube(id).box_uv {
                self.note("A box-UV cube's faces keep their size: only its offset was rescaled.");
            }
            self.change_cube(id, |cube| {
                if cube.box_uv {
                    cube.uv_offset = [0, 1].map(|axis| (cube.uv_offset[axis] * factor[axis]).floor());
                    return;
                }
                for face in &mut cube.faces {
                    face.uv = [0, 1, 2, 3].map(|index| face.uv[index] * factor[index % 2]);
                }
            });
        }
        Ok(())
    }
}
