//! The index, as the rules for Java models ask it.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
    sync::{Arc, OnceLock},
};

use bbmcp_assets::{Place, index::Index};
use bbmcp_rules::{
    file_text,
    java::{Assets, Links, Usage},
};

use super::files::read;

pub struct Resources<'a> {
    pub index: &'a Index,
    namespaces: HashSet<&'a str>,
    /// Many models share a parent, which is read once.
    links: HashMap<&'a str, OnceLock<Option<Arc<Links>>>>,
}

impl<'a> Resources<'a> {
    pub fn new(index: &'a Index) -> Self {
        let places: Vec<_> = index.paths().filter_map(Place::in_assets).collect();
        Self {
            index,
            namespaces: places.iter().map(|place| place.namespace).collect(),
            links: places.iter().map(|place| (place.resource(), OnceLock::new())).collect(),
        }
    }
}

impl Assets for Resources<'_> {
    fn exists(&self, path: &str) -> bool {
        self.links.contains_key(path) || self.namespaces.contains(path)
    }

    fn links(&self, path: &str) -> Option<Arc<Links>> {
        let read = || Links::read(&file_text(&read(Path::new(self.index.get(path)?)).ok()?)).map(Arc::new);
        self.links.get(path)?.get_or_init(read).clone()
    }

    fn usage(&self, path: &str) -> Option<Usage> {
        self.index.referrers(path).map(|(_, usage)| usage).max()
    }
}
