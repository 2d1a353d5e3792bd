//! Keeping the secret, home directories and the user's name out of a recording.

use bbmcp_protocol::OpenProject;
use bbmcp_setup::plugin;
use serde_json::Value;

use super::disk::Changes;
use crate::{
    Files,
    compare::picture_bytes,
    normalise::{Names, walk_mut},
    paths::{is_bare_name, is_within, relative, resolve, slashed},
    sandbox::SCOPE_NAME,
};

/// Account names that identify nobody, and words of the game's files and of Molang that our manual does not use.
const COMMON_WORDS: &str = "root user admin test mod model minecraft blockbench pre post lerp poly skin tintindex \
    frametime interpolate variants emissive overlay sin cos tan asin acos atan abs ceil clamp exp pow sqrt trunc";

pub struct Privacy {
    pub names: Names,
    /// Folders outside the home directory that have been given a place below the root.
    moved: usize,
}

impl Privacy {
    /// A name that is a word of `vocabulary`, such as `geo` or `north`, means something to the tools. Masking it
    /// everywhere would change what they do, so it is masked only where it names a home directory.
    pub fn of_this_user(secret: Option<&str>, vocabulary: &[&str]) -> Self {
        let home =
            std::env::home_dir().map(|home| resolve("", &slashed(&home))).filter(|home| has_parent(home));
        let accounts =
            ["USER", "USERNAME", "LOGNAME"].into_iter().filter_map(|name| std::env::var(name).ok());
        let mut names = Names::default();
        names.masks.homes = true;
        secret.into_iter().for_each(|secret| names.masks.add(secret));
        let texts = vocabulary.iter().chain(&[plugin::BUNDLE, COMMON_WORDS]);
        let words = texts.flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric()));
        for user in accounts.chain(home.iter().filter_map(|home| Some(home.rsplit_once('/')?.1.to_owned()))) {
            if user.len() > 2 && !words.clone().any(|word| word.eq_ignore_ascii_case(&user)) {
                names.masks.add(&user);
            }
        }
        home.into_iter().for_each(|home| names.add_folder(&home, "[ROOT]/home"));
        Self { names, moved: 0 }
    }

    /// Gives `folder` a place below the root. Its parent moves with it, so that `..` still leads to the same name.
    pub fn admit(&mut self, folder: &str) {
        if !self.is_placed(folder) {
            let parent =
                folder.rsplit_once('/').map(|(parent, _)| parent).filter(|parent| has_parent(parent));
            self.moved += 1;
            self.names.add_folder(parent.unwrap_or(folder), &format!("[ROOT]/folder-{}", self.moved));
        }
    }

    /// Treats the client's spelling of a folder like the editor's, as a WSL path and its Windows form.
    pub fn alias(&mut self, spelling: &str, folder: &str) {
        if !self.is_placed(spelling.trim()) && has_parent(spelling) {
            let placeholder = self.path(folder);
            self.names.add_folder(spelling.trim(), &placeholder);
        }
    }

    pub fn path(&mut self, path: &str) -> String {
        self.names.normalise(&path.into(), None).as_str().unwrap_or_default().to_owned()
    }

    fn is_placed(&mut self, path: &str) -> bool {
        is_within(&self.path(path), "[ROOT]")
    }

    /// Changes as a recording spells them.
    pub fn files(&mut self, changes: &Changes) -> Files {
        let mut files = Files::new();
        for (path, content) in changes {
            let path = relative(&self.path(path), &format!("[ROOT]/{SCOPE_NAME}"));
            files.insert(path, self.names.normalise(&content.to_value(), None));
        }
        files
    }

    /// Removes the paths in a project that have no place in a replay. Returns the linked textures that stay.
    pub fn confine(&mut self, opened: &mut OpenProject) -> Vec<(String, Vec<u8>)> {
        let mut linked = Vec::new();
        opened.save_path =
            opened.save_path.take().map(|path| resolve("", &path)).filter(|path| self.is_placed(path));
        walk_mut(&mut opened.project, &mut |part| {
            let Value::Object(members) = part else { return };
            members.shift_remove("relative_path");
            let Some(path) = members.get("path").and_then(Value::as_str).filter(|path| !is_bare_name(path))
            else {
                return;
            };
            let path = resolve("", path);
            if !self.is_placed(&path) {
                return drop(members.shift_remove("path"));
            }
            let png = members.get("source").and_then(Value::as_str).and_then(picture_bytes);
            linked.extend(png.map(|png| (path.clone(), png)));
            members["path"] = path.into();
        });
        linked
    }
}

/// Whether the path is more than a drive or the file system's root.
fn has_parent(path: &str) -> bool {
    path.trim_end_matches(['/', '\\']).contains(['/', '\\'])
}
