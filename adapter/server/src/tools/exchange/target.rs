//! Where `export_assets` puts a model: as asked, else where it came from, else as the mod is laid out.

use bbmcp_assets::{AssetKind, Generation, Place, ResourceId, names, roots};
use bbmcp_protocol::{EntryKind, Error, Format, ListFiles, ModelType, Snapshot};
use bbmcp_rules::Version;

use super::{
    assets::{ExportAssets, Kind},
    pack::locate,
};
use crate::{
    Result,
    call::Call,
    origin::{Origin, Role},
};

/// A part is absent if nothing says what it should be, which matters only once a path needs it.
pub struct Target {
    root: Option<String>,
    namespace: Option<String>,
    name: Option<String>,
    /// Such as `entity/`.
    pub subfolder: String,
    pub generation: Generation,
    pub is_block: bool,
    /// The model goes back where it was opened from.
    pub is_home: bool,
    pub origin: Origin,
}

impl Target {
    pub async fn find(
        call: &mut Call<'_>,
        asked: &ExportAssets,
        project: &Snapshot,
        version: Option<Version>,
    ) -> Result<Self> {
        let (origin, settings) = (call.origin(), &project.settings);
        let is_java = project.tab.format == Format::Java;
        let opened = origin
            .first(if is_java { Role::JavaModel } else { Role::Geometry })
            .map(|source| source.path.clone());
        let home = opened.as_deref().and_then(|path| {
            if is_java { Place::of(path, AssetKind::JavaModel) } else { Place::of(path, AssetKind::Geometry) }
        });
        let opened_name = opened.as_deref().map(names::stem);

        let (root, inner_namespace) = match (&asked.assets_dir, home) {
            (Some(given), _) => given_root(call, given).await?,
            (None, Some(home)) => (Some(home.root.to_owned()), None),
            (None, None) => (usual_root(call).await?, None),
        };
        let of_textures =
            project.textures.iter().map(|texture| &texture.namespace).filter(|name| *name != "minecraft");
        let mut namespace = (asked.namespace.clone().or(inner_namespace))
            .or_else(|| home.map(|home| home.namespace.to_owned()))
            .or_else(|| {
                std::iter::once(&settings.modid).chain(of_textures).find(|name| !name.is_empty()).cloned()
            });
        if let (None, Some(root)) = (&namespace, &root) {
            namespace = only_namespace(call, root).await;
        }
        let own_names = [settings.identifier.as_str(), &project.tab.name]
            .into_iter()
            .filter(|name| !matches!(*name, "" | "unknown"));
        let name = asked
            .name
            .clone()
            .or(opened_name.map(str::to_owned))
            .or_else(|| own_names.map(names::id_safe).next());

        let is_item = settings.parent.trim_start_matches("minecraft:").starts_with("item/");
        let subfolder = match (asked.kind, home, settings.model_type) {
            (Some(Kind::Block), ..) => "block/",
            (Some(Kind::Item), ..) => "item/",
            (None, Some(home), _) => home.subfolder(),
            _ if is_java => ["block/", "item/"][usize::from(is_item)],
            (.., Some(ModelType::Block)) => "block/",
            (.., Some(ModelType::Item)) => "item/",
            (.., Some(ModelType::Armor)) => "item/armor/",
            (.., Some(ModelType::Object)) => "",
            _ => "entity/",
        };
        let by_layout = |is_five| if is_five { Generation::Gl5 } else { Generation::Gl4 };
        let home_generation = home.map(|home| by_layout(home.generation() == Some(Generation::Gl5)));
        let chosen = asked
            .geckolib
            .or(version.filter(|_| !is_java).map(|version| by_layout(version >= Generation::GL5_FROM)));
        let mut target = Self {
            root,
            namespace,
            name,
            is_block: if is_java {
                !subfolder.starts_with("item")
            } else {
                settings.model_type == Some(ModelType::Block)
            },
            subfolder: subfolder.to_owned(),
            generation: chosen.or(home_generation).unwrap_or(Generation::Gl4),
            is_home: false,
            origin,
        };
        target.is_home = target.name.as_deref() == opened_name
            && match home {
                Some(home) => {
                    target.holds(home.root)
                        && target.namespace.as_deref() == Some(home.namespace)
                        && home.subfolder().starts_with(subfolder)
                        && Some(target.generation) == home_generation
                }
                None => opened.is_some() && asked.assets_dir.is_none() && asked.namespace.is_none(),
            };
        if let (false, None, Ok(folder)) = (is_java, chosen.or(home_generation), target.authored("geckolib"))
        {
            let found = locate(call, vec![folder]).await?;
            target.generation =
                by_layout(found.iter().flatten().any(|entry| entry.kind == EntryKind::Directory));
        }
        Ok(target)
    }

    pub fn name(&self) -> Result<&str> {
        let name = self
            .name
            .as_deref()
            .ok_or_else(|| Error::invalid("name", "is required, as the project has none."))?;
        ResourceId::confined(name)
            .map(|_| name)
            .ok_or_else(|| Error::invalid("name", format!("{name:?} is no file name.")))
    }

    pub fn namespace(&self) -> Result<&str> {
        let namespace =
            self.namespace.as_deref().filter(|name| ResourceId::confined(&format!("{name}:a")).is_some());
        namespace.ok_or_else(|| Error::invalid("namespace", "is required here: give the mod's id."))
    }

    /// Where files that a person makes belong: never in a generated folder, unless that is all there is.
    pub fn authored_root(&self) -> Result<String> {
        let message = "is required here: give the assets folder, such as src/main/resources/assets.";
        let root = self.root.as_deref().ok_or_else(|| Error::invalid("assets_dir", message))?;
        let main =
            (self.is_home && roots::is_generated(root)).then(|| roots::siblings(root).into_iter().next());
        Ok(main.flatten().unwrap_or_else(|| root.to_owned()))
    }

    /// The path of a file below the namespace.
    pub fn authored(&self, path: &str) -> Result<String> {
        Ok(format!("{}/{}/{path}", self.authored_root()?, self.namespace()?))
    }

    /// Whether a build merges `root` with the target's.
    pub fn holds(&self, root: &str) -> bool {
        self.root
            .as_deref()
            .is_some_and(|own| own == root || roots::siblings(own).iter().any(|sibling| sibling == root))
    }

    pub fn in_every_root(&self, path: &str) -> Result<Vec<String>> {
        let (root, namespace) = (self.authored_root()?, self.namespace()?);
        let roots = roots::siblings(&root).into_iter().chain([root]);
        Ok(roots.map(|root| format!("{root}/{namespace}/{path}")).collect())
    }

    /// The file that this part of the project came from, if it goes back there.
    pub fn opened(&self, role: Role) -> Option<String> {
        self.origin.first(role).filter(|_| self.is_home).map(|source| source.path.clone())
    }

    pub fn path_of(&self, given: &Option<String>, role: Role, folder: &str, ending: &str) -> Result<String> {
        match given.clone().or_else(|| self.opened(role)) {
            Some(path) => Ok(path),
            None => self.authored(&format!("{folder}/{}{}{ending}", self.subfolder, self.name()?)),
        }
    }

    /// The id by which the game finds the file at `path`, which the argument `field` gave.
    pub fn id_of(path: &str, kind: AssetKind, field: &str) -> Result<String> {
        let folder = bbmcp_assets::layout::Folder::of(kind, Generation::default()).name.trim_end_matches('/');
        let path = format!("/{}", path.trim().replace('\\', "/"));
        let place = Place::of(&path, kind).ok_or_else(|| {
            Error::invalid(
                field,
                format!("must lie in <namespace>/{folder}, or the game cannot find the file."),
            )
        })?;
        Ok(place.id())
    }
}

/// The `assets` folder that `given` is, holds or lies in, and in the last case the namespace that it names.
async fn given_root(call: &mut Call<'_>, given: &str) -> Result<(Option<String>, Option<String>)> {
    let path = locate(call, vec![given.to_owned()]).await?.swap_remove(0)?.path;
    Ok(match path.rsplit_once('/') {
        Some((_, "assets")) => (Some(path.into()), None),
        Some((root, namespace)) if names::file_name(root) == "assets" => {
            (Some(root.into()), Some(namespace.into()))
        }
        _ => (Some(format!("{path}/assets")), None),
    })
}

async fn usual_root(call: &mut Call<'_>) -> Result<Option<String>> {
    let entries = locate(call, roots::USUAL.map(str::to_owned).into()).await?;
    Ok(entries
        .into_iter()
        .flatten()
        .find(|entry| entry.kind == EntryKind::Directory)
        .map(|entry| entry.path.into()))
}

/// The mod's id, if the folder has just one beside the game's.
async fn only_namespace(call: &mut Call<'_>, root: &str) -> Option<String> {
    let entries = call.ask(ListFiles { path: root.into(), depth: 1, max_entries: 64 }).await.ok()?;
    let folders = entries.iter().filter(|entry| entry.kind == EntryKind::Directory);
    let mut names = folders.map(|entry| names::file_name(&entry.path)).filter(|name| *name != "minecraft");
    names.next().filter(|_| names.next().is_none()).map(str::to_owned)
}
