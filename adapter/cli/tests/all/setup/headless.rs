use std::fs;

use bbmcp_scenarios::Adapter;
use rstest::rstest;
use serde_json::{Value, json};

use super::{CONFIG, EXECUTABLE, Home, Ran};

#[tokio::test]
async fn the_registered_server_writes_in_this_folder_and_in_no_other() {
    let home = Home::with(&[]);
    fs::create_dir(home.path(".cursor")).unwrap();
    home.run(&["setup", "--headless", "--client", "cursor"]).ends(0).says("the mock").says("Fully connected");
    assert!(!home.path(".config").exists());

    let file: Value = home.read("mod/.cursor/mcp.json").parse().unwrap();
    let entry = &file["mcpServers"]["blockbench"];
    let mut command = home.command(entry["command"].as_str().unwrap());
    command.args(entry["args"].as_array().unwrap().iter().filter_map(Value::as_str)).current_dir("/");
    let mut server = Adapter::spawn(command).await.unwrap();
    for (folder, is_allowed) in [("bin", false), ("mod", true)] {
        let proposal = server.call("propose_scoped_directory", json!({ "path": home.path(folder) })).await;
        assert_eq!(proposal.unwrap().is_ok(), is_allowed);
    }
    server.call("write_files", json!({ "files": [{ "path": "a.txt", "content": "a" }] })).await.unwrap();
    assert_eq!(home.read("mod/a.txt"), "a");
}

#[rstest]
#[case("claude-code", "claude-project")]
#[case("codex", "mod/.codex/config.toml")]
#[case("gemini", "mod/.gemini/settings.json")]
fn setup_changes_between_the_mock_and_blockbench(#[case] client: &str, #[case] file: &str) {
    let home = Home::with(&["claude"]);
    [".codex", ".gemini"].iter().for_each(|folder| fs::create_dir(home.path(folder)).unwrap());
    let headless = || home.run(&["setup", "--headless", "--client", client]);
    headless().ends(0).says("Registered");
    headless().ends(0).says("Already configured");
    home.doctor().ends(0).says("to work without Blockbench").says("Fully connected");

    home.setup(&["--client", client]).ends(0).says("Registered");
    assert!(!home.read(file).contains("--mock"));
    headless().ends(0).says("Registered");
    assert!(home.read(file).contains("--mock"));

    home.run(&["setup", "--uninstall", "--client", client]).ends(0).says("Removed");
    assert!(home.read(file).is_empty() && home.path(CONFIG).exists());
}

#[test]
fn a_registration_for_every_folder_moves_to_the_current_one() {
    let home = Home::with(&["claude"]);
    fs::create_dir(home.path("mod 2")).unwrap();
    for folder in ["mod 2", "mod"] {
        let mut setup = home.command(EXECUTABLE);
        setup.args(["setup", "--headless", "--scope", "user"]).current_dir(home.path(folder));
        Ran::of(&mut setup).ends(0).says("Registered");
        assert!(home.read("claude-user").contains(&format!("/{folder}\n")));
    }
}

#[test]
fn a_change_of_back_end_replaces_the_registration_in_force_and_no_other() {
    let home = Home::with(&["claude"]);
    home.setup(&["--scope", "local"]).ends(0);
    home.write("claude-project", "Command: node\n");
    home.run(&["setup", "--headless"]).ends(0).says("(local scope)");
    assert!(home.read("claude-local").contains("--mock"));
    assert_eq!(home.read("claude-project"), "Command: node\n");

    // Claude Code passes over a project's server that has not been approved.
    let home = Home::with(&["claude"]);
    home.setup(&["--scope", "user"]).ends(0);
    home.write("mod/.mcp.json", r#"{"mcpServers": {"blockbench": {"command": "node"}}}"#);
    home.run(&["setup", "--headless"]).ends(1).says("--replace");
}

#[test]
fn the_home_folder_is_not_handed_over() {
    let home = Home::with(&["claude"]);
    let mut setup = home.command(EXECUTABLE);
    Ran::of(setup.args(["setup", "--headless"]).current_dir(home.path(""))).ends(1).says("your mod's folder");
    assert_eq!(home.read("claude.log"), "");
}
