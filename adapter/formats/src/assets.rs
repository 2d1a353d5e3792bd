//! Where things lie in a mod or resource pack. Paths here are absolute, with `/`.

/// Where a Gradle module keeps resources.
const RESOURCE_FOLDERS: [&str; 4] =
    ["src/main/resources", "src/client/resources", "src/generated/resources", "src/main/generated"];
/// The folders that hold models, most specific first.
const MODEL_FOLDERS: [&str; 3] = ["geckolib/models", "geo", "models"];

/// A file at `<root>/<namespace>/<folder>/<inner>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    /// As a rule, a folder named `assets`.
    pub root: &'a str,
    pub namespace: &'a str,
    pub folder: &'a str,
    pub inner: &'a str,
}

impl<'a> Place<'a> {
    /// In the nearest `assets/<namespace>/<folder>` of the path, or else in its first such folder.
    pub fn of(path: &'a str, folder: &'a str) -> Option<Self> {
        let marker = format!("/{folder}/");
        let places = path.match_indices(&marker).filter_map(|(start, _)| {
            let (root, namespace) = path[..start].rsplit_once('/')?;
            Some(Self { root, namespace, folder, inner: &path[start + marker.len()..] })
        });
        let places: Vec<_> = places.collect();
        places.iter().rfind(|place| place.is_in_assets()).or(places.first()).copied()
    }

    pub fn of_geometry(path: &'a str) -> Option<Self> {
        let places = MODEL_FOLDERS.map(|folder| Self::of(path, folder));
        places.iter().flatten().find(|place| place.is_in_assets()).or(places.iter().flatten().next()).copied()
    }

    pub fn is_in_assets(&self) -> bool {
        file_name(self.root) == "assets"
    }

    /// The folders of `inner`, with a last `/` unless there are none.
    pub fn subfolder(&self) -> &'a str {
        &self.inner[..self.inner.len() - file_name(self.inner).len()]
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The file's name without the endings of models, animations and textures.
pub fn stem(path: &str) -> &str {
    without_ending(file_name(path))
}

/// `bat` for `bat.geo.json`, `bat.animation.json` or `bat.png`.
pub fn without_ending(name: &str) -> &str {
    let without = |ending: &str| {
        let start = name.len().checked_sub(ending.len()).filter(|start| *start > 0)?;
        name.get(start..)?.eq_ignore_ascii_case(ending).then_some(start)
    };
    let endings = [".geo.json", ".animation.json", ".animations.json", ".json", ".bbmodel", ".png"];
    &name[..endings.into_iter().find_map(without).unwrap_or(name.len())]
}

/// The other `assets` folders that a build merges with `root`: those of its Gradle module, and of a `common`
/// module beside that. They need not exist.
pub fn sibling_roots(root: &str) -> Vec<String> {
    let Some((module, _)) = root.rsplit_once("/src/").filter(|(_, rest)| rest.split('/').count() == 3) else {
        return Vec::new();
    };
    let common = module
        .rsplit_once('/')
        .filter(|(_, name)| *name != "common")
        .map(|(project, _)| format!("{project}/common"));
    let roots = [module.to_owned()].into_iter().chain(common);
    let roots = roots.flat_map(|module| RESOURCE_FOLDERS.map(|folder| format!("{module}/{folder}/assets")));
    roots.filter(|sibling| sibling != root).collect()
}

/// Whether a build makes this file, and would make it again.
pub fn is_generated(path: &str) -> bool {
    ["/src/generated/", "/src/main/generated/", "/build/resources/"]
        .iter()
        .any(|folder| path.contains(folder))
}

/// The file, below a root, for an id such as `mod:block/oak`. None for an id that could lead anywhere else.
pub fn file_for(id: &str, folder: &str, ending: &str) -> Option<String> {
    let (namespace, path) = id.split_once(':').unwrap_or(("", id));
    let namespace = if namespace.is_empty() { "minecraft" } else { namespace };
    let is_plain =
        |segment: &str| !matches!(segment, "" | "." | "..") && !segment.contains(['/', '\\', ':', '#']);
    (is_plain(namespace) && path.split('/').all(is_plain))
        .then(|| format!("{namespace}/{folder}/{path}{ending}"))
}

/// `name` in the letters that the game allows in an id.
pub fn id_safe(name: &str) -> String {
    let allowed =
        |letter: char| if matches!(letter, 'a'..='z' | '0'..='9' | '_' | '-' | '.') { letter } else { '_' };
    name.trim().to_lowercase().chars().map(allowed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_assets_folder_wins() {
        let place =
            Place::of("/models/a/assets/x/models/b/assets/y/models/block/models/z.json", "models").unwrap();
        assert_eq!(
            (place.namespace, place.inner, place.subfolder()),
            ("y", "block/models/z.json", "block/models/")
        );
        assert_eq!(Place::of("/pack/ns/models/a/models/z.json", "models").unwrap().root, "/pack");
    }

    #[test]
    fn an_id_never_leaves_its_folder() {
        assert_eq!(file_for("block/a", "textures", ".png").unwrap(), "minecraft/textures/block/a.png");
        for id in ["m:../a", "C:/a", "C:\\a", "..:a", "a/b:c", "#all", ""] {
            assert_eq!(file_for(id, "textures", ".png"), None, "{id}");
        }
    }
}
