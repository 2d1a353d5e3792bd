//! The calls that a soak makes.

use serde_json::{Value, json};

use super::ledger::{BATCH, CLIP, GEOMETRY, Ledger, PICTURE, PROJECT, TORSO, batch_content, colour};

/// The model stays about this large, so that memory should stay flat.
const CUBES: usize = 16;

/// A number makes a step's effect differ from that of every other.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Create(String),
    Delete(String),
    /// By one unit, so that doing it twice shows.
    Lift(String),
    Key(u32),
    Paint(u32),
    Undo,
    Redo,
    ReadCubes,
    ReadClip,
    ReadPaint,
    ReadFile,
    Validate,
    Look,
    WriteBatch(u32),
    Export,
    Save,
    SavePicture(u32),
    /// Opens the export in a tab of its own. `Close` and `Return` follow.
    Open,
    Close,
    Return,
}

impl Step {
    /// One that the ledger's project allows.
    pub fn draw(dice: &mut fastrand::Rng, ledger: &Ledger, number: u32) -> Self {
        let cubes = &ledger.model.cubes;
        let cube = dice.choice(cubes.keys()).filter(|name| *name != TORSO).cloned();
        match (dice.u8(..100), cube) {
            (0..22, Some(cube)) if cubes.len() > dice.usize(..2 * CUBES) => Self::Delete(cube),
            (22..40, Some(cube)) => Self::Lift(cube),
            (0..40, _) => Self::Create(format!("cube{number}")),
            (40..48, _) => Self::Key(number),
            (48..52, _) => Self::Paint(number),
            (52..58, _) if ledger.can_undo() => Self::Undo,
            (58..64, _) if ledger.can_redo() => Self::Redo,
            (52..74, _) => Self::ReadCubes,
            (74..80, _) => Self::ReadClip,
            (80..82, _) => Self::ReadPaint,
            (82..86, _) => Self::ReadFile,
            (86..92, _) => Self::WriteBatch(number),
            (92..95, _) => Self::Export,
            (95, _) => Self::Save,
            (96, _) => Self::Validate,
            (97, _) => Self::Look,
            (98, _) => Self::SavePicture(32 + number % 64),
            _ => Self::Open,
        }
    }

    pub fn call(&self) -> (&'static str, Value) {
        let edit = |edit: Value| ("edit_model", json!({"edits": [edit]}));
        match self {
            // Without UVs each would get a place of its own, whose paint outlasts it, and the texture would grow.
            Self::Create(name) => edit(json!({
                "op": "cube", "name": name, "parent": "root", "from": [4, 0, 0], "to": [6, 2, 2], "uv_offset": [8, 8],
            })),
            Self::Delete(name) => ("delete_cubes", json!({"uuids": [name]})),
            Self::Lift(name) => edit(json!({"op": "move", "target": name, "by": [0, 1, 0]})),
            Self::Key(number) => {
                let bones = json!({"root": {"position": [{"time": 0, "value": [number, 0, 1]}]}});
                (
                    "upsert_geckolib_animation",
                    json!({"name": CLIP, "length": 1, "bones": bones, "replace": true}),
                )
            }
            Self::Paint(number) => (
                "paint_texture",
                json!({"strokes": [{"op": "rect", "target": TORSO, "color": colour(*number)}]}),
            ),
            Self::Undo => ("undo", json!({})),
            Self::Redo => ("redo", json!({})),
            Self::ReadCubes => ("get_elements", json!({"brief": true})),
            Self::ReadClip => ("get_geckolib_animation", json!({"name": CLIP})),
            Self::ReadPaint => ("get_texture", json!({"as": "palette", "target": TORSO})),
            Self::ReadFile => ("read_file", json!({"path": BATCH[0]})),
            Self::Validate => ("validate_project", json!({})),
            Self::Look => ("capture_screenshot", json!({"width": 64, "height": 64})),
            Self::WriteBatch(number) => {
                let content = batch_content(*number);
                let files = BATCH.map(|path| json!({"path": path, "content": content, "overwrite": true}));
                ("write_files", json!({"files": files}))
            }
            Self::Export => ("export_geckolib_model", json!({"path": GEOMETRY, "overwrite": true})),
            Self::Save => ("save_project", json!({"path": PROJECT, "overwrite": true})),
            Self::SavePicture(width) => {
                let args = json!({"width": width, "height": 32, "output_path": PICTURE, "overwrite": true});
                ("capture_screenshot", args)
            }
            Self::Open => ("open_geckolib_model", json!({"path": GEOMETRY})),
            Self::Close => ("close_project", json!({})),
            Self::Return => ("select_project", json!({"project": "soak"})),
        }
    }

    /// Commands that the call sends. The first is the one that makes its change, if it makes any.
    pub fn commands(&self) -> &'static [&'static str] {
        match self {
            Self::Create(_) | Self::Delete(_) | Self::Lift(_) | Self::Key(_) | Self::Paint(_) => {
                &["apply", "read"]
            }
            Self::Undo => &["undo"],
            Self::Redo => &["redo"],
            Self::ReadCubes | Self::ReadClip | Self::ReadPaint | Self::Validate => &["read"],
            Self::ReadFile => &["read_file"],
            Self::Look => &["render"],
            Self::WriteBatch(_) => &["write_files"],
            Self::Export => &["write_files", "compile"],
            Self::Save => &["save_tab"],
            Self::SavePicture(_) => &["write_files", "render"],
            Self::Open => &["new_tab", "read_file", "compile"],
            Self::Close => &["close_tab"],
            Self::Return => &["select_tab"],
        }
    }

    pub fn changes_model(&self) -> bool {
        matches!(self.commands()[0], "apply" | "undo" | "redo")
    }

    pub fn writes(&self) -> bool {
        matches!(self.commands()[0], "write_files" | "save_tab")
    }

    pub fn is_picture(&self) -> bool {
        matches!(self, Self::Look | Self::SavePicture(_))
    }
}
