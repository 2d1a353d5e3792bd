//! Listing the files below a folder.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// Outside `assets/`, these hold copies made by a build, other people's files, or no models.
const SKIPPED_FOLDERS: [&str; 8] = ["build", "bin", "out", "target", "run", "runs", "node_modules", "data"];

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// What `walker` finds, in order, but for hidden names and a build's output. `full` is its folder's absolute path.
pub(super) fn entries(walker: WalkDir, full: &str) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    let starts_in_assets = format!("{full}/").contains("/assets/");
    walker.sort_by_file_name().into_iter().filter_entry(move |entry| {
        let name = entry.file_name().to_string_lossy();
        let is_build_output = || {
            let mut inner = entry.path().iter().rev().take(entry.depth());
            SKIPPED_FOLDERS.contains(&&*name) && !starts_in_assets && !inner.any(|name| name == "assets")
        };
        entry.depth() == 0 || !(name.starts_with('.') || (entry.file_type().is_dir() && is_build_output()))
    })
}

/// Every file below `folder`, through links too, each with its path from `full`, which is the folder's absolute one.
/// A file that cannot be reached is listed as well, and fails when it is read.
pub fn walk(folder: &Path, full: &str) -> Vec<(PathBuf, String)> {
    let paths = entries(WalkDir::new(folder).follow_links(true), full).filter_map(|entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| entry.into_path()),
        Err(error) => error.path().filter(|_| error.loop_ancestor().is_none()).map(Path::to_owned),
    });
    let full = |path: &Path| {
        format!("{}/{}", full.trim_end_matches('/'), slashed(path.strip_prefix(folder).unwrap_or(path)))
    };
    paths.map(|path| (path.clone(), full(&path))).collect()
}
