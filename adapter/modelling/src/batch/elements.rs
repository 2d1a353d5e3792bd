//! The edits that make a bone, cube or locator, or with a target change one.

use bbmcp_protocol::{Cube, Error, NodeKind};

use super::{Batch, Request};
use crate::{Id, Joint, Mapping, Shape};

impl Request {
    fn joint(&self) -> Joint {
        Joint { origin: self.pivot, rotation: self.rotation }
    }

    fn mapping(&self) -> Option<Mapping> {
        let Self { box_uv, uv_offset, mirror_uv, .. } = *self;
        let given = box_uv.is_some() || uv_offset.is_some() || mirror_uv.is_some();
        given.then_some(Mapping { box_uv, uv_offset, mirror_uv, faces: Vec::new() })
    }
}

/// Whether a cube's origin was ever chosen. One that was not stays at zero, where exports leave it out.
pub(super) fn has_pivot(cube: &Cube) -> bool {
    cube.rotation != [0.0; 3] || cube.origin != [0.0; 3]
}

impl Batch<'_> {
    /// Finds the targets, and gives them the request's name and parent.
    fn updated(&mut self, request: &Request, kind: NodeKind) -> Result<Vec<Id>, Error> {
        let (ids, parent) = (self.targets(request, &[kind])?, self.parent(request)?);
        for &id in &ids {
            if let Some(parent) = parent {
                self.draft.reparent(id, "parent", parent)?;
            }
            if let Some(name) = &request.name {
                // A cube that is called after its bone stays so.
                let is_namesake = |child: &Id| {
                    self.draft.kind(*child) == NodeKind::Cube
                        && self.draft.name(*child) == self.draft.name(id)
                };
                let namesakes: Vec<_> = self.draft.outline.children(id).filter(is_namesake).collect();
                std::iter::once(id)
                    .chain(namesakes)
                    .try_for_each(|id| self.draft.rename(id, name.clone()))?;
            }
        }
        Ok(ids)
    }

    pub(super) fn bone(&mut self, request: &Request) -> Result<(), Error> {
        let has_cube = request.from.is_some() || request.to.is_some() || request.inflate.is_some();
        if request.target.is_some() {
            if has_cube {
                return Err(self
                    .draft
                    .invalid("op", "A bone has no from, to or inflate. Change its cube with op \"cube\"."));
            }
            let ids = self.updated(request, NodeKind::Group)?;
            return ids.into_iter().try_for_each(|id| self.draft.set_joint(id, request.joint()));
        }
        let (name, parent) = (self.need("name", &request.name)?, self.parent(request)?.flatten());
        let centre = request
            .from
            .zip(request.to)
            .map(|(from, to)| [0, 1, 2].map(|axis| from[axis].midpoint(to[axis])));
        let inherited = parent.and_then(|parent| self.draft.as_group(parent)).map(|bone| bone.origin);
        let joint = Joint { origin: request.pivot.or(centre).or(inherited), ..request.joint() };
        let bone = self.draft.add_group(name.clone(), parent, joint)?;
        if has_cube {
            let cube = Request {
                from: request.from,
                to: request.to,
                inflate: request.inflate,
                ..Request::default()
            };
            self.new_cube(&cube, name.clone(), Some(bone))?;
        }
        Ok(())
    }

    pub(super) fn locator(&mut self, request: &Request) -> Result<(), Error> {
        if request.target.is_some() {
            let ids = self.updated(request, NodeKind::Locator)?;
            return ids.into_iter().try_for_each(|id| self.draft.set_joint(id, request.joint()));
        }
        let (name, parent) = (self.need("name", &request.name)?, self.parent(request)?.flatten());
        self.draft.add_locator(name.clone(), parent, request.joint()).map(drop)
    }

    pub(super) fn cube(&mut self, request: &Request) -> Result<(), Error> {
        if request.target.is_none() {
            let name = request.name.clone().unwrap_or_else(|| "cube".to_owned());
            return self.new_cube(request, name, self.parent(request)?.flatten()).map(drop);
        }
        for id in self.updated(request, NodeKind::Cube)? {
            self.draft.set_shape(id, self.shape(request, self.draft.cube(id))?)?;
            if let Some(mapping) = request.mapping() {
                self.draft.set_mapping(id, &mapping)?;
            }
            self.cube_properties(id, request)?;
        }
        Ok(())
    }

    pub(super) fn new_cube(
        &mut self,
        request: &Request,
        name: String,
        parent: Option<Id>,
    ) -> Result<Id, Error> {
        self.need("from", &request.from)?;
        self.need("to", &request.to)?;
        let shape = self.shape(request, &Cube::default())?;
        let id = self.draft.add_cube(name, parent, shape, &request.mapping().unwrap_or_default())?;
        self.cube_properties(id, request)?;
        Ok(id)
    }

    fn shape(&self, request: &Request, cube: &Cube) -> Result<Shape, Error> {
        let (from, to) = (request.from.unwrap_or(cube.from), request.to.unwrap_or(cube.to));
        if let Some(axis) = (0..3).find(|&axis| from[axis] > to[axis] && cube.from[axis] <= cube.to[axis]) {
            let (name, from, to) = (["x", "y", "z"][axis], from[axis], to[axis]);
            let message = format!(
                "{name} runs from {from} down to {to}, which turns the cube inside out. Swap the two."
            );
            return Err(self.draft.invalid("to", message));
        }
        let first_turn = request.rotation.is_some_and(|angles| angles != [0.0; 3]) && !has_pivot(cube);
        let centre = first_turn.then(|| [0, 1, 2].map(|axis| from[axis].midpoint(to[axis])));
        let Request { from, to, rotation, inflate, visible, .. } = *request;
        Ok(Shape { from, to, origin: request.pivot.or(centre), rotation, axis: None, inflate, visible })
    }
}
