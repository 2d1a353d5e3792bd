use std::{
    fs::{self, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
};

use rstest::rstest;

use super::{CONFIG, EXECUTABLE, Home};

const JSON: &str = "\u{feff}// Zoë's\r\n{\r\n\t\"theme\": \"dark\", // at night\r\n}\r\n";
const TOML: &str = "# Zoë's\r\nmodel = 'x'\r\n\r\n[mcp_servers.other]\r\ncommand = 'y' # why";

#[rstest]
#[case("cursor", "project", ".cursor", "mod/.cursor/mcp.json", JSON, "\"mcpServers\"")]
#[case("cursor", "user", ".cursor", ".cursor/mcp.json", JSON, "\"mcpServers\"")]
#[case("vscode", "project", ".vscode", "mod/.vscode/mcp.json", JSON, "\"servers\"")]
#[case("codex", "project", ".codex", "mod/.codex/config.toml", TOML, "[mcp_servers.blockbench]")]
#[case("codex", "user", ".codex", ".codex/config.toml", TOML, "[mcp_servers.blockbench]")]
#[case("gemini", "project", ".gemini", "mod/.gemini/settings.json", JSON, "\"mcpServers\"")]
#[case("gemini", "user", ".gemini", ".gemini/settings.json", JSON, "\"mcpServers\"")]
fn each_client_s_file_is_edited_and_put_back(
    #[case] client: &str,
    #[case] scope: &str,
    #[case] its_folder: &str,
    #[case] file: &str,
    #[case] existing: &str,
    #[case] table: &str,
) {
    let home = Home::with(&[]);
    let flags = ["--client", client, "--scope", scope];
    home.setup(&flags).ends(1).says("not installed");
    fs::create_dir(home.path(its_folder)).unwrap();
    for before in [None, Some(existing)] {
        before.inspect(|text| home.write(file, text));
        home.setup(&flags).ends(0).says("Registered");
        let text = home.read(file);
        assert!(
            [table, EXECUTABLE, home.path(CONFIG).to_str().unwrap()].iter().all(|part| text.contains(part)),
            "{text}"
        );
        assert!(!text.contains(&home.secret()));
        home.setup(&flags).ends(0).says("Already configured");
        home.doctor().says(&format!("{}): registered.", home.path(file).display()));
        home.setup(&[&flags[..], &["--uninstall"]].concat()).ends(0);
        assert_eq!(fs::read_to_string(home.path(file)).ok().as_deref(), before);
    }
}

#[test]
fn an_unparseable_file_or_foreign_entry_is_left_alone() {
    let home = Home::with(&[]);
    let file = "mod/.cursor/mcp.json";
    let foreign = r#"{"mcpServers": {"blockbench": {"command": "node", "args": ["--secret", "hunter2"]}}}"#;
    for (text, cause) in [("{\n\"mcpServers\": {]", "line 2"), (foreign, "--replace")] {
        home.write(file, text);
        home.setup(&["--client", "cursor"]).ends(1).says(cause).omits("hunter2");
        home.setup(&["--client", "cursor", "--uninstall"]);
        assert_eq!(home.read(file), text);
        assert!(!home.path(".config").exists());
    }
    home.setup(&["--client", "cursor", "--replace"]).ends(0);
    assert!(home.read(file).contains(EXECUTABLE) && !home.read(file).contains("hunter2"));
}

#[test]
fn a_linked_file_keeps_its_link_and_mode() {
    let home = Home::with(&[]);
    home.write("dotfiles/codex.toml", TOML);
    fs::set_permissions(home.path("dotfiles/codex.toml"), Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(home.path(".codex")).unwrap();
    symlink("../dotfiles/codex.toml", home.path(".codex/config.toml")).unwrap();
    home.setup(&["--client", "codex", "--scope", "user"]).ends(0);
    assert!(
        home.path(".codex/config.toml").is_symlink() && home.read("dotfiles/codex.toml").contains(EXECUTABLE)
    );
    assert_eq!(fs::metadata(home.path("dotfiles/codex.toml")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[rstest]
#[case("claude-desktop", "mcpServers")]
#[case("vscode", "servers")]
#[case("other", "mcpServers")]
fn where_no_path_is_documented_the_entry_is_printed(#[case] client: &str, #[case] key: &str) {
    let home = Home::with(&[]);
    let ran = home.setup(&["--client", client, "--scope", "user"]);
    let printed = &ran.ends(0).says("Not registered yet").stdout;
    let entry: serde_json::Value =
        printed[printed.find('{').unwrap()..=printed.rfind('}').unwrap()].parse().unwrap();
    assert_eq!(entry[key]["blockbench"]["command"], EXECUTABLE);
    assert_eq!(fs::read_dir(home.path(".config")).unwrap().count(), 1);
}
