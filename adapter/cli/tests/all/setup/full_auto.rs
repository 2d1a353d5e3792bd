use std::{
    env,
    net::TcpStream,
    os::unix::fs::symlink,
    process::{Command, Stdio},
    time::Duration,
};

use bbmcp_devtools::{Endpoint, Launch};

use super::{CONFIG, EXECUTABLE, Home, Ran};

/// `program` under a name that no other process has.
fn blockbench(home: &Home, program: &str) -> String {
    let path = home.path(&format!("bin/{}-Blockbench.AppImage", home.port));
    symlink(program, &path).unwrap();
    path.to_str().unwrap().to_owned()
}

#[track_caller]
fn fails(home: &Home, flags: &[&str], cause: &str) {
    home.setup(&[&["--full-auto"], flags].concat()).ends(1).says(cause).says("Load Plugin from File");
    assert!(home.path(CONFIG).exists() && home.read("claude-project").contains(EXECUTABLE));
}

#[test]
fn without_an_executable_the_manual_steps_are_printed() {
    let home = Home::with(&["claude"]);
    fails(&home, &[], "--blockbench-path");
    fails(&home, &["--blockbench-path", "/no/such/blockbench"], "/no/such/blockbench");
}

#[test]
fn a_running_blockbench_is_not_touched() {
    let home = Home::with(&["claude"]);
    let executable = blockbench(&home, "/bin/sh");
    let mut running = Command::new(&executable).stdin(Stdio::piped()).spawn().unwrap();
    fails(&home, &["--blockbench-path", &executable], "Blockbench is running");
    assert!(!home.path(".config/Blockbench").exists());
    assert!(running.wait().unwrap().success());
}

#[test]
fn a_failed_launch_is_reported_at_once() {
    let home = Home::with(&["claude"]);
    fails(
        &home,
        &["--blockbench-path", &blockbench(&home, "/bin/false")],
        "before it opened its DevTools port",
    );
}

#[tokio::test]
async fn blockbench_connects_from_an_empty_profile_and_after_a_restart_and_a_new_secret() {
    const LIMIT: Duration = Duration::from_secs(120);
    let Ok(program) = env::var("BLOCKBENCH_MCP_TEST_BLOCKBENCH") else {
        return eprintln!("skipped: BLOCKBENCH_MCP_TEST_BLOCKBENCH is unset");
    };
    let home = Home::with(&[]);
    let executable = blockbench(&home, &program);
    let mut setup = home.command(EXECUTABLE);
    setup.envs(env::vars().filter(|(name, _)| ["PATH", "DISPLAY", "XAUTHORITY"].contains(&name.as_str())));
    // Without a locale, Chromium stalls for seconds on each request if the home folder's name is not ASCII.
    setup.env("LANG", "C.UTF-8");
    setup.args(["setup", "--client", "other", "--full-auto", "--blockbench-path", &executable]);
    let ran = Ran::of(setup.args(["--port", &home.port.to_string()]));

    let warning = ran.says("Warning: DevTools port ").stdout.split("DevTools port ").nth(1).unwrap();
    let port = warning[..5].parse().unwrap();
    let page = Endpoint { port }.attach(LIMIT).await.unwrap();
    // It may be gone before it answers.
    let _ = page.command("Browser.close", serde_json::json!({})).await;
    ran.ends(0).says("Fully connected").omits(&home.secret());
    while TcpStream::connect(("127.0.0.1", port)).is_ok() {
        tokio::time::sleep(Duration::from_millis(200)).await;
    }

    let _restarted =
        Launch::new(executable).user_data(home.path(".config/Blockbench")).owned(LIMIT).await.unwrap();
    home.run(&["doctor", "--wait", "60"]).ends(0).says("Fully connected");
    home.setup(&["--client", "other", "--rotate-secret", "--wait", "60"]).ends(0).says("Fully connected");
}
