//! The temporary folder that a scenario plays in.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::{
    paths::{is_within, relative, resolve, slashed},
    scenario::{Content, Files},
};

pub(crate) const SCOPE_NAME: &str = "mod";

pub struct Sandbox {
    temp: TempDir,
    root: String,
    /// Everything below the root at the last look, by absolute path.
    seen: BTreeMap<String, Content>,
}

impl Sandbox {
    pub(crate) fn new(parent: &Path) -> Result<Self> {
        // A temp folder behind a symlink, as on macOS, would have two names.
        let parent = if cfg!(unix) { parent.canonicalize()? } else { parent.to_owned() };
        let temp = tempfile::Builder::new().prefix("bbmcp-").tempdir_in(parent)?;
        let mut sandbox = Self { root: slashed(&temp.path().join("root")), temp, seen: BTreeMap::new() };
        fs::create_dir_all(sandbox.scope())?;
        sandbox.changes()?;
        Ok(sandbox)
    }

    /// Absolute, with `/`.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// The folder that scenarios propose. Absolute, with `/`.
    pub fn scope(&self) -> String {
        format!("{}/{SCOPE_NAME}", self.root)
    }

    /// A place for the runner's own files, which no scenario reaches.
    pub(crate) fn private(&self, name: &str) -> PathBuf {
        self.temp.path().join(name)
    }

    /// The absolute form of a path relative to the scope, which must stay inside the root.
    pub fn resolve(&self, path: &str) -> Result<String> {
        let resolved = resolve(&self.scope(), path);
        ensure!(is_within(&resolved, &self.root), "{path:?} leaves the scenario's folder, ${{root}}.");
        Ok(resolved)
    }

    /// What lay at `path` after the last call or `put`.
    pub fn get(&self, path: &str) -> &Content {
        self.seen.get(&resolve(&self.scope(), path)).unwrap_or(&Content::Absent)
    }

    /// Creates, replaces or deletes files, each spelled as in a scenario.
    pub fn put(&mut self, files: &Files) -> Result<()> {
        for (path, content) in files {
            let put = || self.put_one(&self.resolve(path)?, Content::parse(content)?);
            put().with_context(|| format!("file {path:?}"))?;
        }
        self.changes().map(drop)
    }

    fn put_one(&self, path: &str, content: Content) -> Result<()> {
        ensure!(path != self.root, "The root itself cannot be replaced.");
        let path = Path::new(path);
        let folder = path.parent().context("The path has no folder.")?;
        // With no link above it, where a path or a link's target lies can be told from its text.
        ensure!(!folder.ancestors().any(Path::is_symlink), "The path passes through a symlink.");
        match fs::symlink_metadata(path) {
            Ok(old) if old.is_dir() && content == Content::Folder => {}
            Ok(old) if old.is_dir() => fs::remove_dir_all(path)?,
            Ok(_) => fs::remove_file(path).or_else(|_| fs::remove_dir(path))?,
            Err(_) if content == Content::Absent => {}
            Err(_) => fs::create_dir_all(folder)?,
        }
        match content {
            Content::Absent => {}
            Content::File(bytes) => fs::write(path, bytes)?,
            Content::Folder => fs::create_dir_all(path)?,
            Content::Symlink(target) => {
                let resolved = resolve(&slashed(folder), &target);
                ensure!(
                    is_within(&resolved, &self.root),
                    "The link leaves the scenario's folder, ${{root}}."
                );
                symlink(&relative(&resolved, &slashed(folder)), path)?;
            }
        }
        Ok(())
    }

    /// What differs from the last look. A new folder is listed only if it is empty.
    pub(crate) fn changes(&mut self) -> Result<Files> {
        let mut now = BTreeMap::new();
        for entry in WalkDir::new(&self.root) {
            let entry = entry?;
            let content = match entry.file_type() {
                kind if kind.is_symlink() => Content::Symlink(slashed(&fs::read_link(entry.path())?)),
                kind if kind.is_dir() => Content::Folder,
                _ => Content::File(fs::read(entry.path())?),
            };
            now.insert(slashed(entry.path()), content);
        }
        let has_children = |path: &str| {
            let prefix = format!("{path}/");
            now.range(prefix.clone()..).next().is_some_and(|(next, _)| next.starts_with(&prefix))
        };
        let gone =
            self.seen.keys().filter(|path| !now.contains_key(*path)).map(|path| (path, &Content::Absent));
        let new =
            now.iter().filter(|(path, content)| self.seen.get(*path) != Some(content) && !has_children(path));
        let scope = self.scope();
        let changes =
            gone.chain(new).map(|(path, content)| (relative(path, &scope), content.to_value())).collect();
        self.seen = now;
        Ok(changes)
    }

    /// Copies every plain file to `folder`: those of the scope at its top, the rest under `outside`.
    pub(crate) fn copy_to(&self, folder: &Path) -> Result<()> {
        for (path, content) in &self.seen {
            let Content::File(bytes) = content else { continue };
            let path = relative(path, &self.scope());
            let file =
                folder.join(path.strip_prefix("../").map_or(path.clone(), |rest| format!("outside/{rest}")));
            fs::create_dir_all(file.parent().unwrap_or(folder))?;
            fs::write(file, bytes)?;
        }
        Ok(())
    }
}

#[cfg(unix)]
fn symlink(target: &str, link: &Path) -> std::io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
fn symlink(target: &str, link: &Path) -> std::io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    let target = target.replace('/', "\\");
    if link.with_file_name(&target).is_dir() { symlink_dir(target, link) } else { symlink_file(target, link) }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn put(sandbox: &mut Sandbox, files: Value) -> Result<()> {
        sandbox.put(files.as_object().unwrap())
    }

    #[test]
    fn reports_what_changed_since_the_last_look() {
        let mut sandbox = Sandbox::new(&std::env::temp_dir()).unwrap();
        put(&mut sandbox, json!({"kept.txt": "a", "../mod-private/gone.txt": "b"})).unwrap();
        fs::remove_file(sandbox.resolve("../mod-private/gone.txt").unwrap()).unwrap();
        fs::create_dir_all(sandbox.resolve("new/empty").unwrap()).unwrap();
        fs::write(sandbox.resolve("new/bytes").unwrap(), [255]).unwrap();
        let changes = json!({"../mod-private/gone.txt": null, "new/bytes": {"base64": "/w=="}, "new/empty": {"folder": true}});
        assert_eq!(Value::from(sandbox.changes().unwrap()), changes);
        assert!(sandbox.changes().unwrap().is_empty());
    }

    #[test]
    #[cfg(unix)]
    fn nothing_is_put_outside_the_root() {
        let parent = tempfile::tempdir().unwrap();
        let mut sandbox = Sandbox::new(parent.path()).unwrap();
        for files in [
            json!({"../../escaped": "x"}),
            json!({slashed(&parent.path().join("escaped")): "x"}),
            json!({"link": {"symlink": "../.."}}),
            json!({"up": {"symlink": ".."}, "up/again": {"symlink": ".."}}),
            json!({"..": null}),
        ] {
            assert!(put(&mut sandbox, files.clone()).is_err(), "{files}");
        }
    }
}
