//! Java models that take their shape from a parent, which stand-in cubes show.

use bbmcp_formats::java::inherited_shape;
use bbmcp_protocol::{Error, Snapshot};

use crate::Draft;
use crate::outline::Element;

impl Draft {
    /// Whether the project may hold stand-ins, which must be read before its first cube is added.
    pub fn inherits_shape(&self) -> bool {
        self.cubes_made == 0 && !self.settings.parent.is_empty()
    }

    /// Needs the whole model read.
    pub(crate) fn set_parent(&mut self, parent: &str) -> Result<(), Error> {
        if self.settings.parent == parent {
            return Ok(());
        }
        parent.clone_into(&mut self.settings.parent);
        self.remove_stand_ins();
        if !self.editable_cubes().is_empty() {
            return Ok(());
        }
        let project = Snapshot {
            settings: self.settings.clone(),
            textures: self.textures().cloned().collect(),
            ..Snapshot::default()
        };
        let (cubes, placeholders) = inherited_shape(&project, &mut || self.mint());
        if cubes.is_empty() && !parent.is_empty() {
            self.note(format!("The shape of {parent} is not built in, so pictures do not show it."));
        }
        if !placeholders.is_empty() {
            let variables: Vec<_> = placeholders.iter().map(|texture| texture.name.as_str()).collect();
            self.note(format!("Paint these, each as paint_texture's `texture`: {}.", variables.join(", ")));
        }
        placeholders.into_iter().for_each(|texture| self.insert_skin(texture));
        for cube in cubes {
            self.worn.extend(cube.faces.iter().filter_map(|face| face.texture.clone()));
            let name = cube.name.clone();
            self.insert(Element::Cube(Box::new(cube)), name, None)?;
        }
        Ok(())
    }

    /// Also the empty variables that only they used.
    pub(crate) fn remove_stand_ins(&mut self) {
        let stand_ins: Vec<_> = self.cubes().filter(|(_, cube)| cube.stand_in).map(|(id, _)| id).collect();
        if stand_ins.is_empty() {
            return;
        }
        stand_ins.into_iter().for_each(|id| _ = self.remove(id));
        let is_used = |uuid| {
            self.cubes().flat_map(|(_, cube)| &cube.faces).any(|face| face.texture.as_ref() == Some(uuid))
        };
        let unused = self
            .textures()
            .filter(|texture| texture.name == format!("#{}", texture.id) && !is_used(&texture.uuid));
        for uuid in unused.map(|texture| texture.uuid.clone()).collect::<Vec<_>>() {
            self.drop_texture(&uuid);
        }
    }
}
