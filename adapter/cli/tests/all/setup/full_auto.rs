use std::{
    env,
    fs::{self, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use bbmcp_devtools::{Endpoint, retry};

use super::{CONFIG, EXECUTABLE, Home, Ran};

/// `program` under a name that no other process has.
fn blockbench(home: &Home, program: &str) -> String {
    let path = home.path(&format!("bin/{}-Blockbench.AppImage", home.port));
    symlink(program, &path).unwrap();
    path.to_str().unwrap().to_owned()
}

const LIMIT: Duration = Duration::from_secs(120);

/// The same, behind a script that notes each start in `starts`, as the process's id and its arguments.
fn watched_blockbench(home: &Home, program: &str) -> String {
    home.write("launcher", &format!("#!/bin/sh\necho $$ \"$@\" >>\"$HOME/starts\"\nexec {program} \"$@\"\n"));
    fs::set_permissions(home.path("launcher"), Permissions::from_mode(0o755)).unwrap();
    blockbench(home, home.path("launcher").to_str().unwrap())
}

fn terminate(process: &str) {
    assert!(Command::new("/bin/sh").args(["-c", "kill \"$0\"", process]).status().unwrap().success());
}

fn is_alive(process: &str) -> bool {
    Path::new("/proc").join(process).join("cwd").exists()
}

async fn until(holds: impl Fn() -> bool) {
    retry(LIMIT, || async { holds().then_some(()).ok_or(()) }).await.unwrap();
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
async fn an_interrupted_setup_takes_its_blockbench_along() {
    let home = Home::with(&["claude"]);
    let executable = watched_blockbench(&home, "/bin/sh -c 'exec /bin/sleep 600'");
    let mut setup = home.command(EXECUTABLE);
    setup.args(["setup", "--full-auto", "--blockbench-path", &executable]).stdout(Stdio::piped());
    let setup = setup.spawn().unwrap();
    until(|| home.read("starts").contains("--remote-debugging-port")).await;
    terminate(&setup.id().to_string());
    let output = setup.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("interrupted"));
    assert!(!is_alive(home.read("starts").split(' ').next().unwrap()));
}

#[tokio::test]
#[ignore = "needs Blockbench"]
async fn blockbench_connects_from_an_empty_profile_with_no_port_left_open_and_after_a_new_secret() {
    let program =
        env::var("BLOCKBENCH_MCP_TEST_BLOCKBENCH").expect("BLOCKBENCH_MCP_TEST_BLOCKBENCH is not set");
    let home = Home::with(&[]);
    let executable = watched_blockbench(&home, &format!("'{program}'"));
    let mut setup = home.command(EXECUTABLE);
    setup.envs(env::vars().filter(|(name, _)| ["PATH", "DISPLAY", "XAUTHORITY"].contains(&name.as_str())));
    // Without a locale, Chromium stalls for seconds on each request if the home folder's name is not ASCII.
    setup.env("LANG", "C.UTF-8");
    setup.args(["setup", "--client", "other", "--full-auto", "--blockbench-path", &executable]);
    let ran = Ran::of(setup.args(["--port", &home.port.to_string()]));

    let rotated = home.setup(&["--client", "other", "--rotate-secret", "--wait", "60"]);

    let starts = home.read("starts");
    let [first, second] = Vec::from_iter(starts.lines())[..] else { panic!("{starts}{}", ran.stdout) };
    let (installer, port) = first.split_once(" --remote-debugging-port=").unwrap();
    let is_exposed = is_alive(installer) || Endpoint { port: port.parse().unwrap() }.is_open();
    // The second start had no arguments, so its line is an id alone.
    terminate(second);
    until(|| !is_alive(second)).await;
    assert!(!is_exposed);
    ran.ends(0).says("Fully connected").omits(&home.secret());
    rotated.ends(0).says("Fully connected");
}
