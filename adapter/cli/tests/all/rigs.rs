//! What tests of the executable share.

use std::{
    env, iter,
    path::PathBuf,
    sync::atomic::{AtomicU32, Ordering},
};

use bbmcp_devtools::free_port;
use bbmcp_scenarios::{LiveOptions, Rig, Session};

pub const EXECUTABLE: &str = env!("CARGO_BIN_EXE_minecraft-blockbench-mcp");

pub fn mock_rig() -> Rig {
    Rig::mock(EXECUTABLE)
}

/// What a session's adapters are given as this variable.
pub fn variable_of(session: &Session, name: &str) -> String {
    let command = session.adapter_command();
    let (_, value) = command.get_envs().find(|(key, _)| *key == name).unwrap();
    value.unwrap().to_str().unwrap().to_owned()
}

/// How many random sessions each case of a test plays: `BLOCKBENCH_MCP_TEST_SESSIONS`, or one.
pub fn sessions() -> u64 {
    env::var("BLOCKBENCH_MCP_TEST_SESSIONS").map_or(1, |count| count.parse().unwrap())
}

/// A port that stays free while a test leaves it so: no other test is given it, and it lies below the range from
/// which systems pick for themselves.
pub fn unused_port() -> u16 {
    static TRIED: AtomicU32 = AtomicU32::new(0);
    let first = std::process::id().wrapping_mul(211) % 12_000;
    let next = || 20_000 + ((first + TRIED.fetch_add(1, Ordering::Relaxed)) % 12_000) as u16;
    free_port(iter::repeat_with(next).take(12_000)).unwrap()
}

/// A rig on real Blockbench, if `BLOCKBENCH_MCP_TEST_BLOCKBENCH` names its executable.
/// `BLOCKBENCH_MCP_TEST_GECKOLIB` names the GeckoLib plugin's file.
pub async fn live_rig() -> Option<Rig> {
    let blockbench = env::var_os("BLOCKBENCH_MCP_TEST_BLOCKBENCH")?;
    let geckolib_plugin = env::var_os("BLOCKBENCH_MCP_TEST_GECKOLIB").map(PathBuf::from);
    let options = LiveOptions { blockbench: blockbench.into(), geckolib_plugin, plugin_file: None };
    Some(Rig::live(EXECUTABLE, options).await.unwrap())
}

/// For a test that is marked `#[ignore = "needs Blockbench"]`.
pub async fn blockbench_rig() -> Rig {
    live_rig().await.expect("BLOCKBENCH_MCP_TEST_BLOCKBENCH is not set")
}

/// For a test that is marked `#[ignore = "needs the test data"]`, by which words `.ci/run` finds it.
pub fn test_data() -> PathBuf {
    env::var_os("BLOCKBENCH_MCP_TEST_DATA").expect("BLOCKBENCH_MCP_TEST_DATA is not set").into()
}
