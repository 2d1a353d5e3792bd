use bbmcp_link::now_ms;
use bbmcp_protocol::ErrorCode;

use crate::*;

#[tokio::test]
async fn without_an_editor_a_call_fails_as_not_sent() {
    let link = Link::start(config(0));
    let error = ask(&link, "ping").await.unwrap_err();
    assert_eq!((error.code, error.details), (ErrorCode::PluginNotConnected, None));
}

#[tokio::test]
async fn replies_find_their_calls_and_repeats_are_dropped() {
    let link = Link::start(config(0));
    let mut socket = attach(&link).await;
    let (first, second) = (ask(&link, "a"), ask(&link, "b"));
    let (a, b) = (next_request(&mut socket).await, next_request(&mut socket).await);
    answer(&socket, &b, "for b");
    answer(&socket, &b, "for b again");
    answer(&socket, &a, "for a");
    assert_eq!((first.await.unwrap(), second.await.unwrap()), ("for a".into(), "for b".into()));
    assert_round_trip(&link, &mut socket).await;
}

#[tokio::test]
async fn a_drop_during_a_call_leaves_its_outcome_unknown() {
    let link = Link::start(config(0));
    let mut socket = attach(&link).await;
    let asked = ask(&link, "edit");
    next_request(&mut socket).await;
    drop(socket);
    let error = asked.await.unwrap_err();
    assert_eq!(error.code, ErrorCode::PluginNotConnected);
    assert_eq!(error.detail("execution_state").unwrap(), "unknown");
    assert_round_trip(&link, &mut attach(&link).await).await;
}

#[tokio::test]
async fn a_late_reply_does_not_answer_the_next_call() {
    let link = Link::start(config(0));
    let mut socket = attach(&link).await;
    let error = link.send(raw(&"slow"), None, false, Instant::now()).1.await.unwrap_err();
    assert_eq!(error.code, ErrorCode::Timeout);
    let slow = next_request(&mut socket).await;
    answer(&socket, &slow, "late");
    assert_round_trip(&link, &mut socket).await;
}

#[tokio::test]
async fn a_malformed_reply_fails_its_call_and_keeps_the_connection() {
    let link = Link::start(config(0));
    let mut socket = attach(&link).await;
    let asked = ask(&link, "ping");
    let Request { client, call, .. } = next_request(&mut socket).await;
    socket.sender().send_text("not JSON".into());
    socket.sender().send_text(format!(r#"{{"reply":{{"client":"{client}","call":{call},"outcome":7}}}}"#));
    assert_eq!(asked.await.unwrap_err().code, ErrorCode::ProtocolMismatch);
    assert_round_trip(&link, &mut socket).await;
}

#[tokio::test]
async fn oversized_messages_are_refused_in_both_directions() {
    let link = Link::start(LinkConfig { max_message_bytes: 1024, ..config(0) });
    let mut socket = attach(&link).await;
    let large = "x".repeat(2000);
    let refusal = ask(&link, &large).await.unwrap_err();
    assert_eq!((refusal.code, refusal.detail("limit").unwrap()), (ErrorCode::InvalidParams, &1024.into()));

    let asked = ask(&link, "much");
    let request = next_request(&mut socket).await;
    answer(&socket, &request, &large);
    assert!(asked.await.unwrap_err().message.contains("--max-message-bytes"));
    assert_round_trip(&link, &mut socket).await;
}

#[tokio::test]
async fn deadlines_are_given_on_the_editors_clock() {
    const HOUR_MS: u64 = 3_600_000;
    let link = Link::start(config(0));
    let mut socket = attach(&link).await;
    socket.sender().send(&Frame::Pong { now_ms: now_ms() + HOUR_MS });
    assert_round_trip(&link, &mut socket).await;
    let _asked = ask(&link, "ping");
    let ahead = next_request(&mut socket).await.deadline_ms - now_ms();
    assert!((HOUR_MS..=HOUR_MS + 60_000).contains(&ahead), "{ahead}");
}

#[tokio::test]
async fn an_editor_that_misses_heartbeats_is_dropped() {
    let link = Link::start(LinkConfig { heartbeat_interval: Duration::from_millis(20), ..config(0) });
    // Pings are answered only while the socket is read.
    let _frozen = dial(link.status().port, SECRET, editor()).await.unwrap();
    let error = ask(&link, "ping").await.unwrap_err();
    assert_eq!(error.code, ErrorCode::PluginNotConnected);
    assert!(link.status().editor.is_none());
}

#[tokio::test]
async fn only_the_first_moments_are_spent_waiting_for_an_editor() {
    let (started, patience) = (Instant::now(), Duration::from_millis(200));
    let link = Link::start(LinkConfig::new(0, Some("secret".into())));
    link.await_redial(patience).await;
    assert!(started.elapsed() >= patience);
    tokio::time::timeout(patience / 2, link.await_redial(patience)).await.expect("that time has passed");
}
