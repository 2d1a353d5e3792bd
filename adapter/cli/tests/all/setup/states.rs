use std::{net::TcpListener, time::Duration};

use bbmcp_link::{Link, LinkConfig, dial};
use bbmcp_protocol::{Backend, EditorInfo, Error, Frame, Outcome, Peer, Reply};
use tokio::runtime::Runtime;

use super::{CONFIG, EXECUTABLE, Home, Ran};

/// Keeps dialling as the plugin does, until the runtime is dropped.
fn plugin(port: u16, secret: &str, version: &str, capabilities: &[&str]) -> Runtime {
    let editor = EditorInfo {
        capabilities: capabilities.iter().map(|format| format.to_string()).collect(),
        ..EditorInfo::bare(Backend::Blockbench, version)
    };
    dialling(port, secret, editor)
}

fn dialling(port: u16, secret: &str, editor: EditorInfo) -> Runtime {
    let (runtime, secret) = (Runtime::new().unwrap(), secret.to_owned());
    runtime.spawn(async move {
        loop {
            if let Ok(mut socket) = dial(port, &secret, Peer::Editor(editor.clone())).await {
                while let Some(frame) = socket.next().await {
                    let Frame::Request(request) = frame else { continue };
                    let outcome = Outcome::Error(Error::no_project());
                    socket.sender().send(&Frame::Reply(Reply {
                        client: request.client,
                        call: request.call,
                        outcome,
                    }));
                }
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    });
    runtime
}

fn running_adapter(runtime: &Runtime, port: u16, secret: &str) -> Link {
    let _inside = runtime.enter();
    Link::start(LinkConfig::new(port, Some(secret.into())))
}

#[test]
fn doctor_without_a_file_is_not_configured() {
    let home = Home::with(&["claude"]);
    home.doctor().ends(1).says("Not configured").says(home.path(CONFIG).to_str().unwrap());
    assert!(!home.path(".config").exists());
}

#[test]
fn a_blockbench_that_lacks_part_of_the_api_is_broken_by_name() {
    let home = Home::with(&[]);
    home.write(CONFIG, &format!(r#"{{"secret": "hunter2", "port": {}}}"#, home.port));
    let missing_api = vec!["Canvas.updateAllFaces".into()];
    let _plugin = dialling(
        home.port,
        "hunter2",
        EditorInfo { missing_api, ..EditorInfo::bare(Backend::Blockbench, "9.0") },
    );
    home.doctor().ends(1).says("State: broken").says("Blockbench 9.0 lacks Canvas.updateAllFaces");
}

#[test]
fn a_bad_file_is_broken_with_a_remedy() {
    let home = Home::with(&[]);
    let bad_number = format!(r#"{{"secret": "hunter2", "port": {}, "requestTimeoutMs": 0}}"#, home.port);
    for (text, code) in
        [("{}", "E_SECRET_MISSING"), (r#"{"hunter2"#, "E_INVALID_PARAMS"), (&bad_number, "requestTimeoutMs")]
    {
        home.write(CONFIG, text);
        home.doctor().ends(1).says("State: broken").says(code).says("--rotate-secret").omits("hunter2");
    }
}

#[test]
fn the_probe_ignores_the_port_and_secret_variables() {
    let home = Home::configured();
    let mut doctor = home.command(EXECUTABLE);
    doctor
        .args(["doctor", "--wait", "30"])
        .env("BLOCKBENCH_MCP_PORT", "x")
        .env("BLOCKBENCH_MCP_SECRET", "other");
    let _plugin =
        plugin(home.port, &home.secret(), env!("CARGO_PKG_VERSION"), &["java_block", "geckolib_model"]);
    let ran = Ran::of(&mut doctor);
    assert!(ran.ends(0).omits("GeckoLib").omits("runs plugin").stdout.ends_with("Fully connected.\n"));
}

#[test]
fn a_held_port_names_its_holder() {
    let home = Home::with(&["claude"]);
    let foreign = TcpListener::bind(("127.0.0.1", home.port)).unwrap();
    home.setup(&[]).ends(0).says("Warning: port").says("State: port-held").says("another program");
    drop(foreign);
    let runtime = Runtime::new().unwrap();
    let home = Home::configured();
    let _adapter = running_adapter(&runtime, home.port, "another");
    home.doctor().ends(0).says("State: port-held").says("another secret");
}

#[test]
fn doctor_sees_through_a_running_adapter() {
    let home = Home::configured();
    let wrong = plugin(home.port, "wrong", "0.0.1", &[]);
    let runtime = Runtime::new().unwrap();
    let adapter = running_adapter(&runtime, home.port, &home.secret());
    runtime.block_on(adapter.wait_until(|status| status.last_rejection.is_some()));
    home.run(&["doctor", "--wait", "1"]).ends(0).says("State: waiting").says("wrong secret");
    drop(wrong);

    let _plugin = plugin(home.port, &home.secret(), "0.0.1", &["java_block"]);
    let ran = home.run(&["doctor", "--wait", "30"]);
    ran.ends(0).says("shared with a running adapter").says("Fully connected");
    ran.says("GeckoLib plugin is missing").says("runs plugin 0.0.1");
}
