//! Every scenario and every recording of the repository, through the commands that people use.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use bbmcp_scenarios::{Recording, Scenario, play, recording::Library};

use crate::rigs::{EXECUTABLE, mock_rig};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

fn library() -> Library {
    Library { folder: repository().join("recordings") }
}

/// Runs the executable in `folder`. Gives what it printed, as an error if it exited with 1.
pub fn command(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(EXECUTABLE).args(arguments).current_dir(folder).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{}: {printed}", output.status);
    if output.status.success() { Ok(printed) } else { Err(printed) }
}

fn passes(name: &str, arguments: &[&str]) -> String {
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let arguments = [arguments, &["--out", out.to_str().unwrap()]].concat();
    command(repository(), &arguments).unwrap_or_else(|printed| panic!("{printed}"))
}

#[test]
fn every_scenario_passes_on_the_mock() {
    passes("run", &["run", "scenarios"]);
}

#[test]
fn every_recording_replays_on_the_mock() {
    passes("replay-mock", &["replay", "--allow-unverified"]);
}

#[test]
fn every_recording_replays_on_the_tape() {
    passes("replay-tape", &["replay", "--against", "tape", "--allow-unverified"]);
}

#[tokio::test]
async fn every_tool_and_error_code_is_in_some_recording_or_awaits_one() {
    let mut coverage = library().coverage().unwrap();
    for file in library().awaiting().unwrap() {
        coverage.add(&play(&mock_rig(), &Scenario::load(&file).unwrap(), None).await.unwrap().recording);
    }
    let missing = coverage.missing(EXECUTABLE.as_ref()).await.unwrap();
    assert!(missing.is_empty(), "No scenario exercises {missing:?}. Write one in scenarios/suites.");
}

#[test]
fn recordings_come_from_blockbench_and_have_their_scenarios() {
    for folder in Recording::find(&[library().folder]).unwrap() {
        assert_eq!(Recording::load(&folder).unwrap().header.provenance.backend, "blockbench", "{folder:?}");
    }
    assert_eq!(library().orphans().unwrap(), Vec::<PathBuf>::new(), "recordings without a scenario");
}
