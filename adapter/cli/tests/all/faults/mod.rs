//! What a client sees when things go wrong: scripted faults of the mock, real ones of Blockbench, and soaks of both.

mod ledger;
mod other_editors;
mod real;
mod scripted;
mod soak;
mod step;
mod strike;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use mock_blockbench::Fault as Scripted;
use serde_json::json;

use self::{
    real::Real,
    soak::Soak,
    step::Step,
    strike::{Fault, Strike},
};
use crate::rigs::{blockbench_rig, mock_rig};

/// A stall costs this much. A call that overruns it on a busy machine is reconciled like any other.
const MOCK_TIMEOUT: Duration = Duration::from_millis(400);
const LIVE_TIMEOUT: Duration = Duration::from_secs(8);

fn scripted_faults() -> [Fault; 11] {
    [
        Scripted::Stall,
        Scripted::DropBefore,
        Scripted::DropAfter,
        Scripted::LateReply,
        Scripted::DuplicateReply,
        Scripted::DuplicateRequest,
        Scripted::MalformedReply,
        Scripted::OversizedReply,
        Scripted::VersionSkew,
        Scripted::DiskFull { after_files: 2 },
        Scripted::ReadOnly { after_files: 0 },
    ]
    .map(Fault::Scripted)
}

async fn live_soak(seed: u64) -> Result<Soak> {
    let rig = blockbench_rig().await;
    Soak::start(rig, LIVE_TIMEOUT, seed).await
}

#[tokio::test]
async fn a_short_soak_loses_and_doubles_nothing() -> Result<()> {
    let mut soak = Soak::start(mock_rig(), MOCK_TIMEOUT, 1).await?;
    soak.run(110, 11, &scripted_faults()).await?;
    ensure!(soak.report.faults.len() == 11 && !soak.report.recalled.is_empty(), "{}", soak.report);
    Ok(())
}

#[tokio::test]
async fn the_soak_notices_a_lost_or_doubled_edit_a_stray_undo_step_and_a_bad_file() -> Result<()> {
    let lift = json!({"edits": [{"op": "move", "target": ledger::TORSO, "by": [0, 1, 0]}]});
    let pivot = json!({"edits": [{"op": "bone", "target": "root", "pivot": [0, 1, 0]}]});
    let write = |path| json!({"files": [{"path": path, "content": "par", "overwrite": true}]});
    for (tool, args, complaint) in [
        ("undo", json!({}), "The cubes"),
        ("edit_model", lift, "The cubes"),
        ("edit_model", pivot, "After an undo"),
        ("write_files", write(ledger::BATCH[0]), "is not as it was acknowledged"),
        ("write_files", write("draft.tmp"), "The folder holds"),
    ] {
        let mut soak = Soak::start(mock_rig(), Duration::from_secs(60), 1).await?;
        soak.insist(Step::Lift(ledger::TORSO.into())).await?;
        soak.session.call(tool, args).await?.result()?;
        let found = format!("{:#}", soak.audit().await.expect_err(complaint));
        ensure!(found.contains(complaint), "{found}");
    }
    Ok(())
}

/// Fails if the later samples lie above the earlier by more than `allowance_kb`. The first round fills caches and
/// the undo history, and is left out.
#[cfg(target_os = "linux")]
fn assert_flat(name: &str, samples_kb: &[u64], allowance_kb: u64) -> Result<()> {
    println!("{name}, kB after each round: {samples_kb:?}");
    let (earlier, later) = (&samples_kb[1..4], &samples_kb[samples_kb.len() - 3..]);
    let growth = (later.iter().sum::<u64>() / 3).saturating_sub(earlier.iter().sum::<u64>() / 3);
    ensure!(growth <= allowance_kb, "{name} grew by {growth} kB.");
    Ok(())
}

/// Without mapped files, whose pages the system takes back when it likes, which could hide a leak.
#[cfg(target_os = "linux")]
fn own_memory_kb(process: Option<u32>) -> Result<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.context("It has exited.")?))?;
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).context("no RssAnon")?;
    Ok(line.trim_end_matches("kB").trim().parse()?)
}

#[cfg(target_os = "linux")]
#[tokio::test]
#[ignore = "takes minutes"]
async fn a_long_soak_keeps_memory_flat() -> Result<()> {
    let mut soak = Soak::start(mock_rig(), MOCK_TIMEOUT, 2).await?;
    let (mut adapter, mut mock) = (Vec::new(), Vec::new());
    for _ in 0..10 {
        soak.run(10_000, 100, &scripted_faults()).await?;
        adapter.push(own_memory_kb(soak.session.adapter.pid())?);
        mock.push(own_memory_kb(Some(std::process::id()))?);
        println!("{} calls: {adapter:?} and {mock:?} kB", soak.report.calls);
    }
    println!("{}", soak.report);
    assert_flat("The adapter", &adapter, 2048).and(assert_flat("The mock, with this test", &mock, 2048))
}

#[cfg(target_os = "linux")]
#[tokio::test]
#[ignore = "needs Blockbench, and takes minutes"]
async fn a_soak_on_blockbench_keeps_memory_flat() -> Result<()> {
    let kills = [Real::Killed, Real::KilledWriting].map(Fault::Real);
    let mut soak = live_soak(3).await?;
    // These come before the samples begin. Each time that GeckoLib's plugin is loaded again, it leaves most of a
    // megabyte behind, with no call made; and a new Blockbench has a new heap.
    soak.run(500, 5, &[Fault::Real(Real::GeckolibDisabled)]).await?;
    soak.run(500, 5, &kills).await?;
    let (mut adapter, mut heap) = (Vec::new(), Vec::new());
    for _ in 0..8 {
        soak.run(500, 5, &Real::SAMPLED.map(Fault::Real)).await?;
        adapter.push(own_memory_kb(soak.session.adapter.pid())?);
        heap.push(real::heap_kb(&soak.session).await?);
        println!("{} calls", soak.report.calls);
    }
    println!("{}", soak.report);
    assert_flat("The adapter", &adapter, 2048).and(assert_flat("Blockbench's JavaScript heap", &heap, 4096))
}

#[tokio::test]
#[ignore = "needs Blockbench, and takes minutes"]
async fn kills_of_blockbench_leave_no_batch_half_done() -> Result<()> {
    let mut soak = live_soak(5).await?;
    let kills = 8 * crate::rigs::sessions() as usize;
    soak.run(10 * kills, kills, &[Fault::Real(Real::KilledWriting)]).await?;
    println!("{}", soak.report);
    ensure!(soak.report.half_batches > 0, "No kill came between two files of a batch.");
    Ok(())
}

#[tokio::test]
#[ignore = "needs Blockbench"]
async fn each_real_fault_ends_as_documented() -> Result<()> {
    const TIMEOUT: Option<&str> = Some("E_TIMEOUT");
    const CUT_OFF: Option<&str> = Some("E_PLUGIN_NOT_CONNECTED");
    let mut soak = live_soak(4).await?;
    let lift = || Step::Lift(ledger::TORSO.into());
    let (before, after) = (false, true);
    for (real, step, is_after, command, code, outcome) in [
        (Real::Drag, lift(), before, "apply", None, "applied"),
        (Real::EndlessDrag, lift(), before, "apply", TIMEOUT, "not_applied"),
        (Real::Dialog, lift(), before, "apply", None, "applied"),
        (Real::EditingDialog, lift(), before, "apply", Some("E_BLOCKBENCH_ERROR"), "not_applied"),
        (Real::Frozen, lift(), before, "apply", TIMEOUT, "not_applied"),
        (Real::Frozen, lift(), after, "apply", TIMEOUT, "applied"),
        (Real::PluginReloaded, lift(), before, "apply", TIMEOUT, "not_applied"),
        (Real::PluginReloaded, lift(), after, "apply", None, "applied"),
        (Real::GeckolibDisabled, lift(), before, "apply", None, "applied"),
        (
            Real::GeckolibDisabled,
            Step::Save,
            before,
            "save_tab",
            Some("E_PLUGIN_DEPENDENCY_MISSING"),
            "not_applied",
        ),
        (Real::TabClosed, lift(), after, "apply", None, "applied"),
        (Real::Killed, lift(), after, "apply", CUT_OFF, "unknown"),
        (Real::KilledWriting, Step::WriteBatch(0), after, "write_files", CUT_OFF, "unknown"),
    ] {
        let strike = Strike { fault: Fault::Real(real), command, is_after };
        let ending = soak.meet(step, strike).await?.context("The fault did not strike.")?;
        println!("{strike:?}: {ending:?}");
        assert_eq!((ending.code.as_deref(), ending.outcome.as_str()), (code, outcome), "{strike:?}");
    }
    ensure!(soak.report.scratch_files_left > 0, "The kill came too late to leave a scratch file.");

    // Which refusal it is depends on whether Blockbench has selected another tab yet.
    let strike = Strike { fault: Fault::Real(Real::TabClosed), command: "apply", is_after: false };
    ensure!(!soak.meet(lift(), strike).await?.context("The fault did not strike.")?.is_applied());

    soak.run(150, 1, &[Fault::Real(Real::Hidden)]).await?;
    println!("{}", soak.report);
    ensure!(
        soak.report.timeouts_without_a_fault.is_empty(),
        "Calls timed out after a fault, or while hidden."
    );
    Ok(())
}
