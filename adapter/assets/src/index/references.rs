//! What a JSON file refers to.

use std::{
    collections::HashMap,
    fs,
    io::Read,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, SystemTime},
};

use bbmcp_formats::parse_json;
use bbmcp_protocol::limits::MAX_FILE_BYTES;
use indexmap::IndexSet;
use serde_json::Value;

use crate::{AssetKind, Place, ResourceId};

/// A file may change twice within one tick of its disk's clock, so one that is younger than this is not remembered.
const SETTLED: Duration = Duration::from_secs(2);
const MOST_REMEMBERED: usize = 200_000;

/// What a file does with one that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Usage {
    /// A model names it as its parent.
    Parent,
    /// A blockstate, an item definition or an override draws this model.
    Drawn,
    /// A model's particles are cut from this texture.
    Particle,
    /// This texture is shown.
    Shown,
}

type References = Arc<[(String, Usage)]>;
/// When a file was last changed, and its size.
type Stamp = (SystemTime, u64);

/// The references of the files that were read, for as long as each keeps its time and size.
#[derive(Default)]
pub struct Memory(Mutex<HashMap<String, (Stamp, References)>>);

impl Memory {
    pub(super) fn references(&self, path: &str) -> References {
        let Some(place) = place_of_referrer(path) else { return References::default() };
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let stamp = fs::metadata(path).ok().and_then(|file| Some((file.modified().ok()?, file.len())));
        if let Some((_, references)) = known().get(path).filter(|(was, _)| Some(*was) == stamp) {
            return references.clone();
        }
        let references: References =
            references_in(place, &read_json(path).unwrap_or_default()).into_iter().collect();
        if let Some(stamp) = stamp.filter(|(time, _)| time.elapsed().is_ok_and(|age| age > SETTLED)) {
            let mut known = known();
            if known.len() >= MOST_REMEMBERED {
                known.clear();
            }
            known.insert(path.to_owned(), (stamp, references.clone()));
        }
        references
    }
}

pub(super) fn read(path: &str, most: u32) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path).ok()?.take(most.into()).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

pub(super) fn read_json(path: &str) -> Option<Value> {
    parse_json(&read(path, MAX_FILE_BYTES)?).ok()
}

fn place_of_referrer(path: &str) -> Option<Place<'_>> {
    let place = Place::in_assets(path).or_else(|| Place::of(path, AssetKind::JavaModel))?;
    let names_nothing = place.path.starts_with("lang/") || place.kind().is_some_and(AssetKind::is_geckolib);
    (path.ends_with(".json") && !names_nothing).then_some(place)
}

fn references_in(place: Place, file: &Value) -> IndexSet<(String, Usage)> {
    let mut found = IndexSet::new();
    let kind = place.kind();
    visit(file, "", false, &mut |key, in_textures, text| {
        let Some(id) = ResourceId::confined(text) else { return };
        let reference = match (kind, key) {
            (Some(AssetKind::JavaModel), "particle") if in_textures => (id.texture(), Usage::Particle),
            (Some(AssetKind::JavaModel), _) if in_textures => (id.texture(), Usage::Shown),
            (Some(AssetKind::JavaModel), "parent") => (id.model(), Usage::Parent),
            (Some(_), "model") => (id.model(), Usage::Drawn),
            // Fonts and mods' own files name a texture with its ending.
            _ if text.ends_with(".png") => {
                let path = id.path.strip_prefix("textures/").unwrap_or(id.path);
                (format!("{}/textures/{path}", id.namespace()), Usage::Shown)
            }
            _ if in_textures && place.path.starts_with("particles/") => {
                (format!("{}/textures/particle/{}.png", id.namespace(), id.path), Usage::Shown)
            }
            _ if in_textures || key == "texture" && kind != Some(AssetKind::JavaModel) => {
                (id.texture(), Usage::Shown)
            }
            _ => return,
        };
        found.insert(reference);
    });
    found
}

/// Gives each text its nearest key, and whether it lies somewhere below a key `textures`.
fn visit(value: &Value, key: &str, in_textures: bool, take: &mut impl FnMut(&str, bool, &str)) {
    match value {
        Value::String(text) => take(key, in_textures, text),
        Value::Array(items) => items.iter().for_each(|item| visit(item, key, in_textures, take)),
        Value::Object(members) => {
            for (name, member) in members.iter().filter(|(name, _)| *name != "elements" || in_textures) {
                let key = if name == "sprite" && in_textures { key } else { name };
                visit(member, key, in_textures || name == "textures", take);
            }
        }
        _ => {}
    }
}
