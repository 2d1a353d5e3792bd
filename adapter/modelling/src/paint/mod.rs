//! Painting by cube and face, and reading paint back the same way.

mod atlas;
mod brushes;
mod colour;
mod drawing;
mod noise;
mod painter;
mod palette;
mod readback;
mod shading;
mod solids;
mod stroke;
mod surface;

use std::collections::HashMap;

use bbmcp_protocol::{Error, Side, Uuid};
use bbmcp_scene::Rig;
use image::RgbaImage;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

pub use self::atlas::enlarged;
pub(crate) use self::brushes::TOLERANCE;
pub use self::colour::Colour;
use self::painter::Painter;
pub use self::readback::*;
pub use self::shading::Material;
pub use self::stroke::{Brush, Spread, Stroke};
use self::surface::Surface;
use crate::layout::is_unplaced;
use crate::sheet::Sheet;
use crate::{Draft, Id, PackOptions};

#[derive(Debug, Default)]
pub struct Job {
    pub strokes: Vec<Stroke>,
    /// For every grid. A key may hold several characters.
    pub palette: IndexMap<String, Colour>,
    /// The images that stamps name, by their `path`.
    pub references: HashMap<String, RgbaImage>,
    /// Paint the image as one face, whatever lies on it.
    pub whole_image: bool,
    /// For the faces that get their place now.
    pub density: Option<u32>,
}

impl Job {
    /// Whether a stroke goes by the model's faces, if there are any, rather than over the image.
    pub fn is_on_faces(&self, stroke: &Stroke) -> bool {
        !self.whole_image && (stroke.op != Brush::Recolor || stroke.names_faces() || stroke.within.is_some())
    }
}

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct PaintReport {
    /// Of one frame.
    pub size: [u32; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames: Option<u32>,
    pub pixels_changed: usize,
    /// Cubes that share pixels with a stroke's target, so changed with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also_changed: Vec<String>,
    /// Of the cubes that were painted or placed, those with a face that is wholly transparent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unpainted: Vec<String>,
}

impl Draft {
    /// Needs the whole model read, and the pixels of `sharing_layout`.
    pub fn paint(&mut self, texture: &Uuid, job: &Job) -> Result<PaintReport, Error> {
        self.ensure_pixels(texture)?;
        let before = self.pixels(texture)?.clone();
        let has_cubes = self.cubes().any(|(_, cube)| !cube.stand_in);
        let on_faces = |stroke: &Stroke| has_cubes && job.is_on_faces(stroke);
        let mut reach = Vec::new();
        for (index, stroke) in job.strokes.iter().enumerate() {
            self.at(format_args!("strokes.{index}"));
            if !on_faces(stroke) && stroke.names_faces() {
                let message = "Here the image is painted as a whole, so give no target or faces; choose a variable with `texture`.";
                let is_empty = !has_cubes && !job.whole_image && self.settings.parent.is_empty();
                return Err(self.invalid(
                    "",
                    if is_empty {
                        "The model has no cubes. Add them with edit_model first."
                    } else {
                        message
                    },
                ));
            }
            reach.push(on_faces(stroke).then(|| self.reach(texture, stroke)).transpose()?);
        }
        self.at("");
        let on_faces = reach.iter().any(Option::is_some);
        let placed = if on_faces { self.place_new(texture, job.density)? } else { Vec::new() };
        let frames = job.strokes.iter().filter_map(|stroke| stroke.frame).max().map_or(1, |last| last + 1);
        if frames > self.sheet(texture)?.frames {
            self.set_frames(texture, frames)?;
        }

        let mut painter = Painter::new(self, texture, job)?;
        painter.check_size(&reach)?;
        for (index, (stroke, cubes)) in job.strokes.iter().zip(&reach).enumerate() {
            painter.paint(stroke, cubes.as_deref(), index)?;
        }
        let report = painter.report(&before, self.is_drawn(texture).then_some(&placed));
        let image = painter.image;
        self.store_pixels(texture, image);
        if has_cubes && !self.is_drawn(texture) {
            self.note("The model is drawn with another texture. manage_texture's show switches to this one.");
        }
        Ok(report)
    }

    /// The cubes that a stroke is about, made to show the texture where it names them.
    fn reach(&mut self, texture: &Uuid, stroke: &Stroke) -> Result<Vec<Id>, Error> {
        let Some(targets) = &stroke.target else {
            let cubes = self.editable_cubes();
            self.adopt_bare_faces(texture, &cubes);
            return Ok(cubes);
        };
        let cubes = self.select_cubes("target", targets)?;
        self.adopt_bare_faces(texture, &cubes);
        // A blank Java texture is meant for these faces, not as a variant of theirs.
        let is_second =
            self.format.has_texture_variables() && !self.is_drawn(texture) && self.is_blank(texture);
        for &id in &cubes {
            let is_elsewhere = |side: &&Side| {
                let cube = self.cube(id);
                !self.features.single_texture
                    && !cube.face(**side).disabled
                    && (is_second || !self.lies_on(cube, **side, texture))
            };
            let sides: Vec<_> = stroke.sides().iter().filter(is_elsewhere).copied().collect();
            if !sides.is_empty() {
                self.note(format!(
                    "Faces that had another texture now show {:?}.",
                    self.texture(texture).name
                ));
                self.apply_texture(texture, &[id], Some(&sides));
            }
        }
        Ok(cubes)
    }

    /// Returns the cubes that it placed.
    fn place_new(&mut self, texture: &Uuid, density: Option<u32>) -> Result<Vec<Id>, Error> {
        let cubes: IndexSet<_> = self.faces_on(texture).map(|(id, ..)| id).collect();
        let new: Vec<_> = cubes.iter().copied().filter(|id| is_unplaced(self.cube(*id))).collect();
        if new.is_empty() {
            if density.is_some() {
                self.note(
                    "density applies only to faces that have no place yet. pack_uv changes it for the rest.",
                );
            }
            return Ok(new);
        }
        let from_scratch =
            new.len() == cubes.len() && self.sharing_layout(texture).iter().all(|uuid| self.is_blank(uuid));
        // In a Java project the resolution says nothing about how large a further texture should be.
        let shrink = from_scratch
            && self.format.has_texture_variables()
            && self.skins.len() > 1
            && self.skins[texture].is_new();
        self.lay_out(
            texture,
            new.clone(),
            !from_scratch,
            true,
            PackOptions { density, shrink, ..PackOptions::default() },
        )?;
        Ok(new)
    }

    pub(crate) fn rig(&self) -> Rig<'_> {
        let mut groups: Vec<_> = self.outline.ids().filter_map(|id| Some((id, self.as_group(id)?))).collect();
        groups.sort_by_cached_key(|(id, _)| self.outline.ancestors(*id).count());
        Rig::rest(self.features, groups.into_iter().map(|(_, group)| group))
    }

    fn surfaces(&self, texture: &Uuid, sheet: Sheet) -> IndexMap<(Id, Side), Surface> {
        let rig = self.rig();
        let faces = self.faces_on(texture).filter(|(_, cube, _)| !cube.stand_in);
        faces
            .map(|(id, cube, side)| ((id, side), Surface::of_face(id, cube, side, sheet, &rig.cube(cube))))
            .collect()
    }

    fn surface_name(&self, surface: &Surface) -> String {
        surface.cube.map_or("the image".to_owned(), |id| {
            format!("the {} face of {:?}", surface.side.name(), self.name(id))
        })
    }
}
