//! What opening any file involves.

use bbmcp_assets::names;
use bbmcp_formats::{Fault, Notes, bbmodel, parse_json, parse_whole_json};
use bbmcp_protocol::{CloseTab, Codec, Compile, Error, ErrorCode, Format, NewTab, OpenTab, Snapshot, Uuid};
use bbmcp_scene::decode_png;
use indexmap::IndexSet;
use serde_json::{Value, json};

use crate::{
    Result,
    call::Call,
    origin::{Role, Source},
    reply::{Reply, count},
    tools::geckolib::require_plugin,
};

/// How many warnings or keys a result lists.
pub const LISTED: usize = 24;
const LONGEST_REMARK: usize = 600;

pub struct JsonFile {
    /// Absolute.
    pub path: String,
    pub value: Value,
    bytes: Vec<u8>,
}

impl JsonFile {
    pub async fn read(call: &mut Call<'_>, path: &str) -> Result<Self> {
        let (path, bytes) = call.read_file(path).await?;
        // Blockbench, unlike the game, reads to the end.
        let parse = if path.to_lowercase().ends_with(".bbmodel") { parse_whole_json } else { parse_json };
        let value = parse(&bytes).map_err(|fault| fault.in_file(&path))?;
        Ok(Self { path, value, bytes })
    }

    /// Gives a fault in this file its path and line.
    pub fn check<T>(&self, outcome: Result<T, Fault>) -> Result<T> {
        outcome.map_err(|fault| fault.in_file(&self.path, &String::from_utf8_lossy(&self.bytes)))
    }

    pub fn is_project(&self) -> bool {
        self.path.to_lowercase().ends_with(".bbmodel") || self.value["meta"]["model_format"].is_string()
    }

    /// Keeps the file for writing back, and adds what its reader noted to `warnings`.
    pub fn into_source(self, role: Role, baseline: &str, notes: Notes, warnings: &mut Vec<String>) -> Source {
        let dropped = shortened(notes.dropped);
        warnings.extend(notes.warnings);
        if !dropped.is_empty() {
            let name = names::file_name(&self.path);
            warnings
                .push(format!("Only an export over {name} keeps these keys of it: {}.", dropped.join(", ")));
        }
        Source { dropped, ..Source::new(role, self.path, self.bytes, baseline) }
    }

    /// As [`Self::into_source`], for a model whose `baseline` lists `cubes`.
    pub fn into_model_source(
        self,
        role: Role,
        baseline: &str,
        mut cubes: Vec<Uuid>,
        notes: Notes,
        warnings: &mut Vec<String>,
    ) -> Source {
        if !notes.dropped.iter().any(|key| key.starts_with("elements") || key.contains("cubes")) {
            cubes.clear();
        }
        Source { cubes: cubes.into(), ..self.into_source(role, baseline, notes, warnings) }
    }

    /// Opens a `.bbmodel`, which must have the format `only` if one is named.
    pub async fn open_project(self, call: &mut Call<'_>, only: Option<Format>) -> Result<Snapshot> {
        if !self.value["meta"].is_object() {
            let path = self.path;
            let message = format!("{path} is no Blockbench project: it has no \"meta\".");
            return Err(Error::new(ErrorCode::InvalidParams, message).with(json!({ "path": path })));
        }
        self.check(bbmodel::check(&self.value))?;
        let Self { path, value: mut project, .. } = self;
        let written = project["meta"]["model_format"].clone();
        bbmodel::upgrade(&mut project);
        let format = &project["meta"]["model_format"];
        if only.as_ref().is_some_and(|only| format != only.id()) {
            let message =
                format!("{path} is a {format} project, not a GeckoLib one. Open it with open_model.");
            let details = json!({ "path": path, "model_format": format });
            return Err(Error::new(ErrorCode::FormatUnsupported, message).with(details));
        }
        if only.is_none() && format == Format::GeckoLib.id() {
            require_plugin(call).await?;
        }
        let imported = written.is_string() && written != *format;
        call.open(OpenTab { uuid: call.mint_uuid(), path: path.into(), imported, project }).await
    }
}

/// Opens the tab and exports it, as the baseline for writing back. One that is too large for that is closed again.
pub async fn open_with_baseline(
    call: &mut Call<'_>,
    tab: NewTab,
    codec: Codec,
) -> Result<(Snapshot, String)> {
    let earlier = call.project();
    let project = call.open(tab).await?;
    match call.ask(Compile { codec }).await {
        Err(too_large) if too_large.code == ErrorCode::InvalidParams => {
            call.ask(CloseTab {}).await?;
            call.set_project(earlier);
            Err(too_large)
        }
        baseline => Ok((project, baseline?)),
    }
}

/// The files of linked textures as they are now, so that an export can tell who has changed one.
pub async fn texture_sources(call: &mut Call<'_>, project: &Snapshot) -> Vec<Source> {
    let loaded = project.textures.iter().filter(|texture| texture.error.is_none());
    let mut sources = Vec::new();
    for path in loaded.filter_map(|texture| texture.path.as_ref()).collect::<IndexSet<_>>() {
        // A project's own copy of a texture may stand in for a file that cannot be read.
        if let Ok((path, bytes)) = call.read_file(path).await {
            sources.push(Source::new(Role::Texture, path, bytes, ""));
        }
    }
    sources
}

/// Why the files of some textures gave no image.
async fn texture_faults(call: &mut Call<'_>, project: &Snapshot) -> Vec<String> {
    let failed = project.textures.iter().filter(|texture| texture.error.is_some());
    let mut faults = Vec::new();
    for path in
        failed.filter_map(|texture| texture.path.as_ref()).collect::<IndexSet<_>>().into_iter().take(LISTED)
    {
        faults.extend(match call.read_file(path).await {
            Ok((_, bytes)) => decode_png(&bytes).err().map(|cause| format!("{path} is {cause}.")),
            Err(error) => error.detail("limit").map(|limit| format!("{path} has more than {limit} bytes.")),
        });
    }
    faults
}

/// At most a screenful of remarks, each of bounded length.
pub fn shortened(remarks: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut remarks: Vec<_> = remarks.into_iter().collect();
    if remarks.len() > LISTED {
        let more = remarks.drain(LISTED - 1..).count();
        remarks.push(format!("… and {more} more"));
    }
    for remark in &mut remarks {
        if let Some((end, _)) = remark.char_indices().nth(LONGEST_REMARK) {
            remark.replace_range(end.., "…");
        }
    }
    remarks
}

/// The answer of both open tools. `more` holds their own fields.
pub async fn opened(
    call: &mut Call<'_>,
    project: &Snapshot,
    path: &str,
    mut warnings: Vec<String>,
    more: Value,
) -> Reply {
    warnings.extend(texture_faults(call, project).await);
    let textures = project.textures.iter().map(|texture| {
        without_nulls(
            json!({"id": texture.id, "name": texture.name, "path": texture.path, "error": texture.error}),
            &["path"],
        )
    });
    let Snapshot { tab, counts, .. } = project;
    let mut result = json!({
        "opened": true,
        "format": tab.format,
        "name": Some(&tab.name).filter(|name| !name.is_empty()),
        "counts": counts,
        "path": path,
        "textures": textures.collect::<Vec<_>>(),
        "warnings": shortened(warnings),
    });
    more.as_object().into_iter().flatten().for_each(|(key, value)| result[key] = value.clone());
    let contents = [(counts.cubes, "cube"), (counts.groups, "group"), (counts.textures, "texture")];
    let contents = contents.map(|(amount, noun)| count(amount as usize, noun)).join(", ");
    Reply::new(format!("Opened {:?}: {contents}.", tab.name), without_nulls(result, &[]))
}

pub fn without_nulls(mut object: Value, except: &[&str]) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|key, value| !value.is_null() || except.contains(&key.as_str()));
    }
    object
}
