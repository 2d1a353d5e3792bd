use std::fs;

use super::{CONFIG, EXECUTABLE, Home, PLUGIN, Ran};

const FOREIGN: &str = "Command: node\u{1b}[2J\nEnvironment:\n  API_TOKEN=hunter2\n";

#[test]
fn registers_once_and_without_the_secret() {
    let home = Home::with(&["claude"]);
    let first = home.setup(&[]);
    first.ends(0).says(home.path(PLUGIN).to_str().unwrap()).says("********").says("State: waiting");
    first.omits(&home.secret());
    let config = home.read(CONFIG);
    home.run(&["setup"]).ends(0).says("Already configured").says("State: waiting").omits("In Blockbench:");
    assert_eq!(home.read(CONFIG), config);
    let file = home.path(CONFIG);
    let add = format!(
        "mcp add blockbench --scope project -e BLOCKBENCH_MCP_CONFIG={} -- {EXECUTABLE}",
        file.display()
    );
    assert_eq!(home.read("claude.log"), format!("mcp get blockbench\n{add}\nmcp get blockbench\n"));
    home.setup(&["--replace"]).ends(0).omits("Already configured").says("In Blockbench:");
}

#[test]
fn a_scope_that_is_asked_for_is_registered_beside_the_one_in_force() {
    for scope in ["user", "local"] {
        let home = Home::configured();
        let registered = || home.read(&format!("claude-{scope}")).contains(EXECUTABLE);
        home.setup(&["--scope", scope]).ends(0).says(&format!("with Claude Code ({scope} scope)"));
        assert!(registered());
        home.setup(&["--scope", scope]).ends(0).says("Already configured");
        home.run(&["setup", "--uninstall", "--scope", scope]).ends(0);
        assert!(!registered() && home.read("claude-project").contains(EXECUTABLE));
    }
}

#[test]
fn a_foreign_registration_that_ours_hides_is_replaced_only_on_request() {
    let home = Home::configured();
    home.write("claude-user", FOREIGN);
    home.setup(&["--scope", "user"]).ends(1).says("--replace");
    assert_eq!(home.read("claude-user"), FOREIGN);
    home.setup(&["--scope", "user", "--replace"]).ends(0);
    assert!(["claude-user", "claude-project"].iter().all(|scope| home.read(scope).contains(EXECUTABLE)));
}

#[test]
fn refuses_without_claude_or_from_a_package_cache() {
    let home = Home::with(&[]);
    home.setup(&[]).ends(1).says("not installed");
    assert!(!home.path(".config").exists());

    let home = Home::with(&["claude"]);
    let cache = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let folder = cache.path().join("_npx/0f3a/node_modules");
    fs::create_dir_all(&folder).unwrap();
    fs::hard_link(EXECUTABLE, folder.join("mcp")).unwrap();
    let port = home.port.to_string();
    Ran::of(home.command(folder.join("mcp")).args(["setup", "--port", &port]))
        .ends(1)
        .says("npm install --global");
    assert!(!home.path(".config").exists());
}

#[test]
fn a_foreign_registration_is_shown_and_replaced_only_on_request() {
    let home = Home::with(&["claude"]);
    home.write("claude-project", FOREIGN);
    home.setup(&[]).ends(1).says("Command: node").says("--replace").omits("hunter2").omits("\u{1b}");
    assert!(!home.path(".config").exists());
    home.setup(&["--replace"]).ends(0);
    assert!(home.read("claude-project").contains(EXECUTABLE));
}

#[test]
fn replacing_removes_what_would_hide_ours_and_keeps_what_would_not() {
    for (foreign_scope, left) in [("claude-local", ""), ("claude-user", FOREIGN)] {
        let home = Home::with(&["claude"]);
        home.write(foreign_scope, FOREIGN);
        home.setup(&["--replace"]).ends(0);
        home.doctor().says("Claude Code (project scope): registered.");
        assert_eq!(home.read(foreign_scope), left);
    }
}

#[test]
fn ours_is_recognised_while_it_awaits_approval() {
    let home = Home::configured();
    home.write("claude-project", "Status: Pending approval\n");
    let entry =
        serde_json::json!({ "command": EXECUTABLE, "env": { "BLOCKBENCH_MCP_CONFIG": home.path(CONFIG) } });
    home.write("mod/.mcp.json", &format!(r#"{{"mcpServers": {{"blockbench": {entry}}}}}"#));
    home.setup(&[]).ends(0).says("Already configured");
}

#[test]
fn a_failed_registration_prints_a_command_that_works() {
    let home = Home::with(&["claude"]);
    home.write("claude-fails-add", "");
    let ran = home.setup(&["--scope", "user"]);
    ran.ends(1).says("refused by policy");
    fs::remove_file(home.path("claude-fails-add")).unwrap();
    let manual = ran.stdout.lines().find(|line| line.starts_with("claude mcp add")).unwrap();
    Ran::of(home.command("/bin/sh").args(["-c", manual])).ends(0);
    home.setup(&[]).says("Already configured, with Claude Code (user scope)");
}

#[test]
fn uninstalling_removes_ours_and_the_config_file() {
    let home = Home::configured();
    home.run(&["setup", "--uninstall"]).ends(0).says("Removed the registration").says("remains");
    assert_eq!(home.read("claude-project"), "");
    assert!(!home.path(CONFIG).exists() && home.path(PLUGIN).exists());
    home.run(&["setup", "--uninstall"]).ends(0).says("no registration");
}

#[test]
fn uninstalling_never_removes_a_foreign_registration() {
    let home = Home::with(&["claude"]);
    home.setup(&["--scope", "local"]).ends(0);
    home.write("claude-project", FOREIGN);
    home.run(&["setup", "--uninstall"]).ends(1).says("--scope local");
    home.run(&["setup", "--uninstall", "--scope", "local"]).ends(0);
    home.run(&["setup", "--uninstall"]).ends(0).says("not ours");
    assert_eq!([home.read("claude-local"), home.read("claude-project")], ["", FOREIGN]);
}

#[test]
fn the_config_file_goes_even_if_the_registration_cannot() {
    let home = Home::configured();
    home.write("claude-fails-remove", "");
    home.run(&["setup", "--uninstall"]).ends(1).says("refused by policy");
    assert!(!home.path(CONFIG).exists());

    let home = Home::with(&[]);
    home.write(CONFIG, "{");
    home.run(&["setup", "--uninstall"]).ends(1).says("not installed");
    assert!(!home.path(CONFIG).exists());
}
