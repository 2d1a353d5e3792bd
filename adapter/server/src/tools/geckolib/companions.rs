//! Finding the files that go with a `.geo.json`. Mod code names them, so they may lie anywhere.

use bbmcp_formats::assets::{self, Place};
use bbmcp_protocol::{EntryKind, ErrorCode, ListFiles};

use crate::{Result, call::Call, suggest, tools::exchange::first_files};

const SEARCH_DEPTH: u32 = 6;
const SEARCH_ENTRIES: u32 = 20_000;

pub struct Companions<'a> {
    geometry: &'a str,
    place: Option<Place<'a>>,
    /// The namespace's folder in each resource root.
    homes: Vec<String>,
}

impl<'a> Companions<'a> {
    pub fn of(geometry: &'a str) -> Self {
        let place = Place::of_geometry(geometry);
        let homes = place.iter().flat_map(|place| {
            let roots = std::iter::once(place.root.to_owned()).chain(assets::sibling_roots(place.root));
            roots.map(|root| format!("{root}/{}", place.namespace))
        });
        Self { geometry, place, homes: homes.collect() }
    }

    pub async fn animations(
        &self,
        call: &mut Call<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<Option<String>> {
        let is_five = self.place.is_some_and(|place| place.folder == "geckolib/models");
        let folder = if is_five { "geckolib/animations" } else { "animations" };
        // Many models have no animations, so their absence is no news.
        Ok(self.find(call, folder, &[".animation.json", ".json"], warnings).await?.ok())
    }

    pub async fn texture(&self, call: &mut Call<'_>, warnings: &mut Vec<String>) -> Result<Option<String>> {
        let found = self.find(call, "textures", &[".png"], warnings).await?;
        if let Err(others) = &found {
            let stem = assets::stem(self.geometry);
            let closest = suggest::closest(stem, others.iter().map(|path| assets::stem(path).to_owned()));
            let paths =
                closest.iter().filter_map(|name| others.iter().find(|path| assets::stem(path) == name));
            let hint: String = paths.take(3).map(|path| format!(" Perhaps {path}?")).collect();
            warnings.push(format!(
                "No texture named {stem}.png was found. Pass texture_path, or use assign_texture.{hint}"
            ));
        }
        Ok(found.ok())
    }

    /// Where the model of the item of this name would be.
    pub fn item_models(&self) -> Vec<String> {
        self.homes
            .iter()
            .map(|home| format!("{home}/models/item/{}.json", assets::stem(self.geometry)))
            .collect()
    }

    /// The file of the geometry's name: at the conventional path, beside the geometry, or anywhere in `folder`.
    /// Failing that, the other files there.
    async fn find(
        &self,
        call: &mut Call<'_>,
        folder: &str,
        endings: &[&str],
        warnings: &mut Vec<String>,
    ) -> Result<Result<String, Vec<String>>> {
        let (stem, subfolder) =
            (assets::stem(self.geometry), self.place.map_or("", |place| place.subfolder()));
        let mut likely: Vec<_> = self
            .homes
            .iter()
            .map(|home| format!("{home}/{folder}/{subfolder}{stem}{}", endings[0]))
            .collect();
        let beside = &self.geometry[..self.geometry.len() - assets::file_name(self.geometry).len()];
        likely.push(format!("{beside}{stem}{}", endings[0]));
        if let Some(path) = first_files(call, &[likely]).await?.pop().flatten() {
            return Ok(Ok(path));
        }
        let mut files = Vec::new();
        for home in &self.homes {
            let listing = ListFiles {
                path: format!("{home}/{folder}").into(),
                depth: SEARCH_DEPTH,
                max_entries: SEARCH_ENTRIES,
            };
            match call.ask(listing).await {
                Ok(entries) => files.extend(
                    entries
                        .into_iter()
                        .filter(|entry| entry.kind == EntryKind::File)
                        .map(|entry| String::from(entry.path)),
                ),
                Err(error)
                    if matches!(
                        error.code,
                        ErrorCode::NotFound | ErrorCode::PathOutsideScope | ErrorCode::InvalidParams
                    ) => {}
                Err(error) => return Err(error),
            }
        }
        files.retain(|path| endings.iter().any(|ending| path.ends_with(ending)));
        let namesakes: Vec<_> = files.iter().filter(|path| assets::stem(path) == stem).collect();
        let shared_folders = |path: &&&String| {
            subfolder.split_terminator('/').filter(|name| path.contains(&format!("/{name}/"))).count()
        };
        let Some(best) = namesakes.iter().rev().max_by_key(shared_folders) else { return Ok(Err(files)) };
        if namesakes.len() > 1 {
            warnings
                .push(format!("{} files in {folder} are named {stem}; {best} was taken.", namesakes.len()));
        }
        Ok(Ok((*best).clone()))
    }
}
