//! What belongs to the project as a whole: its UV size and display slots.

use bbmcp_protocol::{Error, ErrorCode, GECKOLIB_FORMAT, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Draft;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DisplaySlot {
    ThirdpersonRighthand,
    ThirdpersonLefthand,
    FirstpersonRighthand,
    FirstpersonLefthand,
    Ground,
    Gui,
    Head,
    Fixed,
    OnShelf,
}

impl DisplaySlot {
    pub fn name(self) -> String {
        json!(self).as_str().unwrap_or_default().to_owned()
    }
}

/// What is absent stays.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    pub translation: Option<Vec3>,
    pub rotation: Option<Vec3>,
    pub scale: Option<Vec3>,
}

impl Draft {
    /// With `rescale`, needs all cubes read.
    pub fn set_resolution(&mut self, size: [u32; 2], rescale: bool) -> Result<(), Error> {
        let current = std::mem::replace(&mut self.settings.resolution, size);
        if !rescale {
            return Ok(());
        }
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
        self.require(!self.has_meshes, "rescale_existing_uv", "way to rescale the UVs of its meshes")?;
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

    pub fn set_display(&mut self, slot: DisplaySlot, placement: Placement) -> Result<(), Error> {
        let is_item = self.format == GECKOLIB_FORMAT
            && matches!(&*self.settings.model_type, "Item" | "Block" | "Armor");
        let lack = "display slots here: Java models have them, and GeckoLib's Item, Block and Armor";
        self.require(self.is_java() || is_item, "", lack)?;
        for (field, values, limit) in
            [("translation", placement.translation, 80.0), ("scale", placement.scale, 4.0)]
        {
            if values.is_some_and(|values| values.iter().any(|value| value.abs() > limit)) {
                self.note(format!("The game clamps a display {field} to ±{limit}."));
            }
        }
        let transform = self.settings.display.entry(slot.name()).or_default();
        transform.translation = placement.translation.unwrap_or(transform.translation);
        transform.rotation = placement.rotation.unwrap_or(transform.rotation);
        transform.scale = placement.scale.unwrap_or(transform.scale);
        Ok(())
    }
}
