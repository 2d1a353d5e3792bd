//! Exporting a whole model into a mod or resource pack.

use bbmcp_assets::{AssetKind, Generation};
use bbmcp_formats::{java::with_links, registration, write_back::cube_order};
use bbmcp_protocol::{Error, ErrorCode, Format, ModelType, Pick, Read, Snapshot};
use bbmcp_rules::{Game, Profile, Version};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    Content, deliver::Delivery, destination::annotate, first_files, java, target::Target,
    texture_files::TextureFiles, without_nulls,
};
use crate::{
    Result,
    call::Call,
    origin::Role,
    reply::{Reply, count},
    tool::{Effect, Tool},
    tools::geckolib,
};

/// The release that brought `items/<name>.json`.
const ITEM_DEFINITIONS: Version = Version(1, 21, 4);

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Block,
    Item,
}

/// Writes model, animations and textures into a mod's or pack's assets, all or nothing, skipping unchanged files. An
/// opened model needs no arguments but `overwrite`: its files change only where you edited.
#[derive(Deserialize, JsonSchema)]
pub struct ExportAssets {
    /// Such as `src/main/resources/assets`.
    pub(super) assets_dir: Option<String>,
    /// The mod's id.
    #[schemars(pattern(r"^[_\-.a-z0-9]+$"))]
    pub(super) namespace: Option<String>,
    #[schemars(pattern(r"^[_\-./a-z0-9]+$"))]
    pub(super) name: Option<String>,
    /// Of a Java model.
    pub(super) kind: Option<Kind>,
    pub(super) minecraft_version: Option<String>,
    /// Default: by version, else as the mod has it.
    pub(super) geckolib: Option<Generation>,
    /// Adds a missing blockstate and item definition.
    #[serde(default)]
    register: bool,
    model_path: Option<String>,
    animation_path: Option<String>,
    display_path: Option<String>,
    /// By texture name.
    #[serde(default)]
    pub(super) texture_paths: IndexMap<String, String>,
    /// Ticks per frame of animated textures.
    #[schemars(range(min = 1))]
    pub(super) frame_time: Option<u32>,
    #[serde(default)]
    overwrite: bool,
    /// Returns the diffs and writes nothing.
    #[serde(default)]
    dry_run: bool,
}

/// What is to be written.
#[derive(Default)]
struct Batch {
    files: Vec<(String, Content)>,
    /// Paths below the namespace, with the text for each if no resource root has it.
    registration: Vec<(String, String)>,
    warnings: Vec<String>,
}

impl Tool for ExportAssets {
    const NAME: &'static str = "export_assets";
    const EFFECT: Effect = Effect::Write;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let given = self.minecraft_version.as_deref().map(str::parse::<Version>).transpose();
        let given = given.map_err(|message| Error::invalid("minecraft_version", message))?;
        let project = call.read(Read { outline: Pick::All, clips: Pick::All, ..java::export_read() }).await?;
        let version = given.or(project.settings.minecraft_version.parse().ok());
        let requires = java::requires(&project);
        let is_java = self.check_format(call, &project).await?;

        let is_empty = project.counts.cubes == 0 && project.settings.parent.is_empty();
        let target = Target::find(call, &self, &project, version).await?;
        let mut batch = match is_java {
            true => self.java_files(call, &project, &target, version).await?,
            false => self.geckolib_files(call, project, &target, version).await?,
        };
        if is_empty {
            batch
                .warnings
                .push("The model has no cubes and no parent, so the game draws nothing.".to_owned());
        }
        let places = batch
            .registration
            .iter()
            .map(|(path, _)| target.in_every_root(path))
            .collect::<Result<Vec<_>>>()?;
        let mut kept = Vec::new();
        for ((path, text), existing) in batch.registration.into_iter().zip(first_files(call, &places).await?)
        {
            match existing {
                Some(path) => kept.push(json!({"path": path, "status": "kept"})),
                None => batch.files.push((target.authored(&path)?, Content::Other(text.into_bytes()))),
            }
        }

        let game = Game { profile: None, version };
        let delivery =
            Delivery { overwrite: self.overwrite, dry_run: self.dry_run, skip_unchanged: true, game };
        let mut files = delivery.run(call, batch.files, &mut batch.warnings).await?;
        let changed = count(files.iter().filter(|file| file["status"] != "unchanged").count(), "file");
        let summary = if self.dry_run {
            format!("Dry run: {changed} would change.")
        } else {
            format!("Wrote {changed}.")
        };
        files.extend(kept);
        let mut result = json!({"files": files});
        annotate(&mut result, self.dry_run, batch.warnings, requires);
        Ok(Reply::new(summary, without_nulls(result, &[])))
    }
}

impl ExportAssets {
    /// Whether the project is a Java model, as against a GeckoLib one.
    async fn check_format(&self, call: &mut Call<'_>, project: &Snapshot) -> Result<bool> {
        let foreign: &[_] = match &project.tab.format {
            Format::Java => &[
                ("geckolib", self.geckolib.is_some()),
                ("animation_path", self.animation_path.is_some()),
                ("display_path", self.display_path.is_some()),
            ],
            Format::GeckoLib => {
                geckolib::require_plugin(call).await?;
                &[("kind", self.kind.is_some())]
            }
            Format::Other(format) => {
                let message = format!(
                    "Only Java and GeckoLib models have assets, and this is {format}. Use save_project."
                );
                return Err(Error::new(ErrorCode::FormatUnsupported, message));
            }
        };
        match foreign.iter().find(|(_, given)| *given) {
            Some((field, _)) => {
                Err(Error::invalid(field, format!("does not apply to a {} project.", project.tab.format)))
            }
            None => Ok(project.tab.format == Format::Java),
        }
    }

    async fn java_files(
        &self,
        call: &mut Call<'_>,
        project: &Snapshot,
        target: &Target,
        version: Option<Version>,
    ) -> Result<Batch> {
        let (text, warnings) = java::export(call, project, version).await?;
        let mut batch = Batch { warnings, ..Batch::default() };
        let textures = TextureFiles::of_java(call, self, project, target, &text, &mut batch.warnings).await?;
        let path = target.path_of(&self.model_path, Role::JavaModel, "models", ".json")?;
        if self.register {
            let id = Target::id_of(&path, AssetKind::JavaModel, "model_path")?;
            if target.is_block {
                batch
                    .registration
                    .push((format!("blockstates/{}.json", target.name()?), registration::blockstate(&id)));
            }
            if version.is_none_or(|version| version >= ITEM_DEFINITIONS) {
                batch.registration.push((
                    format!("items/{}.json", target.name()?),
                    registration::item_definition(&id, false),
                ));
            }
            if target.is_block && version.is_none_or(|version| version < ITEM_DEFINITIONS) {
                batch
                    .registration
                    .push((format!("models/item/{}.json", target.name()?), registration::child_model(&id)));
            }
        }
        batch.files.push((path, Content::JavaModel(with_links(text, &textures.links), cube_order(project))));
        batch.files.extend(textures.files);
        Ok(batch)
    }

    async fn geckolib_files(
        &self,
        call: &mut Call<'_>,
        project: Snapshot,
        target: &Target,
        version: Option<Version>,
    ) -> Result<Batch> {
        let (geometry, warnings) = geckolib::geometry(call, &project).await?;
        let mut batch = Batch { warnings, ..Batch::default() };
        let textures = TextureFiles::of_geckolib(call, self, &project, target, &mut batch.warnings).await?;
        let for_geckolib_5 = target.generation == Generation::Gl5;
        let [models, animations] =
            if for_geckolib_5 { ["geckolib/models", "geckolib/animations"] } else { ["geo", "animations"] };
        batch.files.push((target.path_of(&self.model_path, Role::Geometry, models, ".geo.json")?, geometry));

        let Snapshot { clips, settings, .. } = project;
        let role = Role::Animations { smooth_as_vector: false };
        if !clips.is_empty() || target.opened(role).is_some() {
            batch.warnings.extend(geckolib::namesakes(&clips));
            let path = target.path_of(&self.animation_path, role, animations, ".animation.json")?;
            // The first releases with the new folders still had the old loader.
            let for_geckolib_5 =
                for_geckolib_5 && version.is_none_or(|version| Profile::nearest(version) == Profile::Gl5);
            batch.files.push((path, Content::Animations { clips, for_geckolib_5 }));
        }
        batch.files.extend(textures.files);

        if self.register && target.is_block {
            let (name, model) = (target.name()?, format!("{}:block/{}", target.namespace()?, target.name()?));
            let particle = textures.links.first().map(|(_, link)| link.as_str());
            batch.registration.push((format!("blockstates/{name}.json"), registration::blockstate(&model)));
            batch
                .registration
                .push((format!("models/block/{name}.json"), registration::particle_model(particle)));
        }
        let is_new_item = settings.model_type == Some(ModelType::Item) && !target.is_home;
        let is_held = self.register && settings.model_type.is_some_and(ModelType::has_item);
        let opened = target.opened(Role::Display);
        if is_new_item
            || is_held
            || opened.is_some()
            || self.display_path.is_some()
            || !settings.display.is_empty()
        {
            let path = match self.display_path.clone().or(opened) {
                Some(path) => path,
                None => target.authored(&format!("models/item/{}.json", target.name()?))?,
            };
            let is_modern =
                version.map(|version| version >= ITEM_DEFINITIONS).or(for_geckolib_5.then_some(true));
            if is_modern.unwrap_or(is_held || !target.is_home) {
                let definition = registration::item_definition(
                    &Target::id_of(&path, AssetKind::JavaModel, "display_path")?,
                    true,
                );
                batch.registration.push((format!("items/{}.json", target.name()?), definition));
            }
            batch.files.push((
                path,
                Content::Display { settings: Box::new(settings), builtin_parent: is_modern != Some(true) },
            ));
        }
        Ok(batch)
    }
}
