use std::{
    fs::{self, Permissions},
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    process::Stdio,
};

use bbmcp_devtools::free_port;
use bbmcp_setup::plugin::BUNDLE;
use serde_json::json;

use super::{CONFIG, EXECUTABLE, Home, PLUGIN};

fn mode(home: &Home) -> u32 {
    fs::metadata(home.path(CONFIG)).unwrap().permissions().mode() & 0o777
}

#[test]
fn a_new_file_is_private_and_has_a_random_secret() {
    let home = Home::configured();
    let secret = home.secret();
    assert_eq!(
        home.config(),
        json!({ "version": 1, "mode": "shared-secret", "port": home.port, "secret": secret })
    );
    assert!(secret.len() == 32 && secret.bytes().all(|digit| digit.is_ascii_hexdigit()));
    assert_ne!(secret, Home::configured().secret());
    assert_eq!(mode(&home), 0o600);
    assert!(home.read(PLUGIN) == BUNDLE);
}

#[test]
fn a_new_port_or_secret_keeps_every_other_key() {
    let home = Home::with(&["claude"]);
    let old_port = free_port([0]).unwrap();
    home.write(
        CONFIG,
        &format!("\u{feff}{{\"secret\": \"mine\", \"port\": \"{old_port}\",\r\n\"requestTimeoutMs\": 9000}}"),
    );
    home.setup(&[]).ends(0);
    assert_eq!((home.secret().as_str(), &home.config()["port"]), ("mine", &json!(home.port)));
    home.run(&["setup", "--rotate-secret"]).ends(0).says("Restart running MCP clients");
    assert_ne!(home.secret(), "mine");
    assert_eq!(
        (&home.config()["port"], &home.config()["requestTimeoutMs"]),
        (&json!(home.port), &json!(9000))
    );
}

#[test]
fn an_unusable_file_is_repaired_only_on_request() {
    let home = Home::with(&["claude"]);
    for text in [r#"{"secret": "hunter2",}"#, r#"{"secret": ""}"#, r#"{"secret": 7}"#, "[]", ""] {
        home.write(CONFIG, text);
        home.setup(&[]).ends(1).says("--rotate-secret").omits("hunter2");
        assert_eq!(home.read(CONFIG), text);
        home.setup(&["--rotate-secret"]).ends(0).says("State: waiting");
    }
}

#[test]
fn the_secret_is_shown_or_copied_only_on_request() {
    let home = Home::with(&["claude", "xclip"]);
    home.setup(&["--clipboard"]).ends(0).says("on the clipboard").omits(&home.secret());
    assert_eq!(home.read("clipboard"), format!("-selection clipboard: {}", home.secret()));
    home.setup(&["--show-secret"]).ends(0).says("Already configured").says(&home.secret());
    fs::remove_file(home.path("bin/xclip")).unwrap();
    home.setup(&["--clipboard"]).ends(0).says("Could not copy");
}

#[test]
fn doctor_spots_faults_in_the_files_and_setup_mends_them() {
    let home = Home::configured();
    let faults = ["Other users can read", "outdated", "will refuse"];
    home.write(PLUGIN, "// 0.0.1");
    home.write(CONFIG, &home.read(CONFIG).replace("shared-secret", "other"));
    fs::set_permissions(home.path(CONFIG), Permissions::from_mode(0o644)).unwrap();
    let ran = home.doctor();
    faults.iter().fold(ran.ends(0), |ran, fault| ran.says(fault));
    assert_eq!((home.read(PLUGIN).as_str(), mode(&home)), ("// 0.0.1", 0o644));

    home.setup(&[]).ends(0).says("updated: restart Blockbench");
    let ran = home.doctor();
    faults.iter().fold(ran.ends(0), |ran, fault| ran.omits(fault));
}

#[test]
fn serving_upgrades_the_plugin_file() {
    let home = Home::configured();
    home.write(PLUGIN, "// 0.0.1");
    let mut adapter = home.command(EXECUTABLE).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(adapter.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("upgraded the plugin file")));
    assert!(adapter.wait().unwrap().success());
    assert!(home.read(PLUGIN) == BUNDLE);
}
