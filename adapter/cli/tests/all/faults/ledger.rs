//! What the project and the folder must hold, going only by what the client was told.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    fs,
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use bbmcp_scenarios::Reply;
use bbmcp_scene::decode_png;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::step::Step;

/// The cube that is painted, and that the person drags. It is never deleted.
pub const TORSO: &str = "torso";
pub const CLIP: &str = "sway";
pub const BATCH: [&str; 4] = ["first.txt", "inner/second.txt", "inner/third.txt", "fourth.txt"];
pub const GEOMETRY: &str = "export.geo.json";
pub const PROJECT: &str = "soak.bbmodel";
pub const PICTURE: &str = "picture.png";
/// Fewer than Blockbench keeps.
const UNDO_STEPS: usize = 200;

pub fn colour(number: u32) -> String {
    format!("#{number:06x}")
}

pub fn batch_content(number: u32) -> String {
    format!("batch {number}\n").repeat(50)
}

#[derive(Clone, Default)]
pub struct Model {
    /// How high each lies.
    pub cubes: BTreeMap<String, i64>,
    key: u32,
    paint: u32,
}

#[derive(Default)]
pub struct Ledger {
    pub model: Model,
    past: VecDeque<Model>,
    future: Vec<Model>,
    saved: Model,
    folder: PathBuf,
    files: BTreeMap<&'static str, Vec<u8>>,
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl Ledger {
    pub fn new(folder: PathBuf) -> Self {
        let model = Model { cubes: [(TORSO.to_owned(), 0)].into(), ..Model::default() };
        Self { model, folder, ..Self::default() }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// No undo reaches behind this point.
    pub fn forget_history(&mut self) {
        self.past.clear();
        self.future.clear();
    }

    pub fn revert_to_saved(&mut self) {
        self.model = self.saved.clone();
        self.forget_history();
    }

    /// Takes in a step that is said to have taken effect, and checks what it wrote.
    pub fn enter(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Create(name) => drop(self.edit().cubes.insert(name.clone(), 0)),
            Step::Delete(name) => drop(self.edit().cubes.remove(name)),
            Step::Lift(name) => *self.edit().cubes.entry(name.clone()).or_default() += 1,
            Step::Key(number) => self.edit().key = *number,
            Step::Paint(number) => self.edit().paint = *number,
            Step::Undo => {
                let earlier = self.past.pop_back().context("There was nothing to undo.")?;
                self.future.push(std::mem::replace(&mut self.model, earlier));
            }
            Step::Redo => {
                let later = self.future.pop().context("There was nothing to redo.")?;
                self.past.push_back(std::mem::replace(&mut self.model, later));
            }
            Step::WriteBatch(number) => {
                self.files.extend(BATCH.map(|path| (path, batch_content(*number).into())))
            }
            Step::Export => {
                let file: Value = serde_json::from_slice(self.take_file(GEOMETRY)?)?;
                let cubes = items(&file["minecraft:geometry"][0]["bones"][0]["cubes"]);
                let mut found = Vec::from_iter(cubes.filter_map(|cube| cube["origin"][1].as_i64()));
                let mut expected = Vec::from_iter(self.model.cubes.values().copied());
                found.sort_unstable();
                expected.sort_unstable();
                ensure!(found == expected, "The export has cubes at {found:?}, not {expected:?}.");
            }
            Step::Save => {
                let file: Value = serde_json::from_slice(self.take_file(PROJECT)?)?;
                self.check_cubes(&file["elements"]).context("In the saved project")?;
                self.saved = self.model.clone();
            }
            Step::SavePicture(width) => {
                ensure!(
                    decode_png(self.take_file(PICTURE)?)?.width() == *width,
                    "The picture is an older one."
                )
            }
            _ => {}
        }
        Ok(())
    }

    fn edit(&mut self) -> &mut Model {
        if self.past.len() == UNDO_STEPS {
            self.past.pop_front();
        }
        self.past.push_back(self.model.clone());
        self.future.clear();
        &mut self.model
    }

    fn take_file(&mut self, path: &'static str) -> Result<&[u8]> {
        self.files.insert(path, fs::read(self.folder.join(path)).context(path)?);
        Ok(&self.files[path])
    }

    /// Checks what a successful step answered.
    pub fn check_answer(&self, step: &Step, reply: &Reply) -> Result<()> {
        let result = reply.result()?;
        let is_right = match step {
            Step::ReadCubes => return self.check_cubes(&result["cubes"]),
            Step::ReadClip => {
                result["bones"]["root"]["position"] == json!([{"time": 0, "value": [self.model.key, 0, 1]}])
            }
            Step::ReadPaint => {
                *result == json!({"palette": {colour(self.model.paint): 100}, "size": [16, 16]})
            }
            Step::ReadFile => result["content"].as_str().map(str::as_bytes) == Some(&self.files[BATCH[0]]),
            Step::Look => {
                let picture = decode_png(&reply.images.first().context("There is no picture.")?.decode()?)?;
                picture.width() == 64 && result["counts"]["cubes"] == self.model.cubes.len()
            }
            Step::Close => result["name"] == "export",
            // The other tab is the person's.
            Step::Return => items(&result["projects"]).count() == 2,
            _ => true,
        };
        ensure!(is_right, "The answer to {step:?} does not fit the ledger: {result}");
        Ok(())
    }

    fn check_cubes(&self, cubes: &Value) -> Result<()> {
        let mut found =
            Vec::from_iter(items(cubes).map(|cube| (cube["name"].as_str(), cube["from"][1].as_i64())));
        found.sort_unstable();
        let expected = &self.model.cubes;
        let is_same =
            found.iter().copied().eq(expected.iter().map(|(name, y)| (Some(name.as_str()), Some(*y))));
        ensure!(is_same, "The cubes are {found:?}, and the ledger has {expected:?}.");
        Ok(())
    }

    /// The files in the folder that no call wrote.
    pub fn strays(&self) -> BTreeSet<PathBuf> {
        let files =
            WalkDir::new(&self.folder).into_iter().flatten().filter(|entry| !entry.file_type().is_dir());
        let is_stray = |path: &PathBuf| self.files.keys().all(|known| self.folder.join(known) != *path);
        files.map(walkdir::DirEntry::into_path).filter(is_stray).collect()
    }

    pub fn check_files(&self) -> Result<()> {
        for (path, expected) in &self.files {
            ensure!(fs::read(self.folder.join(path))? == *expected, "{path} is not as it was acknowledged.");
        }
        let strays = self.strays();
        ensure!(strays.is_empty(), "The folder holds {strays:?}.");
        Ok(())
    }

    /// How many files hold the batch of this number.
    pub fn replaced_by(&self, number: u32) -> usize {
        let content = batch_content(number);
        BATCH
            .iter()
            .filter(|path| fs::read_to_string(self.folder.join(path)).is_ok_and(|it| it == content))
            .count()
    }
}
