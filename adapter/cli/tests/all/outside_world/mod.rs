//! Tool calls among all else that happens to a mod: checkouts, pulls, an artist, other clients, restarts and kills.
//!
//! After every step, each acknowledged export is on disk, each outside change is still there, and each model that was
//! not edited looks the same. What must be on disk is worked out here, by code that shares nothing with the product's.
//! A failure names its seed: `BLOCKBENCH_MCP_TEST_SEEDS=7..8` plays that mod alone.

mod client;
mod facts;
mod generated;
mod outsiders;
mod project;
mod world;

use std::{collections::BTreeMap, env, ops::Range};

use anyhow::{Context, Result, ensure};
use bbmcp_scenarios::Rig;
use world::World;

use crate::rigs::{blockbench_rig, mock_rig};

const STEPS_IN_A_MOD: usize = 100;

/// How often each thing happened.
type Tally = BTreeMap<String, usize>;

/// Plays a mod for each seed, up to its first fault.
async fn play(rig: &Rig, seeds: Range<u64>) -> Result<Tally> {
    let seeds = match env::var("BLOCKBENCH_MCP_TEST_SEEDS") {
        Ok(range) => {
            let (first, end) =
                range.split_once("..").context("BLOCKBENCH_MCP_TEST_SEEDS is a range, such as 7..8.")?;
            first.parse()?..end.parse()?
        }
        Err(_) => seeds,
    };
    let (mut tally, mut failed) = (Tally::new(), Vec::new());
    for seed in seeds {
        let mut world = World::start(rig, seed, &mut tally).await?;
        for step in 1..=STEPS_IN_A_MOD {
            if let Err(fault) = world.step().await {
                println!("{}\nSeed {seed} failed at step {step}: {fault:#}\n", world.story.join("\n"));
                failed.push(seed);
                break;
            }
        }
        println!("Played seed {seed}.");
    }
    println!("{tally:#?}");
    ensure!(failed.is_empty(), "These seeds failed: {failed:?}");
    Ok(tally)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_short_run_loses_nobodys_work() -> Result<()> {
    let tally = play(&mock_rig(), 0..3).await?;
    for event in ["export", "export over outside changes", "refusal", "restart", "kill"] {
        ensure!(tally.contains_key(event), "There was no {event}.");
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes"]
async fn twenty_thousand_steps_on_the_mock() -> Result<()> {
    play(&mock_rig(), 0..200).await.map(drop)
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Blockbench, and takes minutes"]
async fn a_thousand_steps_on_blockbench() -> Result<()> {
    play(&blockbench_rig().await, 0..10).await.map(drop)
}
