use std::time::Duration;

use bbmcp_devtools::{Endpoint, Error, Evaluation, Page, PluginFile, free_port};
use serde_json::json;
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::path};

const BRIEF: Duration = Duration::from_millis(600);
const PATIENT: Duration = Duration::from_secs(30);

async fn serving(route: &str, response: ResponseTemplate) -> (MockServer, Endpoint) {
    let server = MockServer::start().await;
    Mock::given(path(route)).respond_with(response).mount(&server).await;
    let port = server.address().port();
    (server, Endpoint { port })
}

fn version(agent: &str) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(json!({ "Browser": "Chrome/140", "User-Agent": agent }))
}

#[tokio::test]
async fn blockbench_is_recognised_after_early_errors() {
    let (server, endpoint) =
        serving("/json/version", version("Mozilla/5.0 Blockbench/5.1.5 Electron/38")).await;
    let starting = Mock::given(path("/json/version")).respond_with(ResponseTemplate::new(503));
    starting.up_to_n_times(2).with_priority(1).expect(2).mount(&server).await;
    assert_eq!(endpoint.identify(PATIENT).await.unwrap().blockbench_version, "5.1.5");
}

#[tokio::test]
async fn other_programs_are_refused() {
    for response in [
        version("Mozilla/5.0 Chrome/140"),
        version("NotBlockbench/5.1.5"),
        ResponseTemplate::new(200).set_body_string("<html>Blockbench/5.1.5</html>"),
        ResponseTemplate::new(200).set_body_json(json!([])),
    ] {
        let (_server, endpoint) = serving("/json/version", response).await;
        assert!(matches!(endpoint.identify(PATIENT).await, Err(Error::NotBlockbench { .. })));
    }
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let (elsewhere, _) = serving("/json/version", version("Blockbench/5.1.5")).await;
    let moved =
        ResponseTemplate::new(302).insert_header("location", format!("{}/json/version", elsewhere.uri()));
    let (_server, endpoint) = serving("/json/version", moved).await;
    assert!(endpoint.identify(BRIEF).await.is_err());
    assert!(elsewhere.received_requests().await.unwrap().is_empty());
}

#[tokio::test]
async fn a_closed_failing_or_stalled_port_is_silent() {
    let closed = Endpoint { port: free_port([0]).unwrap() };
    let (_server, failing) = serving("/json/version", ResponseTemplate::new(500)).await;
    let (_server, stalled) = serving("/json/version", version("Blockbench/5.1.5").set_delay(PATIENT)).await;
    let outcomes = tokio::join!(closed.identify(BRIEF), failing.identify(BRIEF), stalled.identify(BRIEF));
    for outcome in <[_; 3]>::from(outcomes) {
        assert!(matches!(outcome, Err(Error::Silent { .. })), "{outcome:?}");
    }
}

#[tokio::test]
async fn a_window_that_never_appears_is_a_boot_timeout() {
    let targets = json!([
        { "type": "service_worker", "url": "file:///sw.js", "webSocketDebuggerUrl": "ws://localhost/devtools/1" },
        { "type": "page", "url": "devtools://devtools/app.html", "webSocketDebuggerUrl": "ws://localhost/devtools/2" },
    ]);
    let (_server, endpoint) = serving("/json/list", ResponseTemplate::new(200).set_body_json(targets)).await;
    assert!(matches!(endpoint.attach(BRIEF).await, Err(Error::BootTimeout(_))));
}

#[tokio::test]
async fn a_window_is_dialled_on_our_own_port_and_its_refusal_reported() {
    let (elsewhere, other) = serving("/", ResponseTemplate::new(200)).await;
    let socket = format!("ws://127.0.0.1:{}/devtools/page/1", other.port);
    let targets = json!([{ "type": "page", "url": "file:///index.html", "webSocketDebuggerUrl": socket }]);
    let (server, endpoint) = serving("/json/list", ResponseTemplate::new(200).set_body_json(targets)).await;
    Mock::given(path("/devtools/page/1")).respond_with(ResponseTemplate::new(403)).mount(&server).await;
    let error = endpoint.attach(3 * BRIEF).await.err().unwrap();
    assert!(matches!(&error, Error::Cdp(cause) if cause.contains("403")), "{error}");
    assert!(elsewhere.received_requests().await.unwrap().is_empty());
}

#[test]
fn each_kind_of_failed_load_is_told_apart() {
    let outcome = |reply| Page::result(reply).and_then(|result| PluginFile::new("/p.js").outcome(result));
    let returning = |value| outcome(json!({ "result": { "result": { "value": value } } }));
    assert!(returning(json!("loaded")).is_ok());
    assert!(matches!(returning(json!({ "failed": "why" })), Err(Error::Load { .. })));
    assert!(matches!(returning(json!({ "setting_missing": "id" })), Err(Error::SettingMissing(_))));
    assert!(matches!(returning(json!(7)), Err(Error::UnparseableResult(_))));
    assert!(matches!(outcome(json!({ "error": { "message": "gone" } })), Err(Error::Cdp(_))));
    let thrown = json!({ "exceptionDetails": { "text": "Uncaught", "exception": { "value": "boom" } } });
    assert!(matches!(Evaluation::value::<()>(thrown), Err(Error::Thrown(text)) if text == "boom"));
}
