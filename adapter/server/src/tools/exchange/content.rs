//! What an export holds, and its bytes for a new file or for the one it was opened from.

use std::collections::HashSet;

use bbmcp_formats::{
    animation::{self, Encoding},
    parse_json, registration,
    write_back::{Export, FileKind, cube_order, patch, write_back},
};
use bbmcp_protocol::{Clip, Error, ErrorCode, Pick, Read, Settings, Uuid};
use bbmcp_scene::decode_png;
use serde_json::json;

use crate::{
    Result,
    call::Call,
    origin::{Origin, Role, Source},
};

pub enum Content {
    /// A model comes with its cubes in the order of the text, as far as they are known.
    JavaModel(String, Vec<Uuid>),
    Geometry(String, Vec<Uuid>),
    Animations {
        clips: Vec<Clip>,
        for_geckolib_5: bool,
    },
    Display {
        settings: Box<Settings>,
        builtin_parent: bool,
    },
    Texture(Vec<u8>),
    Other(Vec<u8>),
}

impl Content {
    pub(super) fn role(&self) -> Option<Role> {
        Some(match self {
            Self::JavaModel(..) => Role::JavaModel,
            Self::Geometry(..) => Role::Geometry,
            Self::Animations { .. } => Role::Animations { smooth_as_vector: false },
            Self::Display { .. } => Role::Display,
            Self::Texture(_) => Role::Texture,
            Self::Other(_) => return None,
        })
    }

    /// Asks which cubes an edited model lists, if `source` has keys that must stay with theirs.
    pub(super) async fn identify_cubes(&mut self, call: &mut Call<'_>, source: &Source) -> Result<()> {
        if let Self::JavaModel(text, cubes) | Self::Geometry(text, cubes) = self
            && !source.cubes.is_empty()
            && **text != *source.baseline
            && !(Export { text, cubes }).knows_its_cubes()
        {
            let project = call.read(Read { outline: Pick::All, cubes: Pick::All, ..Read::default() }).await?;
            *cubes = cube_order(&project);
        }
        Ok(())
    }

    /// The bytes for a new file, or for the `source` that this is written back to.
    pub(super) fn bytes(self, origin: &Origin, source: Option<&Source>) -> Result<Vec<u8>> {
        let (export, cubes, kind) = match self {
            Self::JavaModel(text, cubes) => (text, cubes, Some(FileKind::Java(&origin.lineage))),
            Self::Geometry(text, cubes) => (text, cubes, Some(FileKind::Geometry)),
            Self::Animations { mut clips, for_geckolib_5 } => {
                let elsewhere =
                    source.map(|source| clips_of_earlier_files(origin, source)).unwrap_or_default();
                clips.retain(|clip| !elsewhere.contains(&clip.head.name));
                let mut encoding: Encoding = origin.encoding.clone();
                encoding.smooth_as_vector |= for_geckolib_5;
                if let Some(Source { role: Role::Animations { smooth_as_vector }, .. }) = source {
                    encoding.smooth_as_vector = *smooth_as_vector;
                }
                (animation::write(&clips, &encoding), Vec::new(), Some(FileKind::Animations))
            }
            Self::Display { settings, builtin_parent } => {
                (registration::display_model(&settings, builtin_parent && source.is_none()), Vec::new(), None)
            }
            Self::Texture(bytes) | Self::Other(bytes) => return Ok(bytes),
        };
        let Some(Source { path, original, baseline, cubes: opened, .. }) = source else {
            return Ok(export.into_bytes());
        };
        let original = String::from_utf8_lossy(original);
        let text = match kind {
            Some(kind) => write_back(
                kind,
                &original,
                Export { text: baseline, cubes: opened },
                Export { text: &export, cubes: &cubes },
            ),
            None => patch(&original, baseline, &export),
        };
        text.map(String::into_bytes).ok_or_else(|| {
            let message =
                format!("The edits cannot be fitted into {path} as it is written. Export to another path.");
            Error::new(ErrorCode::BlockbenchError, message)
                .with(json!({"path": path, "reason": "write_back_failed"}))
        })
    }
}

/// A model's first animation file takes every clip. One imported later does not gain those of the files before it.
fn clips_of_earlier_files(origin: &Origin, file: &Source) -> HashSet<String> {
    let names = |source: &Source| -> HashSet<String> {
        let baseline = parse_json(source.baseline.as_bytes()).unwrap_or_default();
        baseline["animations"].as_object().into_iter().flat_map(|clips| clips.keys().cloned()).collect()
    };
    let earlier = origin.sources.iter().take_while(|source| source.path != file.path);
    let earlier: HashSet<_> = earlier.filter(|source| source.role.is(file.role)).flat_map(names).collect();
    if earlier.is_empty() { earlier } else { &earlier - &names(file) }
}

pub(super) fn same_picture(a: &[u8], b: &[u8]) -> bool {
    a == b || decode_png(a).ok().zip(decode_png(b).ok()).is_some_and(|(a, b)| a == b)
}
