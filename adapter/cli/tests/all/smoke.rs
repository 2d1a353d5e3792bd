//! The `smoke` command: a pass, and each failure that an editor or a flag can cause.

use std::{fs, net::TcpListener, path::PathBuf, time::Duration};

use bbmcp_link::{LinkConfig, dial};
use bbmcp_protocol::{
    Binary, Command, Error, ErrorCode, Frame, Outcome, PROTOCOL_VERSION, Peer, PersonAction, Reply, Role,
    json, raw,
};
use futures_util::{SinkExt, StreamExt};
use mock_blockbench::{Mock, Person};
use rstest::rstest;
use serde_json::Value;
use tempfile::TempDir;
use tokio::time::{Instant, sleep};

use crate::rigs::{EXECUTABLE, unused_port};

const SECRET: &str = "not-for-the-report-4711";

struct Run {
    code: Option<i32>,
    log: String,
    directory: PathBuf,
    _home: TempDir,
}

impl Run {
    /// With no configuration but `arguments`.
    async fn of(arguments: &[&str]) -> Self {
        let home = TempDir::new().unwrap();
        let mut command = tokio::process::Command::new(EXECUTABLE);
        command.envs(["HOME", "XDG_CONFIG_HOME", "APPDATA"].map(|name| (name, home.path())));
        command.envs(["SECRET", "PORT", "CONFIG"].map(|name| (format!("BLOCKBENCH_MCP_{name}"), "")));
        let output =
            command.args(["smoke", "--out"]).arg(home.path()).args(arguments).output().await.unwrap();
        let (directory, log) =
            (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        assert!(log.lines().all(|line| line.starts_with("[geckolib-live-smoke] ")), "{log}");
        Self { code: output.status.code(), log, directory: directory.trim().into(), _home: home }
    }

    async fn on_port(port: u16, timeout_ms: &str) -> Self {
        Self::of(&["--port", &port.to_string(), "--secret", SECRET, "--timeout-ms", timeout_ms]).await
    }

    /// `editor` is given the port, and runs for as long as the smoke does.
    async fn against(timeout_ms: &str, editor: impl AsyncFnOnce(u16)) -> Self {
        let port = unused_port();
        let editor = async {
            editor(port).await;
            std::future::pending().await
        };
        tokio::select! { run = Self::on_port(port, timeout_ms) => run, run = editor => run }
    }

    fn report(&self) -> Value {
        serde_json::from_slice(&fs::read(self.directory.join("smoke-report.json")).unwrap()).unwrap()
    }

    #[track_caller]
    fn assert_failed(&self, code: &str, category: &str) {
        let report = self.report();
        let failure = &report["failure"];
        assert_eq!((self.code, &report["status"]), (Some(1), &"failed".into()), "{}", self.log);
        assert_eq!([&failure["code"], &failure["category"]], [code, category], "{}", self.log);
        assert!(self.log.contains(failure["remedy"].as_str().unwrap()));
        assert!(!self.directory.join("review-checklist.md").exists());
    }
}

async fn once_listening<T, E>(attempt: impl AsyncFn() -> Result<T, E>) -> T {
    loop {
        match attempt().await {
            Ok(connection) => return connection,
            Err(_) => sleep(Duration::from_millis(10)).await,
        }
    }
}

/// The mock as an editor, except that `fault` may change or refuse each command on the way.
async fn faulty(port: u16, mock: Mock, fault: impl AsyncFn(&mut Command) -> Result<(), Error>) {
    let (link, _connection) = mock.embed(LinkConfig::new(0, None)).await;
    let info = link.status().editor.unwrap();
    let mut socket = once_listening(async || dial(port, SECRET, Peer::Editor(info.clone())).await).await;
    while let Some(frame) = socket.next().await {
        let Frame::Request(request) = frame else { continue };
        let mut command = serde_json::from_str(request.command.get()).unwrap();
        let answer = async {
            fault(&mut command).await?;
            link.send(
                raw(&command),
                request.project,
                request.follow,
                Instant::now() + Duration::from_secs(60),
            )
            .1
            .await
        };
        let outcome = Outcome::of(answer.await);
        socket.sender().send(&Frame::Reply(Reply { client: request.client, call: request.call, outcome }));
    }
}

async fn with_fault(timeout_ms: &str, fault: impl AsyncFn(&mut Command) -> Result<(), Error>) -> Run {
    Run::against(timeout_ms, async |port| faulty(port, Mock::new(Person::Scripted), fault).await).await
}

#[tokio::test]
async fn passes_on_the_mock_with_the_same_frames_every_time() {
    let run = Run::of(&["--mock"]).await;
    assert_eq!(run.code, Some(0), "{}", run.log);
    let report = run.report();
    assert_eq!([&report["status"], &report["backend"]], ["ready_for_human_review", "mock"]);
    let hashes = [0, 1].map(|index| report["frames"][index]["sha256"].as_str().unwrap()).join("\n");
    insta::assert_snapshot!(hashes, @r"
    065060a89bd9f9a51bcae0dc47798266bf28a4ad8597ffa20c520a74f77cb90e
    8e7ef11508416fbc2ffe915e8ef00afa9710b60d41b550916c85fcea1c19a04c
    ");

    let page = fs::read_to_string(run.directory.join("smoke-report.html")).unwrap();
    for frame in ["frame-0.png", "frame-1.png"] {
        assert!(page.contains(&Binary::encode(fs::read(run.directory.join(frame)).unwrap()).0));
    }
    assert!(fs::read_to_string(run.directory.join("review-checklist.md")).unwrap().contains("the mock"));
}

#[tokio::test]
async fn fails_when_the_editor_does_not_pose() {
    let run = with_fault("60000", async |command| {
        if let Command::Render(render) = command {
            render.shots[0].pose = None;
        }
        Ok(())
    });
    let run = run.await;
    run.assert_failed("E_SMOKE_SANITY_FAILED", "sanity_check");
    assert!(run.log.contains("Not passed: captured-frame-hashes-distinct."), "{}", run.log);
}

#[tokio::test]
async fn a_tool_error_is_passed_through_without_the_secret_or_its_markup() {
    let encoded = Binary::encode(SECRET).0;
    let leak = Error::new(ErrorCode::BlockbenchError, format!("<script>\u{1b}[2J {SECRET} {encoded}"));
    let refuse = async |command: &mut Command| if command.mutates() { Err(leak.clone()) } else { Ok(()) };
    let run = with_fault("60000", refuse).await;
    run.assert_failed("E_BLOCKBENCH_ERROR", "tool_failure");
    let read = |name| fs::read_to_string(run.directory.join(name)).unwrap();
    let page = read("smoke-report.html");
    assert!(!page.contains("<script>") && !run.log.contains('\u{1b}'));
    for text in [read("smoke-report.json"), page, run.log] {
        assert!(text.contains("[redacted]") && !text.contains(SECRET) && !text.contains(&encoded), "{text}");
    }
}

#[tokio::test]
async fn a_stalled_editor_times_out() {
    let stall =
        async |command: &mut Command| if command.mutates() { std::future::pending().await } else { Ok(()) };
    with_fault("3000", stall).await.assert_failed("E_TIMEOUT", "timeout");
}

#[tokio::test]
async fn needs_geckolib() {
    let mock = Mock::new(Person::Scripted);
    mock.act(PersonAction::EnableGeckolib(false)).await.unwrap();
    let run = Run::against("60000", async |port| faulty(port, mock, async |_| Ok(())).await).await;
    run.assert_failed("E_PLUGIN_DEPENDENCY_MISSING", "geckolib_unavailable");
}

#[tokio::test]
async fn a_plugin_of_another_version_is_named() {
    let run = Run::against("60000", async |port| {
        let address = format!("ws://127.0.0.1:{port}");
        let (mut socket, _) = once_listening(async || tokio_tungstenite::connect_async(&address).await).await;
        let nonce = bbmcp_link::random_hex();
        let hello = Frame::Hello { role: Role::Editor, protocol_version: PROTOCOL_VERSION + 1, nonce };
        socket.send(json::compact(&hello).into()).await.unwrap();
        socket.next().await;
    });
    run.await.assert_failed("E_PROTOCOL_MISMATCH", "protocol_mismatch");
}

#[tokio::test]
async fn gives_up_without_a_plugin() {
    let run = Run::on_port(unused_port(), "2000").await;
    run.assert_failed("E_PLUGIN_NOT_CONNECTED", "plugin_disconnected");
    assert_eq!(run.report()["config"]["auth"]["source"], "cli");
    assert!(run.log.contains("can see --secret"));
}

#[tokio::test]
async fn a_held_port_is_a_conflict() {
    let holder = TcpListener::bind("127.0.0.1:0").unwrap();
    Run::on_port(holder.local_addr().unwrap().port(), "60000")
        .await
        .assert_failed("E_PORT_IN_USE", "port_conflict");
}

#[tokio::test]
async fn needs_a_secret() {
    Run::of(&["--port", &unused_port().to_string()])
        .await
        .assert_failed("E_SECRET_MISSING", "missing_secret");
}

#[tokio::test]
async fn a_blockbench_that_cannot_start_is_a_setup_failure() {
    Run::of(&["--blockbench-path", "absent/blockbench"])
        .await
        .assert_failed("E_BLOCKBENCH_ERROR", "adapter_setup");
}

#[rstest]
#[case("--timeout-ms=999")]
#[case("--port=0")]
#[case("--colour")]
#[case(SECRET)]
#[tokio::test]
async fn a_bad_flag_exits_with_1(#[case] flag: &str) {
    let run = Run::of(&["--mock", flag]).await;
    assert!(
        run.code == Some(1) && run.log.contains("E_INVALID_PARAMS") && !run.log.contains(SECRET),
        "{}",
        run.log
    );
}
