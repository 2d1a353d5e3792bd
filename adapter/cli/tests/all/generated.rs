//! Generated files are committed, and checked here. `ci/generate` rewrites them.

use std::{env, fs, path::Path};

fn assert_fresh(file: &str, wanted: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(file);
    if env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(&path, wanted).unwrap();
    }
    assert!(fs::read_to_string(&path).is_ok_and(|text| text == wanted), "{file} is stale: run ci/generate");
}

#[test]
fn plugin_types_match_rust() {
    assert_fresh("plugin/src/protocol.ts", &bbmcp_protocol::typescript());
}

#[test]
fn tool_reference_matches_the_tools() {
    assert_fresh("docs/tools.md", &bbmcp_server::tool_reference());
}

#[test]
fn check_reference_matches_the_checks() {
    assert_fresh("docs/checks.md", &bbmcp_rules::check_reference());
}
