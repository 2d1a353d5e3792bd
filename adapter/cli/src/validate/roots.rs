//! All resource roots as one. Names are matched exactly, as inside a jar, whatever the disk does about case.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use bbmcp_rules::{
    Kind, Location, file_text,
    java::{Assets, Links},
};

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
    /// The models that another names as its parent. Finding them reads every model, so it waits until asked.
    parents: OnceLock<HashSet<String>>,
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

    fn has_child(&self, path: &str) -> Option<bool> {
        let models = self
            .files
            .keys()
            .filter(|resource| Location::new(resource).and_then(Location::kind) == Some(Kind::JavaModel));
        Some(
            self.parents
                .get_or_init(|| models.filter_map(|model| self.links(model)?.parent_path()).collect())
                .contains(path),
        )
    }
}
