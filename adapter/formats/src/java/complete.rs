//! Puts back into Blockbench's export what it leaves out although the game would notice.

use std::collections::HashSet;

use bbmcp_protocol::{DisplayTransform, Snapshot};
use serde_json::json;

use super::link;
use crate::{
    layout::{self, Json},
    write_back::amend,
};

/// What of a model's file Blockbench would not export again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declared {
    /// Texture variables. One that no face uses may still serve a child, a parent or a mod's loader.
    variables: HashSet<String>,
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
        let rounded: Vec<_> =
            settings.extra_keys.iter().filter(|(_, value)| is_rounded(&(*value).into())).collect();
        if self.variables.is_empty() && self.neutral_slots.is_empty() && rounded.is_empty() {
            return export;
        }
        amend(export, |model| {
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
    amend(export, |model| {
        links.iter().for_each(|(variable, id)| model["textures"][variable] = id.as_str().into())
    })
}

fn is_rounded(value: &Json) -> bool {
    match value {
        Json::Number(number) => layout::round(*number) != *number,
        Json::Array(items) => items.iter().any(is_rounded),
        Json::Object(members) => members.values().any(is_rounded),
        _ => false,
    }
}
