//! The commands that work without Blockbench, from spawn to exit.

use std::{fs, path::Path, process::Command, time::Instant};

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::{
    inputs::{SIZES, java_model, noise},
    measure::{Samples, ms_since, print_by_size, print_table},
};

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const MODELS: &str = "assets/bench/models/block";
const RUNS: usize = 5;

fn run(executable: &Path, folder: &Path, arguments: &[&str]) -> Result<f64> {
    let started = Instant::now();
    let output = Command::new(executable).args(arguments).current_dir(folder).output()?;
    ensure!(
        output.status.success(),
        "{arguments:?}: {}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
    Ok(ms_since(started))
}

fn write_pack(root: &Path, texture_side: u32, models: usize, cubes: usize) -> Result<()> {
    let textures = root.join("assets/bench/textures/block");
    fs::create_dir_all(&textures)?;
    fs::create_dir_all(root.join(MODELS))?;
    fs::write(textures.join("noise.png"), noise(texture_side, 4))?;
    let model = java_model(cubes);
    (0..models).try_for_each(|index| Ok(fs::write(root.join(MODELS).join(format!("m{index}.json")), &model)?))
}

pub fn time(executable: &Path) -> Result<()> {
    let mut by_size = Vec::new();
    for size in SIZES {
        let (pack, mut samples) = (tempfile::tempdir()?, Samples::default());
        write_pack(pack.path(), size.texture_side, 1, size.cubes)?;
        let model = format!("{MODELS}/m0.json");
        for _ in 0..RUNS {
            samples.add("render", run(executable, pack.path(), &["render", &model, "--overwrite"])?);
            samples.add("validate", run(executable, pack.path(), &["validate", &model])?);
        }
        by_size.push(samples);
    }
    print_by_size("Commands on one Java model (ms)", &by_size);
    validate_a_folder(executable)?;

    let mut samples = Samples::default();
    for arguments in [
        &["smoke", "--mock"][..],
        &["run", "scenarios/examples"],
        &["replay"],
        &["replay", "--against", "tape"],
    ] {
        let out = tempfile::tempdir()?;
        let all = [arguments, &["--out", out.path().to_str().unwrap_or_default()]].concat();
        samples.add(&arguments.join(" "), run(executable, Path::new(REPOSITORY), &all)?);
    }
    print_table("Other commands", &["ms"], samples.0);
    Ok(())
}

fn validate_a_folder(executable: &Path) -> Result<()> {
    let (pack, mut samples) = (tempfile::tempdir()?, Samples::default());
    write_pack(pack.path(), 16, 5000, 8)?;
    for _ in 0..RUNS {
        samples.add("validate", run(executable, pack.path(), &["validate", "."])?);
        let started = Instant::now();
        for entry in fs::read_dir(pack.path().join(MODELS))? {
            std::hint::black_box(serde_json::from_slice::<Value>(&fs::read(entry?.path())?)?);
        }
        samples.add("parse", ms_since(started));
    }
    let (validate, parse) = (samples.median("validate"), samples.median("parse"));
    let rows = [("5,000 models".to_owned(), vec![validate, parse, validate / parse])];
    print_table("`validate` on a folder (ms)", &["validate", "Read and parse, one thread", "Ratio"], rows);
    Ok(())
}
