//! What tests of the executable share.

use std::{env, path::PathBuf};

use bbmcp_scenarios::{LiveOptions, Rig};

pub const EXECUTABLE: &str = env!("CARGO_BIN_EXE_minecraft-blockbench-mcp");

/// A rig on real Blockbench, if `BLOCKBENCH_MCP_TEST_BLOCKBENCH` names its executable.
/// `BLOCKBENCH_MCP_TEST_GECKOLIB` names the GeckoLib plugin's file.
pub async fn live_rig() -> Option<Rig> {
    let Some(blockbench) = env::var_os("BLOCKBENCH_MCP_TEST_BLOCKBENCH") else {
        eprintln!("skipped on Blockbench: BLOCKBENCH_MCP_TEST_BLOCKBENCH is unset");
        return None;
    };
    let geckolib_plugin = env::var_os("BLOCKBENCH_MCP_TEST_GECKOLIB").map(PathBuf::from);
    let options = LiveOptions { blockbench: blockbench.into(), geckolib_plugin, plugin_file: None };
    Some(Rig::live(EXECUTABLE, options).await.unwrap())
}
