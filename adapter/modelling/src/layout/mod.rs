//! Gives faces places of their own on their texture, and takes their paint there.

mod carry;
mod islands;
mod packer;
mod siblings;

use std::collections::HashSet;

use bbmcp_protocol::{AutoUv, Cube, Error, Side, Uuid, limits::MAX_MADE_SIDE};
use bbmcp_scene::box_uv_size;
use bbmcp_scene::glam::{DVec2, UVec2};
use serde::Serialize;

use self::islands::{Island, Move, suits_box};
pub(crate) use self::packer::Occupancy;
pub use self::siblings::OldLayout;
use crate::auto_uv::side_size;
use crate::sheet::{Area, Sheet};
use crate::{Draft, Id, Targets};

/// Whether nobody has given the cube a place on the texture yet.
pub(crate) fn is_unplaced(cube: &Cube) -> bool {
    cube.auto_uv == AutoUv::Size && (!cube.box_uv || cube.uv_offset == [0.0; 2])
}

#[derive(Clone, Debug, Default)]
pub enum Which {
    #[default]
    All,
    /// Cubes that have no place yet.
    New,
    These(Targets),
}

#[derive(Clone, Copy, Debug)]
pub struct PackOptions {
    /// Pixels to a model unit. Without it faces keep their pixels, and new ones match the rest.
    pub density: Option<u32>,
    /// Without it each cube keeps its mode, if that gives all its sides pixels.
    pub box_uv: Option<bool>,
    /// Mirror images share pixels, and so do painted faces that already did.
    pub share: bool,
    /// The texture may become smaller.
    pub shrink: bool,
}

impl Default for PackOptions {
    fn default() -> Self {
        Self { density: None, box_uv: None, share: true, shrink: false }
    }
}

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct PackReport {
    /// Cubes that were given a place.
    pub placed: usize,
    /// Faces that share another's pixels.
    pub shared_faces: usize,
    /// Of one frame, in pixels.
    pub size: [u32; 2],
    pub resolution: [u32; 2],
    /// Other textures whose paint moved too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub carried: Vec<String>,
}

/// One layout under way.
struct Job {
    texture: Uuid,
    options: PackOptions,
    moving: Vec<Id>,
    /// Whatever does not move stays, paint under no face too.
    partial: bool,
    /// Faces take the size that `density` gives them.
    refit: bool,
    /// As it was.
    sheet: Sheet,
    painted: Occupancy,
    /// Pixels to a UV unit afterwards, unless `fixed_resolution`.
    scale: DVec2,
    density: f64,
    /// Other textures are measured in the resolution too, so it must not follow this one's size.
    fixed_resolution: bool,
    optional_box_uv: bool,
}

impl Job {
    fn is_painted(&self, area: Area) -> bool {
        area.pixels(self.sheet.size).any(|pixel| self.painted.is_taken(pixel))
    }

    fn gets_box(&self, cube: &Cube) -> bool {
        let scale = self.options.density.map_or(self.scale.x.round(), f64::from);
        let possible = self.scale == DVec2::splat(scale) && !self.fixed_resolution && suits_box(cube);
        let whole = cube.faces.iter().all(|face| !face.disabled);
        if self.optional_box_uv {
            self.options.box_uv.unwrap_or(cube.box_uv) && possible && whole
        } else {
            cube.box_uv
        }
    }
}

impl Draft {
    /// Needs the whole model read, and the pixels of `sharing_layout`.
    pub fn pack(&mut self, texture: &Uuid, which: &Which, options: PackOptions) -> Result<PackReport, Error> {
        let cubes = match which {
            Which::All => self.editable_cubes(),
            Which::New => {
                self.editable_cubes().into_iter().filter(|id| is_unplaced(self.cube(*id))).collect()
            }
            Which::These(targets) => self.select_cubes("target", targets)?,
        };
        self.adopt_bare_faces(texture, &cubes);
        let refit = options.density.is_some() || matches!(which, Which::These(_));
        self.lay_out(texture, cubes, !matches!(which, Which::All), refit, options)
    }

    pub fn has_new_cubes(&self) -> bool {
        self.cubes().any(|(_, cube)| is_unplaced(cube))
    }

    /// Gives the faces that have no texture this one.
    pub(crate) fn adopt_bare_faces(&mut self, texture: &Uuid, cubes: &[Id]) {
        for &id in cubes {
            let is_bare = |side: &Side| {
                let face = self.cube(id).face(*side);
                !face.disabled && !face.texture.as_ref().is_some_and(|uuid| self.skins.contains_key(uuid))
            };
            let bare: Vec<_> = Side::ALL.into_iter().filter(is_bare).collect();
            let texture = self.shown_texture().unwrap_or(texture).clone();
            if !bare.is_empty() {
                self.worn.insert(texture.clone());
                self.change_cube(id, |cube| {
                    bare.iter().for_each(|side| cube.face_mut(*side).texture = Some(texture.clone()))
                });
            }
        }
    }

    /// The texture on which a resized box has outgrown its place, if there is one.
    pub fn outgrown_texture(&self) -> Option<Uuid> {
        let cube = self.cube(*self.outgrown_cubes().first()?);
        let texture = cube.faces.iter().find_map(|face| self.texture_of(face))?;
        (self.texture(texture).error.is_none() && !self.has_meshes).then(|| texture.clone())
    }

    fn outgrown_cubes(&self) -> Vec<Id> {
        let resized = |(id, size): (&Id, &[f64; 3])| {
            let cube = self.as_cube(*id).filter(|_| !self.outline.is_removed(*id))?;
            (cube.box_uv && box_uv_size(cube) != *size).then_some(*id)
        };
        self.outgrown.iter().filter_map(resized).collect()
    }

    /// Gives resized boxes new places, with their paint stretched to fit.
    pub fn refit_outgrown(&mut self, texture: &Uuid) -> Result<(), Error> {
        let report = self.lay_out(texture, self.outgrown_cubes(), true, true, PackOptions::default())?;
        let [width, height] = report.size;
        self.note(format!(
            "Resized box-UV cubes ({}) got new places on the {width}×{height} texture, their paint stretched to fit.",
            report.placed
        ));
        Ok(())
    }

    pub(crate) fn lay_out(
        &mut self,
        texture: &Uuid,
        mut moving: Vec<Id>,
        partial: bool,
        refit: bool,
        options: PackOptions,
    ) -> Result<PackReport, Error> {
        if self.faces_on(texture).any(|(_, cube, _)| cube.stand_in) {
            return Err(self.invalid("texture", "The parent model fixes this texture's layout."));
        }
        self.require(!self.has_meshes, "", "way to lay out the UVs of its meshes")?;
        self.require(
            options.box_uv.is_none() || self.features.optional_box_uv,
            "box_uv",
            "choice of UV mode",
        )?;
        moving.retain(|id| Side::ALL.into_iter().any(|side| self.lies_on(self.cube(*id), side, texture)));
        let (textures, sheet) = (self.sharing_layout(texture), self.sheet(texture)?);
        let elsewhere = |cube: &Cube, side| {
            !self.features.single_texture
                && self.texture_of(cube.face(side)).is_some()
                && !self.lies_on(cube, side, texture)
        };
        let job = Job {
            texture: texture.clone(),
            options,
            moving,
            partial,
            refit,
            sheet,
            painted: self.painted(&textures, sheet.size),
            scale: options
                .density
                .filter(|_| !partial)
                .map_or(sheet.scale, |density| DVec2::splat(density.into())),
            density: options.density.map_or_else(|| self.usual_density(texture, sheet), f64::from),
            fixed_resolution: self
                .cubes()
                .any(|(_, cube)| Side::ALL.into_iter().any(|side| elsewhere(cube, side))),
            optional_box_uv: self.features.optional_box_uv,
        };

        let moving: HashSet<_> = job.moving.iter().copied().collect();
        let staying = self.covered(&job, |id| !moving.contains(&id));
        let left = self.covered(&job, |id| moving.contains(&id) && !is_unplaced(self.cube(id)));
        let (mut taken, mut vacated, mut dropped) = (staying.clone(), Occupancy::new(sheet.size), 0);
        let under_any = self.covered(&job, |_| true);
        for pixel in Area::whole(sheet.size).pixels(sheet.size) {
            if left.is_taken(pixel) && !staying.is_taken(pixel) {
                vacated.claim(pixel);
            } else if job.painted.is_taken(pixel) {
                taken.claim(pixel);
                dropped += usize::from(!partial && !under_any.is_taken(pixel));
            }
        }
        if dropped > 0 {
            self.note(format!("{dropped} painted pixels lay under no face and were left behind."));
        }

        let mut islands = self.islands(&job);
        islands.sort_by_key(|island| std::cmp::Reverse((island.size.y, island.size.x)));
        let (size, places) = self.arrange(&job, &islands, partial.then_some(&taken))?;
        let moves: Vec<_> = islands
            .iter()
            .zip(&places)
            .flat_map(|(island, place)| {
                island.moves.iter().map(|step| Move { to: step.to.shifted(place.as_dvec2()), ..*step })
            })
            .collect();
        if size != sheet.size || job.moving.iter().any(|id| !is_unplaced(self.cube(*id))) {
            if let Some(path) =
                self.texture(texture).path.as_ref().filter(|_| self.format.has_texture_variables())
            {
                self.note(format!("The layout of {path} changed. Once exported, it no longer suits other models that use it."));
            }
            self.old_layout =
                OldLayout::new(self.texture(texture), self.pixels(texture)?, sheet, under_any, self.features);
        }
        let mut carried = Vec::new();
        for other in &textures {
            if let Some(pixels) = self.carried(&job, other, &moves, size, &vacated)? {
                carried.extend((other != texture).then(|| self.texture(other).name.clone()));
                self.store_pixels(other, pixels);
            }
        }
        self.write_uvs(&job, &islands, &places, size);

        let distinct: HashSet<_> = moves.iter().map(|step| step.to.area()).collect();
        let (placed, shared_faces) = (job.moving.len(), moves.len() - distinct.len());
        Ok(PackReport {
            placed,
            shared_faces,
            size: size.into(),
            resolution: self.settings.resolution,
            carried,
        })
    }

    /// The median of the pixels to a unit on faces that have their place.
    pub(crate) fn usual_density(&self, texture: &Uuid, sheet: Sheet) -> f64 {
        let placed = self
            .faces_on(texture)
            .filter(|(id, cube, _)| !is_unplaced(cube) && !self.outgrown.contains_key(id));
        let of_face = |(_, cube, side)| {
            (sheet.patch(cube, side).size().element_product()
                / side_size(Cube::size(cube), side).element_product())
            .sqrt()
        };
        let mut densities: Vec<_> = placed.map(of_face).filter(|density| density.is_normal()).collect();
        densities.sort_by(f64::total_cmp);
        densities.get(densities.len() / 2).unwrap_or(&sheet.scale.x).round().max(1.0)
    }

    /// The least texture size that holds the islands, and where each goes.
    fn arrange(
        &self,
        job: &Job,
        islands: &[Island],
        taken: Option<&Occupancy>,
    ) -> Result<(UVec2, Vec<UVec2>), Error> {
        let resolution = UVec2::from(self.settings.resolution).max(UVec2::ONE);
        let mut size = match (job.partial, job.options.shrink) {
            (true, _) => job.sheet.size,
            (false, true) if job.fixed_resolution => {
                UVec2::new(16, (16 * resolution.y).div_ceil(resolution.x))
            }
            (false, true) => (job.scale * 16.0).round().as_uvec2().max(UVec2::ONE),
            (false, false) => (job.scale * resolution.as_dvec2()).round().as_uvec2(),
        };
        // The game takes a Java texture, or an animated one, that is not square for a stack of frames.
        let keeps_shape = self.format.has_texture_variables() || job.sheet.frames > 1;
        let needed: u64 = islands
            .iter()
            .map(|island| island.size.as_u64vec2().element_product() / 2)
            .fold(0, u64::saturating_add);
        let is_allowed = |size: UVec2| {
            size.max_element() <= MAX_MADE_SIDE && size.y * job.sheet.frames <= 2 * MAX_MADE_SIDE
        };
        while size == job.sheet.size || is_allowed(size) {
            let mut room = taken.map_or_else(|| Occupancy::new(size), |taken| taken.grown(size));
            let places = islands.iter().map(|island| {
                let place =
                    room.find(island.size, if island.is_box { (job.scale.x as u32).max(1) } else { 1 })?;
                island.moves.iter().for_each(|step| room.take(step.to.shifted(place.as_dvec2()).area()));
                Some(place)
            });
            if needed <= size.as_u64vec2().element_product()
                && let Some(places) = places.collect()
            {
                return Ok((size, places));
            }
            size *= if keeps_shape {
                UVec2::splat(2)
            } else if size.x > size.y {
                UVec2::new(1, 2)
            } else {
                UVec2::new(2, 1)
            };
        }
        let message = format!(
            "The faces do not fit a texture of {MAX_MADE_SIDE} pixels a side. Use a lower density or smaller cubes."
        );
        Err(self.invalid("", message))
    }

    fn write_uvs(&mut self, job: &Job, islands: &[Island], places: &[UVec2], size: UVec2) {
        if !job.fixed_resolution {
            self.settings.resolution = (size.as_dvec2() / job.scale).round().as_uvec2().into();
        }
        let scale = size.as_dvec2() / UVec2::from(self.settings.resolution).as_dvec2();
        if job.partial && scale != job.sheet.scale {
            let faces: Vec<_> = self
                .faces_on(&job.texture)
                .map(|(id, cube, side)| (id, side, job.sheet.patch(cube, side)))
                .collect();
            for (id, side, patch) in faces {
                self.change_cube(id, |cube| {
                    (cube.box_uv, cube.face_mut(side).uv) = (false, patch.to_uv(scale))
                });
            }
        }
        let was_box: HashSet<_> = job.moving.iter().copied().filter(|id| self.cube(*id).box_uv).collect();
        for (island, place) in islands.iter().zip(places) {
            for step in &island.moves {
                self.outgrown.remove(&step.cube);
                self.change_cube(step.cube, |cube| {
                    (cube.auto_uv, cube.box_uv) = (AutoUv::Off, island.is_box);
                    if island.is_box {
                        cube.uv_offset = (place.as_dvec2() / scale).into();
                        cube.face_mut(step.side).rotation = 0;
                    } else {
                        (cube.uv_offset, cube.mirror_uv) = ([0.0; 2], false);
                        cube.face_mut(step.side).uv = step.to.shifted(place.as_dvec2()).to_uv(scale);
                    }
                });
            }
        }
        let lost_box = job
            .moving
            .iter()
            .filter(|id| job.options.box_uv.unwrap_or(was_box.contains(id)) && !self.cube(**id).box_uv);
        let names: Vec<_> = lost_box.map(|id| self.name(*id)).collect();
        if !names.is_empty() {
            let (shown, more) =
                (names[..names.len().min(8)].join(", "), if names.len() > 8 { " and more" } else { "" });
            self.note(format!("Now per-face UV, as box UV cannot give them the right pixels (as with a side under 1 unit): {shown}{more}."));
        }
    }
}
