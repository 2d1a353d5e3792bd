//! Groups, locators, and moving things between parents.

use bbmcp_protocol::{
    Error, Group, Locator, NodeKind, Vec3,
    limits::{MAX_GROUP_DEPTH, MAX_NAME_BYTES},
};

use crate::outline::Element;
use crate::reading::HasGroups;
use crate::{Draft, Id};

/// Where a group or locator stands. What is absent stays.
#[derive(Clone, Copy, Debug, Default)]
pub struct Joint {
    pub origin: Option<Vec3>,
    pub rotation: Option<Vec3>,
}

impl<R: HasGroups> Draft<R> {
    pub fn add_group(&mut self, name: String, parent: Option<Id>, joint: Joint) -> Result<Id, Error> {
        let origin = if self.project.features.centered_grid { [0.0; 3] } else { [8.0; 3] };
        let id = self.insert(Element::Group(Group { origin, ..Group::default() }), name, parent)?;
        self.set_joint(id, joint)?;
        Ok(id)
    }

    pub fn add_locator(&mut self, name: String, parent: Option<Id>, joint: Joint) -> Result<Id, Error> {
        self.require(self.project.features.locators, "", "locators")?;
        self.check_locator(&name, parent, None)?;
        let position = parent.and_then(|parent| self.as_group(parent)).map_or([0.0; 3], |bone| bone.origin);
        let id = self.insert(Element::Locator(Locator { position, ..Locator::default() }), name, parent)?;
        self.set_joint(id, joint)?;
        Ok(id)
    }

    pub fn set_joint(&mut self, id: Id, joint: Joint) -> Result<(), Error> {
        if joint.rotation.is_some_and(|angles| angles != [0.0; 3]) {
            self.require(
                self.project.features.bone_rig,
                "rotation",
                "rotated groups. Once its cubes exist, edit_model's op \"rotate\" turns them together",
            )?;
        }
        self.reshaped.by.insert(id, self.path().clone());
        if let Element::Group(Group { origin, rotation, .. })
        | Element::Locator(Locator { position: origin, rotation, .. }) = self.outline.get_mut(id)
        {
            *origin = joint.origin.unwrap_or(*origin);
            *rotation = joint.rotation.unwrap_or(*rotation);
        }
        Ok(())
    }

    pub fn rename(&mut self, id: Id, name: String) -> Result<(), Error> {
        self.check_name_length(&name)?;
        match self.kind(id) {
            _ if self.name(id) == name => return Ok(()),
            NodeKind::Group => self.check_group_name(&name, Some(id))?,
            NodeKind::Locator => self.check_locator(&name, self.outline.parent(id), Some(id))?,
            _ => {}
        }
        self.outline.rename(id, name);
        Ok(())
    }

    /// Moves an element to the end of a group or of the root, unless it is there already. Coordinates stay.
    pub fn reparent(&mut self, id: Id, field: &str, parent: Option<Id>) -> Result<(), Error> {
        let uuid = parent.map(|parent| self.uuid(parent).clone());
        if self.outline.get(id).parent() == uuid.as_ref() {
            return Ok(());
        }
        if let Some(parent) = parent.filter(|&to| to == id || self.outline.ancestors(to).any(|up| up == id)) {
            let (group, parent) = (self.name(id), self.name(parent));
            let message = format!("{group:?} cannot go into {parent:?}, which is itself or lies inside it.");
            return Err(self.invalid(field, message));
        }
        match self.kind(id) {
            NodeKind::Group => self.check_depth(parent, self.height(id))?,
            NodeKind::Locator => self.check_locator(self.name(id), parent, Some(id))?,
            _ => {}
        }
        self.outline.move_to(id, uuid, None);
        Ok(())
    }
}

impl<R> Draft<R> {
    /// Cubes may share names, so no other needs to be known.
    pub fn rename_cube(&mut self, id: Id, name: String) -> Result<(), Error> {
        self.check_name_length(&name)?;
        self.outline.rename(id, name);
        Ok(())
    }

    /// As `reparent`, for what can lie anywhere.
    pub fn reparent_cube(&mut self, id: Id, parent: Option<Id>) {
        let uuid = parent.map(|parent| self.uuid(parent).clone());
        if self.outline.get(id).parent() != uuid.as_ref() {
            self.outline.move_to(id, uuid, None);
        }
    }

    /// Removes a group and leaves its children in its place. Needs the outline within it read.
    pub fn dissolve(&mut self, group: Id) -> Result<(), Error> {
        let (uuid, parent) = (self.uuid(group).clone(), self.outline.get(group).parent().cloned());
        let children: Vec<_> = self.outline.children(group).collect();
        if let Some(locator) =
            children.iter().find(|id| parent.is_none() && self.kind(**id) == NodeKind::Locator)
        {
            let message = format!(
                "The locator {:?} would lie in no bone. Move or delete it first.",
                self.name(*locator)
            );
            return Err(self.invalid("keep_children", message));
        }
        if !children.is_empty() && self.as_group(group).is_some_and(|group| group.rotation != [0.0; 3]) {
            self.note(format!("The children of {:?} no longer have its rotation.", self.name(group)));
        }
        for child in children {
            self.outline.move_to(child, parent.clone(), Some(uuid.clone()));
        }
        self.remove(group);
        Ok(())
    }

    /// Levels of groups from this one down, itself included.
    fn height(&self, group: Id) -> usize {
        let below = |level: &Vec<Id>| {
            let children = level.iter().flat_map(|id| self.outline.children(*id));
            let groups: Vec<_> = children.filter(|id| self.kind(*id) == NodeKind::Group).collect();
            (!groups.is_empty()).then_some(groups)
        };
        std::iter::successors(Some(vec![group]), below).count()
    }

    pub(crate) fn check_depth(&self, parent: Option<Id>, height: usize) -> Result<(), Error> {
        let above = parent.map_or(0, |parent| self.outline.ancestors(parent).count() + 1);
        if above + height > MAX_GROUP_DEPTH as usize {
            let message = format!("Groups nest at most {MAX_GROUP_DEPTH} deep. Choose a shallower parent.");
            return Err(self.invalid("", message));
        }
        Ok(())
    }

    pub(crate) fn namesake(&self, name: &str, kind: NodeKind, except: Option<Id>) -> Option<Id> {
        self.outline.named_ignoring_case(name).find(|id| self.kind(*id) == kind && Some(*id) != except)
    }

    pub(crate) fn check_name_length(&self, name: &str) -> Result<(), Error> {
        if name.len() > MAX_NAME_BYTES {
            return Err(self.invalid("name", format!("A name has at most {MAX_NAME_BYTES} bytes.")));
        }
        Ok(())
    }

    pub(crate) fn check_group_name(&self, name: &str, group: Option<Id>) -> Result<(), Error> {
        match self.namesake(name, NodeKind::Group, group).filter(|_| self.project.features.bone_rig) {
            Some(taken) => Err(self.invalid(
                "name",
                format!("The bone {:?} exists. Bone names must differ by more than case.", self.name(taken)),
            )),
            None => Ok(()),
        }
    }

    /// A geometry file lists locators by name within their bone, so others would be lost on export.
    fn check_locator(&self, name: &str, parent: Option<Id>, locator: Option<Id>) -> Result<(), Error> {
        if parent.is_none() {
            return Err(self.invalid("", "A locator must lie in a bone. Name its parent."));
        }
        match self.namesake(name, NodeKind::Locator, locator) {
            Some(_) => {
                Err(self.invalid("name", format!("The locator {name:?} exists. Choose another name.")))
            }
            None => Ok(()),
        }
    }
}
