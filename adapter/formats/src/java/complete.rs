//! Puts back into Blockbench's export what it leaves out although the game would notice.

use bbmcp_protocol::{DisplayTransform, Snapshot};
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::{Value, json, value::RawValue};

use super::link;
use crate::{layout, parse_json, write_back::amend_part};

/// What of a model's file Blockbench would not export again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Declared {
    /// Texture variables. One that no face uses may still serve a child, a parent or a mod's loader.
    variables: IndexSet<String>,
    /// Display slots that change nothing, and thereby cancel the parent's.
    neutral_slots: Vec<String>,
}

impl Declared {
    pub fn of(project: &Snapshot) -> Self {
        let neutral =
            project.settings.display.iter().filter(|(_, slot)| **slot == DisplayTransform::default());
        Self {
            variables: project.textures.iter().map(|texture| texture.id.clone()).collect(),
            neutral_slots: neutral.map(|(name, _)| name.clone()).collect(),
        }
    }

    /// `export` with those of these that `project`, read with its textures, still has, and with all decimals of
    /// the keys that it passes through. Most exports need nothing, and keep their bytes.
    pub fn complete(&self, export: String, project: &Snapshot) -> String {
        let settings = &project.settings;
        let rounded: Vec<_> = settings.extra_keys.iter().filter(|(_, value)| is_rounded(value)).collect();
        if self.variables.is_empty() && self.neutral_slots.is_empty() && rounded.is_empty() {
            return export;
        }
        amend_head(export, |model| {
            for texture in project.textures.iter().filter(|texture| self.variables.contains(&texture.id)) {
                if link(texture) != format!("#{}", texture.id)
                    && model.get("textures").and_then(|listed| listed.get(&texture.id)).is_none()
                {
                    model["textures"][&texture.id] = link(texture).into();
                }
            }
            for slot in self.neutral_slots.iter().filter(|slot| settings.display.contains_key(*slot)) {
                if model.get("display").and_then(|slots| slots.get(slot)).is_none() {
                    model["display"][slot] = json!({});
                }
            }
            for (key, value) in rounded {
                model[key] = value.clone();
            }
        })
    }
}

/// `export` with other ids for some of its texture variables.
pub fn with_links(export: String, links: &[(String, String)]) -> String {
    amend_head(export, |model| {
        links.iter().for_each(|(variable, id)| model["textures"][variable] = id.as_str().into())
    })
}

/// The variables that `file` has for a child or a mod's loader, as none of its faces uses them, and `export` lacks.
pub fn spare_variables(file: &str, export: &str) -> Vec<(String, String)> {
    let (file, export) = (parse_json(file.as_bytes()).unwrap_or_default(), head(export));
    let elements = file["elements"].as_array().map_or(&[][..], Vec::as_slice);
    let faces =
        elements.iter().filter_map(|element| element["faces"].as_object()).flat_map(|faces| faces.values());
    let used: IndexSet<_> =
        faces.filter_map(|face| Some(face["texture"].as_str()?.trim_start_matches('#'))).collect();
    let is_spare = |name: &str| {
        !used.is_empty()
            && !used.contains(name)
            && name != "particle"
            && export["textures"].get(name).is_none()
    };
    let variables = file["textures"].as_object().into_iter().flatten().filter(|(name, _)| is_spare(name));
    variables
        .filter_map(|(name, id)| {
            Some((name.clone(), id.as_str().filter(|id| !id.starts_with('#'))?.to_owned()))
        })
        .collect()
}

/// An export with `null` for its elements and groups, which are nearly all of its text and are not parsed.
pub fn head(export: &str) -> Value {
    let Ok(members) = serde_json::from_str::<IndexMap<String, &RawValue>>(export) else {
        // Blockbench leaves control characters in names unescaped.
        return parse_json(export.as_bytes()).unwrap_or_default();
    };
    let member = |(key, value): (String, &RawValue)| match key.as_str() {
        "elements" | "groups" => (key, Value::Null),
        _ => (key, serde_json::from_str(value.get()).unwrap_or_default()),
    };
    members.into_iter().map(member).collect()
}

/// How many elements an export has. None if it is no strict JSON.
pub fn element_count(export: &str) -> Option<usize> {
    #[derive(Deserialize)]
    struct Model {
        #[serde(default)]
        elements: Vec<IgnoredAny>,
    }
    serde_json::from_str(export).ok().map(|Model { elements }| elements.len())
}

fn amend_head(export: String, change: impl FnOnce(&mut Value)) -> String {
    let before = head(&export);
    amend_part(export, before, change)
}

fn is_rounded(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(is_rounded),
        Value::Object(members) => members.values().any(is_rounded),
        _ => value.as_f64().is_some_and(|number| layout::round(number) != number),
    }
}
