//! Generated sessions on the mock.

use bbmcp_differential::{Rigs, Tally, check_invariants};
use rstest::rstest;

use crate::rigs::{mock_rig, sessions};

#[rstest]
#[tokio::test]
async fn generated_sessions_keep_the_invariants(#[values(0, 1_000_000)] first_seed: u64) {
    let mut tally = Tally::default();
    for seed in first_seed..first_seed + sessions() {
        check_invariants(&mock_rig(), seed, 100, &mut tally).await.unwrap();
    }
    assert!(tally.success_share() > 0.6 && tally.edits.len() > 15, "{tally}");
}

#[tokio::test]
async fn a_mock_agrees_with_itself_and_not_with_one_behind_a_smaller_message_limit() {
    let alike = Rigs { reference: mock_rig(), mock: mock_rig() };
    assert!(alike.explore(3, 40, &mut Tally::default()).await.unwrap().is_none());

    let unlike =
        Rigs { reference: mock_rig(), mock: mock_rig().env("BLOCKBENCH_MCP_MAX_MESSAGE_BYTES", 1024) };
    let found =
        unlike.explore(3, 40, &mut Tally::default()).await.unwrap().expect("large messages fail on one side");
    assert!(found.diff.contains("ok: false"), "{}", found.diff);
}
