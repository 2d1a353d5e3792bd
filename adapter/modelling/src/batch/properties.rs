//! Properties of faces, cubes and the model that are not geometry.

use bbmcp_protocol::{AutoUv, Cube, Error, Side};
use bbmcp_rules::java::set_shade;
use bbmcp_scene::{inflated, outward};

use super::{Batch, Cull, GuiLight, Request};
use crate::{Id, Mapping, Placement};

/// Whether a side lies flat on the block's boundary and within it, so that a neighbour hides it whole.
fn is_on_boundary(cube: &Cube, side: Side) -> bool {
    let (shape, direction) = (inflated(cube), outward(side));
    let flush = if direction.element_sum() > 0.0 {
        shape.max.dot(direction) == 16.0
    } else {
        shape.min.dot(direction) == 0.0
    };
    flush && cube.rotation == [0.0; 3] && shape.min.min_element() >= 0.0 && shape.max.max_element() <= 16.0
}

impl Batch<'_> {
    fn java_only(&self, fields: &[(&str, bool)]) -> Result<(), Error> {
        let given = fields.iter().find(|(_, given)| *given);
        given.map_or(Ok(()), |(field, _)| {
            self.draft.require(self.draft.format.has_java_elements(), field, "such property; Java models do")
        })
    }

    pub(super) fn cube_properties(&mut self, id: Id, request: &Request) -> Result<(), Error> {
        let Request { shade, shade_direction_override, light_emission, rescale, .. } = *request;
        self.java_only(&[
            ("shade", shade.is_some()),
            ("shade_direction_override", shade_direction_override.is_some()),
            ("light_emission", light_emission.is_some()),
            ("rescale", rescale.is_some()),
        ])?;
        let version = self.draft.minecraft_version();
        self.draft.change_cube(id, |cube| {
            if let Some(shade) = shade {
                set_shade(cube, shade, version);
            }
            cube.shade_direction = shade_direction_override.or(cube.shade_direction);
            cube.light_emission = light_emission.unwrap_or(cube.light_emission);
            cube.rescale = rescale.unwrap_or(cube.rescale);
        });
        if let Some(version) = self.draft.minecraft_version().filter(|_| request.rotation.is_some()) {
            self.draft.build_in_quarters(id, version);
        }
        if let Some(name) = &request.texture {
            let texture = self.draft.find_texture("texture", name)?;
            self.draft.apply_texture(&texture, &[id], None);
        }
        Ok(())
    }

    pub(super) fn faces(&mut self, request: &Request) -> Result<(), Error> {
        self.java_only(&[("cull", request.cull.is_some()), ("tint", request.tint.is_some())])?;
        if request.uv_rotation.is_some_and(|angle| ![0, 90, 180, 270].contains(&angle)) {
            return Err(self.draft.invalid("uv_rotation", "Must be 0, 90, 180 or 270."));
        }
        let cubes = match &request.target {
            Some(targets) => self.draft.select_cubes("target", targets)?,
            None => self.draft.editable_cubes(),
        };
        self.spend(cubes.len())?;
        let sides = request.faces.as_deref().unwrap_or(&Side::ALL);
        let remapped = request.uv.is_some() || request.uv_rotation.is_some();
        for &id in &cubes {
            let cube = self.draft.cube(id);
            if remapped || (cube.box_uv && request.enabled == Some(false)) {
                let auto_uv =
                    if remapped || !crate::layout::is_unplaced(cube) { AutoUv::Off } else { cube.auto_uv };
                let faces = sides
                    .iter()
                    .map(|&side| (side, request.uv.unwrap_or(cube.face(side).uv), request.uv_rotation));
                let mapping = Mapping { box_uv: Some(false), faces: faces.collect(), ..Mapping::default() };
                self.draft.set_mapping(id, &mapping)?;
                self.draft.change_cube(id, |cube| cube.auto_uv = auto_uv);
            }
            self.draft.change_cube(id, |cube| sides.iter().for_each(|&side| set_face(cube, side, request)));
        }
        if let Some(name) = &request.texture {
            if request.enabled == Some(false) {
                return Err(self.draft.invalid("texture", "A disabled face has no texture."));
            }
            let texture = self.draft.find_texture("texture", name)?;
            self.draft.apply_texture(&texture, &cubes, request.faces.as_deref());
        }
        Ok(())
    }

    pub(super) fn model(&mut self, request: &Request) -> Result<(), Error> {
        self.draft.require(
            self.draft.format.has_java_elements(),
            "op",
            "model properties; Java models do",
        )?;
        if let Some(name) = &request.particle {
            let chosen = self.draft.find_texture("particle", name)?;
            self.draft.skins.iter_mut().for_each(|(uuid, skin)| skin.texture.particle = *uuid == chosen);
        }
        if let Some(version) = &request.minecraft_version {
            self.draft.set_minecraft_version(version)?;
        }
        if let Some(parent) = &request.parent {
            self.draft.set_parent(parent)?;
        }
        let settings = &mut self.draft.settings;
        match request.render_type.as_deref() {
            Some("") => _ = settings.extra_keys.shift_remove("render_type"),
            Some(name) => _ = settings.extra_keys.insert("render_type".to_owned(), name.into()),
            None => {}
        }
        settings.no_ambient_occlusion =
            request.ambient_occlusion.map_or(settings.no_ambient_occlusion, |on| !on);
        settings.front_gui_light =
            request.gui_light.map_or(settings.front_gui_light, |light| light == GuiLight::Front);
        Ok(())
    }

    pub(super) fn display(&mut self, request: &Request) -> Result<(), Error> {
        if let Some(preset) = request.preset {
            self.draft.set_display_preset(preset, request.fit)?;
        } else if request.fit.is_some() {
            self.need("preset", &request.preset)?;
        }
        let placement = Placement {
            translation: request.by,
            rotation: request.rotation,
            scale: request.scale.map(|it| it.each()),
        };
        if request.preset.is_none()
            || placement.translation.or(placement.rotation).or(placement.scale).is_some()
        {
            self.draft.set_display(*self.need("slot", &request.slot)?, placement)?;
        }
        Ok(())
    }
}

fn set_face(cube: &mut Cube, side: Side, request: &Request) {
    let (on_boundary, neighbour) =
        (is_on_boundary(cube, side), cube.faces.iter().find_map(|face| face.texture.clone()));
    let face = cube.face_mut(side);
    if let Some(enabled) = request.enabled.filter(|enabled| *enabled == face.disabled) {
        face.disabled = !enabled;
        face.texture = neighbour.filter(|_| enabled);
    }
    face.tint = request.tint.map_or(face.tint, |index| u32::try_from(index).ok());
    face.cullface = match request.cull {
        None => face.cullface,
        Some(Cull::Auto) => on_boundary.then_some(side),
        Some(Cull::None) => None,
        Some(named) => Some(Side::ALL[named as usize - Cull::North as usize]),
    };
}
