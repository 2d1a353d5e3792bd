//! Reading inside the folder that a person approved: never above it, never through a link, and nothing hidden.

use std::{fs, path::PathBuf, sync::Arc};

use indexmap::IndexSet;
use walkdir::{DirEntry, WalkDir};

use super::{Index, Memory, slashed, walk::entries};
use crate::{AssetKind, Place, layout::Folder, names::folder_of, roots};

/// How deep below the approved folder other modules' roots are looked for.
const ROOT_DEPTH: usize = 7;
/// And among how many entries, as that folder may be a whole home.
const ROOT_SEARCH: usize = 100_000;

pub struct Granted {
    /// With a last `/`.
    folder: String,
    memory: Arc<Memory>,
}

impl Granted {
    pub fn new(folder: &str, memory: Arc<Memory>) -> Self {
        Self { folder: format!("{}/", folder.trim_end_matches('/')), memory }
    }

    /// The part of `folder` that may be read.
    fn reach(&self, folder: &str) -> Option<PathBuf> {
        let folder = format!("{}/", folder.trim_end_matches('/'));
        let mut reached = PathBuf::from(&self.folder);
        if self.folder.starts_with(&folder) {
            return Some(reached);
        }
        for name in folder.strip_prefix(&self.folder)?.split_terminator('/') {
            reached.push(name);
            if name.starts_with('.') || !fs::symlink_metadata(&reached).ok()?.is_dir() {
                return None;
            }
        }
        Some(reached)
    }

    fn below(&self, folder: &str, depth: usize) -> impl Iterator<Item = DirEntry> + use<> {
        let walks = self.reach(folder).map(|folder| {
            entries(WalkDir::new(&folder).min_depth(1).max_depth(depth), &slashed(&folder))
                .collect::<Vec<_>>()
        });
        walks.into_iter().flatten().flatten()
    }

    /// The names of the folders in `root`.
    pub(super) fn folders_in(&self, root: &str) -> Vec<String> {
        let inside = self.below(root, 1).filter(|_| format!("{root}/").starts_with(&self.folder));
        let folders = inside.filter(|entry| entry.file_type().is_dir());
        folders.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }

    /// Of the files beside `file`, and in its namespace in each root that is built with its own.
    pub(super) fn index_near(&self, file: &str, kind: AssetKind) -> Index {
        self.index(file, near(file, kind))
    }

    /// As [`Self::index_near`], with all roots of the approved folder.
    pub(super) fn index_all(&self, file: &str, kind: AssetKind) -> Index {
        let own = Place::in_assets(file).map(|place| place.root.to_owned());
        let walker = WalkDir::new(&self.folder).max_depth(ROOT_DEPTH);
        let found = entries(walker, &self.folder).take(ROOT_SEARCH).flatten();
        let found = found.filter(|entry| entry.file_type().is_dir() && entry.file_name() == "assets");
        let roots = own.iter().flat_map(|root| roots::search_order(root));
        let roots = roots.chain(found.map(|entry| slashed(entry.path()).trim_end_matches('/').to_owned()));
        self.index(file, if own.is_some() { roots.collect() } else { near(file, kind) })
    }

    fn index(&self, file: &str, folders: IndexSet<String>) -> Index {
        let found = folders.iter().flat_map(|folder| self.below(folder, usize::MAX));
        let files = found.chain(self.below(folder_of(file), 1)).filter(|entry| entry.file_type().is_file());
        let paths: IndexSet<_> = files.map(|entry| slashed(entry.path())).collect();
        Index::new(paths.into_iter().collect(), self.memory.clone())
    }
}

fn near(file: &str, kind: AssetKind) -> IndexSet<String> {
    let homes = Place::of(file, kind).into_iter().flat_map(|place| {
        roots::search_order(place.root).into_iter().map(move |root| format!("{root}/{}", place.namespace))
    });
    homes.flat_map(|home| Folder::ALL.map(|folder| format!("{home}/{}", folder.name))).collect()
}
