//! What a Java model inherits.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use bbmcp_protocol::{Cube, Snapshot, Texture};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{elements, textures, vanilla};
use crate::{
    Imported, Mint, Notes,
    fields::{Fault, Object},
};

/// Whether the game makes this parent in code, so that no file is looked for.
pub fn ends_lineage(parent: &str) -> bool {
    vanilla::is_flat_item(parent) || vanilla::path_of(parent).starts_with("builtin/")
}

/// Whether the model leaves the drawing to code, as a GeckoLib item's does.
pub fn is_drawn_by_code(model: &Value) -> bool {
    let parent = vanilla::path_of(model["parent"].as_str().unwrap_or_default());
    model["elements"].get(0).is_none()
        && model.get("loader").is_none()
        && matches!(parent, "" | "builtin/entity")
}

/// The parents of a model that were found as files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lineage {
    /// Nearest first.
    pub ancestors: Vec<Value>,
    /// The parent at which the walk stopped; none if the last ancestor has no parent.
    pub unresolved: Option<String>,
    /// Whether the model takes over what it inherits, or only shows the inherited shape.
    pub merged: bool,
}

impl Lineage {
    /// Reads `model` with what it inherits.
    pub fn read(&self, model: &Value, mint: Mint) -> Result<Imported, Fault> {
        let whole = self.merge(model);
        let mut imported = super::read(if self.merged { &whole } else { model }, mint)?;
        let parent = imported.project.settings.parent.clone();
        if parent.is_empty() || imported.project.counts.cubes > 0 {
            return Ok(imported);
        }
        let (cubes, placeholders) = stand_ins(&whole, &imported.project, mint);
        if !(vanilla::is_flat_item(&parent) && whole["textures"]["layer0"].is_string()) {
            let shown = if cubes.is_empty() { "" } else { " Pictures show the inherited shape." };
            imported.notes.warn(format!(
                "The model has no elements of its own, so it opens without cubes and keeps its parent {parent}.{shown}"
            ));
        }
        imported.project.textures.extend(placeholders);
        cubes.into_iter().for_each(|cube| imported.add_cube(cube));
        imported.finish()
    }

    /// The model with all that it inherits written into it.
    fn merge<'a>(&self, model: &'a Value) -> Cow<'a, Value> {
        let Some(own) = model.as_object().filter(|_| !self.ancestors.is_empty()) else {
            return Cow::Borrowed(model);
        };
        let mut root = own.clone();
        self.ancestors.iter().for_each(|ancestor| inherit(&mut root, ancestor));
        match &self.unresolved {
            Some(parent) => drop(root.insert("parent".into(), parent.as_str().into())),
            None if has_elements(&root) => drop(root.shift_remove("parent")),
            None => {}
        }
        Cow::Owned(root.into())
    }
}

fn has_elements(root: &Object) -> bool {
    root.get("elements").and_then(Value::as_array).is_some_and(|elements| !elements.is_empty())
}

fn inherit(root: &mut Object, ancestor: &Value) {
    for key in ["textures", "display"] {
        let Some(inherited) = ancestor[key].as_object() else { continue };
        if let Value::Object(own) = root.entry(key).or_insert_with(|| json!({})) {
            for (name, value) in inherited {
                own.entry(name).or_insert_with(|| value.clone());
            }
        }
    }
    for key in ["ambientocclusion", "gui_light"] {
        if let Some(value) = ancestor.get(key) {
            root.entry(key).or_insert_with(|| value.clone());
        }
    }
    if !has_elements(root) && ancestor.as_object().is_some_and(has_elements) {
        root.insert("elements".into(), ancestor["elements"].clone());
    }
}

/// Stand-in cubes for a project whose parent is built in, and textures for the variables that it lacks.
pub fn inherited_shape(project: &Snapshot, mint: Mint) -> (Vec<Cube>, Vec<Texture>) {
    stand_ins(&json!({"parent": project.settings.parent}), project, mint)
}

fn stand_ins(whole: &Value, project: &Snapshot, mint: Mint) -> (Vec<Cube>, Vec<Texture>) {
    let by_id: HashMap<_, _> =
        project.textures.iter().rev().map(|texture| (texture.id.as_str(), texture)).collect();
    let own = |variable: &str| by_id.get(variable).copied();
    let built_in = match whole["parent"].as_str() {
        Some(parent) => vanilla::shape(parent, |variable| own(variable).is_some()),
        None => None,
    };
    let shape = whole.as_object().filter(|root| has_elements(root)).or(built_in.as_ref());
    let Some(shape) = shape else { return Default::default() };

    let mut placeholders: IndexMap<String, Texture> = IndexMap::new();
    let mut texture_for = |name: &str| {
        let (mut variable, mut seen) = (name, HashSet::new());
        while seen.insert(variable) {
            if let Some(texture) = own(variable).or(placeholders.get(variable)) {
                return Some(texture.uuid.clone());
            }
            let Some(value) = whole["textures"].get(variable) else {
                let made =
                    placeholders.entry(variable.into()).or_insert(textures::placeholder(variable, mint));
                return Some(made.uuid.clone());
            };
            // An image that only a parent names stays out, as the export would list it.
            variable = value.as_str()?.strip_prefix('#')?;
        }
        None
    };
    let cubes = elements::read(shape, project.settings.resolution, &mut Notes::default(), &mut texture_for);
    let stand_in = |cube| Cube { uuid: mint(), stand_in: true, ..cube };
    (cubes.unwrap_or_default().into_iter().map(stand_in).collect(), placeholders.into_values().collect())
}
