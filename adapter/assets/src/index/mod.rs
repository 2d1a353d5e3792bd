//! Which files a mod has, which copy of each wins, and who refers to which.
//!
//! A command lists the folders that it was given with [`walk`]. A tool puts a [`Question`] to the folder that was
//! [`Granted`] to its client.

mod granted;
mod pairing;
mod questions;
mod references;
mod same_layout;
mod users;
mod walk;

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use rayon::prelude::*;

pub use self::{
    granted::Granted,
    pairing::Partner,
    questions::*,
    references::{Memory, Usage},
    same_layout::{Likeness, SharingLayout},
    users::{Heir, TextureUser},
    walk::{slashed, walk},
};
use crate::{Place, names::stem, roots};

/// Who refers to a resource, and how.
type Referrers = HashMap<String, Vec<(usize, Usage)>>;

/// Names are matched exactly, as inside a jar, whatever the disk does about case.
pub struct Index {
    paths: Vec<String>,
    by_resource: HashMap<String, Vec<usize>>,
    by_stem: OnceLock<HashMap<String, Vec<usize>>>,
    /// Finding them reads every model, so it waits until asked.
    referrers: OnceLock<Referrers>,
    memory: Arc<Memory>,
}

impl Index {
    /// `memory` spares reading the files again that an earlier index read.
    pub fn new(paths: Vec<String>, memory: Arc<Memory>) -> Self {
        let mut by_resource = HashMap::<_, Vec<_>>::new();
        for (number, path) in paths.iter().enumerate() {
            if let Some(place) = Place::in_assets(path) {
                by_resource.entry(place.resource().to_owned()).or_default().push(number);
            }
        }
        Self { paths, by_resource, by_stem: OnceLock::new(), referrers: OnceLock::new(), memory }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(String::as_str)
    }

    fn copies(&self, resource: &str) -> impl Iterator<Item = &str> {
        self.by_resource.get(resource).into_iter().flatten().map(|number| self.paths[*number].as_str())
    }

    /// The resource's file, where all roots are seen as one.
    pub fn get(&self, resource: &str) -> Option<&str> {
        self.copies(resource).next()
    }

    /// The resource's file as a model in `root` gets it: from the roots that are built with its own, or else any.
    pub fn resolve(&self, root: &str, resource: &str) -> Option<&str> {
        let order = roots::search_order(root);
        self.copies(resource).min_by_key(|path| rank(&order, path))
    }

    /// The files that name `resource`, each with what it does with it.
    pub fn referrers(&self, resource: &str) -> impl Iterator<Item = (&str, Usage)> {
        let referrers = self.referrers.get_or_init(|| self.find_referrers()).get(resource);
        referrers.into_iter().flatten().map(|(number, usage)| (self.paths[*number].as_str(), *usage))
    }

    fn find_referrers(&self) -> Referrers {
        let references: Vec<_> = self.paths.par_iter().map(|path| self.memory.references(path)).collect();
        let mut referrers = Referrers::new();
        for (number, references) in references.iter().enumerate() {
            for (resource, usage) in references.iter() {
                referrers.entry(resource.clone()).or_default().push((number, *usage));
            }
        }
        referrers
    }

    /// The files whose names are this one's, but for their endings.
    pub fn namesakes(&self, path: &str) -> impl Iterator<Item = &str> + Clone {
        let by_stem = self.by_stem.get_or_init(|| {
            let mut by_stem = HashMap::<_, Vec<_>>::new();
            for (number, path) in self.paths.iter().enumerate() {
                by_stem.entry(stem(path).to_owned()).or_default().push(number);
            }
            by_stem
        });
        by_stem.get(stem(path)).into_iter().flatten().map(|number| self.paths[*number].as_str())
    }
}

/// How early in `order` the root of `path` comes.
fn rank(order: &[String], path: &str) -> usize {
    let root = Place::in_assets(path).map(|place| place.root);
    order.iter().position(|listed| Some(listed.as_str()) == root).unwrap_or(order.len())
}
