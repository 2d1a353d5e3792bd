//! All resource roots as one. Names are matched exactly, as inside a jar, whatever the disk does about case.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use bbmcp_formats::{assets::file_for, parse_json};
use bbmcp_rules::{
    Kind, Location, file_text,
    java::{Assets, Links, Usage},
};
use serde_json::Value;

use super::{check::read, discover::File};

struct Entry {
    path: PathBuf,
    links: OnceLock<Option<Arc<Links>>>,
}

#[derive(Default)]
pub struct Roots {
    /// By path below `assets/`.
    files: HashMap<String, Entry>,
    namespaces: HashSet<String>,
    /// Finding them reads every model, so it waits until asked.
    usages: OnceLock<HashMap<String, Usage>>,
}

impl Roots {
    pub fn new<'a>(files: impl Iterator<Item = &'a File>) -> Self {
        let mut roots = Self::default();
        for (file, resource) in files.filter_map(|file| Some((file, file.resource()?))) {
            if let Some(place) =
                Location::new(resource).filter(|place| !roots.namespaces.contains(place.namespace))
            {
                roots.namespaces.insert(place.namespace.to_owned());
            }
            roots
                .files
                .entry(resource.to_owned())
                .or_insert_with(|| Entry { path: file.path.clone(), links: OnceLock::new() });
        }
        roots
    }

    fn find_usages(&self) -> HashMap<String, Usage> {
        let models = self
            .files
            .keys()
            .filter(|resource| Location::new(resource).and_then(Location::kind) == Some(Kind::JavaModel));
        let mut usages: HashMap<_, _> =
            models.filter_map(|model| Some((self.links(model)?.parent_path()?, Usage::Parent))).collect();
        let definitions = self.all().filter(|(place, _)| {
            ["blockstates/", "items/"].iter().any(|folder| place.path.starts_with(folder))
        });
        for definition in definitions.filter_map(|(_, path)| parse_json(&read(path).ok()?).ok()) {
            let drawn =
                named_models(&definition).into_iter().filter_map(|id| file_for(id, "models", ".json"));
            usages.extend(drawn.map(|model| (model, Usage::Drawn)));
        }
        usages
    }

    pub fn get(&self, resource: &str) -> Option<&Path> {
        self.files.get(resource).map(|entry| entry.path.as_path())
    }

    pub fn all(&self) -> impl Iterator<Item = (Location<'_>, &Path)> {
        self.files
            .iter()
            .filter_map(|(resource, entry)| Some((Location::new(resource)?, entry.path.as_path())))
    }
}

impl Assets for Roots {
    fn exists(&self, path: &str) -> bool {
        self.files.contains_key(path) || self.namespaces.contains(path)
    }

    fn links(&self, path: &str) -> Option<Arc<Links>> {
        let entry = self.files.get(path)?;
        entry.links.get_or_init(|| Links::read(&file_text(&read(&entry.path).ok()?)).map(Arc::new)).clone()
    }

    fn usage(&self, path: &str) -> Option<Usage> {
        self.usages.get_or_init(|| self.find_usages()).get(path).copied()
    }
}

/// The values of every `model` key, at any depth.
fn named_models(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(named_models).collect(),
        Value::Object(members) => {
            value["model"].as_str().into_iter().chain(members.values().flat_map(named_models)).collect()
        }
        _ => Vec::new(),
    }
}
