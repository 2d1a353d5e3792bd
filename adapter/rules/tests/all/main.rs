mod oracle;

use std::{env, path::PathBuf};

use bbmcp_rules::{Game, Profile};

fn game(profile: Profile) -> Game {
    Game { profile: Some(profile), version: None }
}

/// A folder of the test data that is not part of this repository.
fn test_data(folder: &str) -> Option<PathBuf> {
    let root = env::var_os("BLOCKBENCH_MCP_TEST_DATA");
    if root.is_none() {
        eprintln!("skipped: BLOCKBENCH_MCP_TEST_DATA is not set");
    }
    Some(PathBuf::from(root?).join(folder))
}
