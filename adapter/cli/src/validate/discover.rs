//! Finds the files to check, and the resource roots that they lie in.

use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
};

use bbmcp_formats::assets::sibling_roots;
use bbmcp_rules::{Kind, Location};
use walkdir::{DirEntry, WalkDir};

use super::roots::Roots;

/// Outside `assets/`, these hold copies made by a build, other people's files, or no models.
const SKIPPED_FOLDERS: [&str; 8] = ["build", "bin", "out", "target", "run", "runs", "node_modules", "data"];

pub struct File {
    /// As the user would write it.
    pub shown: String,
    pub path: PathBuf,
    /// Absolute, with `/`.
    pub full: String,
    /// Named on the command line, not found in a folder.
    pub named: bool,
}

impl File {
    /// The path below `assets/`.
    pub fn resource(&self) -> Option<&str> {
        Some(Location::split(&self.full)?.1)
    }

    pub fn location(&self) -> Option<Location<'_>> {
        Location::of(&self.full)
    }

    /// As far as the path says.
    pub fn kind(&self) -> Option<Kind> {
        self.location().map_or_else(|| Kind::of_name(&self.full), Location::kind)
    }
}

pub struct Found {
    pub files: Vec<File>,
    pub roots: Roots,
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Without links or `..`, in the form of [`File::full`].
pub fn full_path(path: &Path) -> Result<String, String> {
    let cause = |error| format!("{}: {error}", path.display());
    // A linked file still lies where its link does.
    let full = match (path.metadata().map_err(cause)?.is_dir(), path.parent().zip(path.file_name())) {
        (false, Some((folder, name))) => {
            Path::new(".").join(folder).canonicalize().map_err(cause)?.join(name)
        }
        _ => path.canonicalize().map_err(cause)?,
    };
    let full = slashed(&full);
    Ok(full.strip_prefix("//?/").map_or_else(|| full.clone(), |plain| plain.replacen("UNC/", "//", 1)))
}

pub fn find<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Result<Found, String> {
    let (mut files, mut searched) = (Vec::new(), Vec::new());
    for path in paths {
        let full = full_path(path)?;
        if path.is_dir() {
            files.extend(walk(path, &full));
            searched.push(full + "/");
        } else {
            files.push(File { shown: slashed(path), path: path.clone(), full, named: true });
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.full.clone()));

    let own: BTreeSet<_> = files.iter().filter_map(|file| Some(Location::split(&file.full)?.0)).collect();
    let roots: BTreeSet<_> = own
        .iter()
        .flat_map(|root| sibling_roots(root))
        .chain(own.iter().map(|root| (*root).to_owned()))
        .collect();
    let unsearched = roots.iter().filter(|root| {
        !searched.iter().any(|folder| format!("{root}/").starts_with(folder)) && Path::new(root).is_dir()
    });
    let around: Vec<_> = unsearched.flat_map(|root| walk(Path::new(root), root)).collect();
    let roots = Roots::new(files.iter().chain(&around));

    let may_matter = |file: &File| {
        file.named || file.kind().is_some() || (file.resource().is_none() && file.full.ends_with(".json"))
    };
    files.retain(may_matter);
    Ok(Found { files, roots })
}

/// Every file below `folder`, in order. One that cannot be reached is listed too, and fails when it is read.
fn walk(folder: &Path, full: &str) -> Vec<File> {
    let inner = |path: &Path| slashed(path.strip_prefix(folder).unwrap_or(path));
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_build_output = || {
            SKIPPED_FOLDERS.contains(&&*name)
                && !format!("{full}/{}", inner(entry.path())).contains("/assets/")
        };
        entry.depth() > 0 && (name.starts_with('.') || (entry.file_type().is_dir() && is_build_output()))
    };
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_skipped(entry));
    let paths = entries.filter_map(|entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| entry.into_path()),
        Err(error) => error.path().filter(|_| error.loop_ancestor().is_none()).map(Path::to_owned),
    });
    paths
        .map(|path| File {
            shown: slashed(&path),
            full: format!("{}/{}", full.trim_end_matches('/'), inner(&path)),
            path,
            named: false,
        })
        .collect()
}
