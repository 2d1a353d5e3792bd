//! Paths as recordings spell them, with `/` on every system, and finding files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Joins `path` to `base` unless it is absolute, and resolves `.` and `..` by their text.
pub fn resolve(base: &str, path: &str) -> String {
    let path = path.replace('\\', "/");
    let absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
    let joined = if absolute { path } else { format!("{base}/{path}") };
    let mut segments = Vec::new();
    for segment in joined.split('/') {
        match segment {
            "" | "." if !segments.is_empty() => {}
            ".." => segments.truncate(segments.len().saturating_sub(1).max(1)),
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}

/// Whether a path names no folder at all.
pub fn is_bare_name(path: &str) -> bool {
    !path.contains(['/', '\\', ':']) && path != ".."
}

pub fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The way from `folder` to `path`, both absolute.
pub fn relative(path: &str, folder: &str) -> String {
    let shared = path.split('/').zip(folder.split('/')).take_while(|(left, right)| left == right).count();
    let way: Vec<_> =
        folder.split('/').skip(shared).map(|_| "..").chain(path.split('/').skip(shared)).collect();
    if way.is_empty() { ".".to_owned() } else { way.join("/") }
}

/// The files among `paths`, and the wanted files below the folders among them, in order of name.
pub fn discover(paths: &[PathBuf], wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.metadata().with_context(|| path.display().to_string())?.is_dir() {
            files.push(path.clone());
            continue;
        }
        let below = WalkDir::new(path).into_iter().filter_entry(|entry| entry.file_name() != "fixtures");
        for entry in below {
            files.extend(Some(entry?.into_path()).filter(|file| file.is_file() && wanted(file)));
        }
    }
    files.sort();
    files.dedup();
    Ok(files)
}
