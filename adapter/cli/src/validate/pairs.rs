//! Which files are held against each other: as the user said, or else as the index pairs them.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use bbmcp_assets::{
    AssetKind, Generation, Place,
    index::Index,
    names::{file_name, stem},
};

use super::files::{File, full_path};

pub struct Pairs<'a> {
    index: &'a Index,
    /// What the user said, by the full path of the animation file or, for textures, of the geometry.
    given: HashMap<String, Vec<PathBuf>>,
    /// If just one geometry was named, animation files named with it are its own.
    only_named: Option<&'a Path>,
}

pub fn is_texture(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

impl<'a> Pairs<'a> {
    pub fn new(files: &'a [File], index: &'a Index, pairs: &[(PathBuf, PathBuf)]) -> Result<Self, String> {
        let mut given = HashMap::<_, Vec<_>>::new();
        for (geometry, other) in pairs {
            let (owner, partner) = if is_texture(other) { (geometry, other) } else { (other, geometry) };
            full_path(partner)?;
            given.entry(full_path(owner)?).or_default().push(partner.clone());
        }
        let mut named = files.iter().filter(|file| file.named && file.kind() == Some(AssetKind::Geometry));
        let only_named = named
            .next()
            .filter(|_| named.next().is_none() && pairs.is_empty())
            .map(|file| file.path.as_path());
        Ok(Self { index, given, only_named })
    }

    /// A finding must not rest on a choice among several files.
    fn by_name(&self, file: &File, own_kind: AssetKind, kind: AssetKind) -> Option<PathBuf> {
        if file.place().is_none() {
            // Only roots are indexed around a file that was named by itself.
            let beside = file.path.with_file_name(format!("{}{}", stem(&file.full), kind.ending()));
            return Some(beside).filter(|path| path.is_file());
        }
        let partner = self.index.partner(&file.full, own_kind, kind).filter(|partner| partner.rivals == 0)?;
        Some(partner.path.as_str().into())
    }

    pub fn geometries(&self, animations: &File) -> Vec<PathBuf> {
        let named = || self.only_named.filter(|_| animations.named).map(Path::to_owned);
        let guessed = || self.by_name(animations, AssetKind::Animations, AssetKind::Geometry).or_else(named);
        self.given.get(&animations.full).cloned().unwrap_or_else(|| guessed().into_iter().collect())
    }

    pub fn textures(&self, geometry: &File) -> Vec<PathBuf> {
        let guessed =
            || self.by_name(geometry, AssetKind::Geometry, AssetKind::Texture).into_iter().collect();
        self.given.get(&geometry.full).cloned().unwrap_or_else(guessed)
    }

    /// Another file to which GeckoLib 5 gives the same id.
    pub fn same_id(&self, own: Place, kind: AssetKind) -> Option<&'a str> {
        let others = self.index.namesakes(own.path).filter_map(Place::in_assets);
        others
            .filter(|place| place.generation() == Some(Generation::Gl5) && place.kind() == Some(kind))
            .filter(|place| {
                (place.namespace, place.name()) == (own.namespace, own.name()) && place.path != own.path
            })
            .map(|place| file_name(place.path))
            .min()
    }
}
