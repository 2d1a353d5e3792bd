//! Which geometry goes with which animations and texture.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use bbmcp_formats::assets::{file_name, stem};
use bbmcp_rules::{Kind, Location};

use super::{
    discover::{File, full_path},
    roots::Roots,
};

/// A picture here that merely shares a model's name is its icon, or belongs to something else.
const ICON_FOLDERS: [&str; 6] = ["item/", "items/", "gui/", "particle/", "mob_effect/", "painting/"];

/// Namespace, kind (none for a texture) and file name without its ending.
type Name<'a> = (&'a str, Option<Kind>, &'a str);

pub struct Pairs<'a> {
    by_name: HashMap<Name<'a>, Vec<(Location<'a>, &'a Path)>>,
    /// What the user said, by the full path of the animation file or, for textures, of the geometry.
    given: HashMap<String, Vec<PathBuf>>,
    /// If just one geometry was named, animation files named with it are its own.
    only_named: Option<&'a Path>,
}

pub fn is_texture(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

impl<'a> Pairs<'a> {
    pub fn new(files: &'a [File], roots: &'a Roots, pairs: &[(PathBuf, PathBuf)]) -> Result<Self, String> {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (place, path) in roots.all() {
            let kind = place.kind();
            if kind.map_or(place.path.starts_with("textures/") && is_texture(path), Kind::is_geckolib) {
                by_name.entry((place.namespace, kind, stem(place.path))).or_default().push((place, path));
            }
        }
        let mut given = HashMap::<_, Vec<_>>::new();
        for (geometry, other) in pairs {
            let (owner, partner) = if is_texture(other) { (geometry, other) } else { (other, geometry) };
            full_path(partner)?;
            given.entry(full_path(owner)?).or_default().push(partner.clone());
        }
        let mut named = files.iter().filter(|file| file.named && file.kind() == Some(Kind::Geometry));
        let only_named = named
            .next()
            .filter(|_| named.next().is_none() && pairs.is_empty())
            .map(|file| file.path.as_path());
        Ok(Self { by_name, given, only_named })
    }

    fn namesakes(&self, place: Location<'a>, kind: Option<Kind>) -> &[(Location<'a>, &'a Path)] {
        self.by_name.get(&(place.namespace, kind, stem(place.path))).map_or(&[], Vec::as_slice)
    }

    /// The file in the matching folder, or else the only one of that name; outside a root, the one beside it.
    fn by_name(&self, file: &'a File, kind: Option<Kind>, ending: &str) -> Option<PathBuf> {
        let Some(own) = file.location() else {
            return Some(file.path.with_file_name(format!("{}{ending}", stem(&file.full))))
                .filter(|path| path.is_file());
        };
        let namesakes = self.namesakes(own, kind);
        let matching = namesakes.iter().filter(|(place, _)| place.stem() == own.stem());
        let is_icon = |place: &Location| {
            kind.is_none()
                && ICON_FOLDERS
                    .iter()
                    .any(|folder| place.stem().strip_prefix(folder) == Some(stem(place.path)))
        };
        let mut others = namesakes.iter().filter(|(place, _)| !is_icon(place));
        let found =
            matching.min_by_key(|(place, _)| (place.is_new_layout() != own.is_new_layout(), place.path));
        found
            .or_else(|| others.next().filter(|_| others.next().is_none()))
            .map(|(_, path)| path.to_path_buf())
    }

    pub fn geometries(&self, animations: &'a File) -> Vec<PathBuf> {
        let named = || self.only_named.filter(|_| animations.named).map(Path::to_owned);
        let guessed = || {
            self.by_name(animations, Some(Kind::Geometry), ".geo.json").or_else(named).into_iter().collect()
        };
        self.given.get(&animations.full).cloned().unwrap_or_else(guessed)
    }

    pub fn textures(&self, geometry: &'a File) -> Vec<PathBuf> {
        self.given
            .get(&geometry.full)
            .cloned()
            .unwrap_or_else(|| self.by_name(geometry, None, ".png").into_iter().collect())
    }

    /// Another file to which GeckoLib 5 gives the same id.
    pub fn same_id(&self, own: Location<'a>, kind: Kind) -> Option<&'a str> {
        let others = self.namesakes(own, Some(kind)).iter().map(|(place, _)| place);
        others
            .filter(|place| place.is_new_layout() && place.stem() == own.stem() && place.path != own.path)
            .map(|place| file_name(place.path))
            .min()
    }
}
