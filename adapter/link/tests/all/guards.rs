use bbmcp_link::DialError;
use bbmcp_protocol::{
    ErrorCode, PROTOCOL_VERSION, Role,
    handshake::{Prover, Transcript},
    json,
};
use futures_util::{SinkExt, StreamExt};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};
use tokio_tungstenite::{
    WebSocketStream, accept_async, client_async,
    tungstenite::{self, Message, client::IntoClientRequest},
};

use crate::*;

type Raw = WebSocketStream<TcpStream>;

async fn open(port: u16, origin: Option<&str>) -> Result<Raw, tungstenite::Error> {
    let mut request = format!("ws://127.0.0.1:{port}").into_client_request()?;
    request
        .headers_mut()
        .extend(origin.map(|origin| (tungstenite::http::header::ORIGIN, origin.parse().unwrap())));
    Ok(client_async(request, TcpStream::connect(("127.0.0.1", port)).await?).await?.0)
}

async fn receive(raw: &mut Raw) -> Frame {
    serde_json::from_str(raw.next().await.unwrap().unwrap().to_text().unwrap()).unwrap()
}

async fn exchange(raw: &mut Raw, frame: Frame) -> Frame {
    raw.send(Message::text(json::compact(&frame))).await.unwrap();
    receive(raw).await
}

/// Says hello, and returns the listener's nonce and proof.
async fn greet(port: u16) -> (Raw, String, String) {
    let mut raw = open(port, None).await.unwrap();
    let hello = Frame::Hello { role: Role::Editor, protocol_version: PROTOCOL_VERSION, nonce: "n".into() };
    let Frame::Challenge { nonce, proof } = exchange(&mut raw, hello).await else { panic!("no challenge") };
    (raw, nonce, proof)
}

fn proof_for(port: u16, listener_nonce: &str) -> String {
    Transcript { role: Role::Editor, port, dialler_nonce: "n", listener_nonce }.prove(Prover::Dialler, SECRET)
}

async fn verdict(raw: &mut Raw, proof: String, peer: Peer) -> Option<ErrorCode> {
    match exchange(raw, Frame::Proof { proof, peer, now_ms: 0 }).await {
        Frame::Rejected(error) => Some(error.code),
        Frame::Welcome { .. } => None,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn nothing_listens_without_a_secret() {
    let status = Link::start(LinkConfig::new(0, None)).status();
    assert_eq!((status.listening, status.setup_error.unwrap().code), (false, ErrorCode::SecretMissing));
}

#[tokio::test]
async fn a_wrong_secret_is_turned_away_and_reported() {
    let link = Link::start(config(0));
    let refusal = dial(link.status().port, "another secret", editor()).await.err().unwrap();
    assert!(matches!(refusal, DialError::Rejected(error) if error.code == ErrorCode::AuthFailed));
    link.wait_until(|status| status.last_rejection == Some(ErrorCode::AuthFailed)).await;
    assert!(link.status().editor.is_none());
    let _socket = attach(&link).await;
    assert_eq!(link.status().last_rejection, None);
}

#[tokio::test]
async fn a_proof_holds_only_for_its_own_handshake_port_and_role() {
    let link = Link::start(config(0));
    let port = link.status().port;
    let (mut first, first_nonce, _) = greet(port).await;
    assert_eq!(verdict(&mut first, proof_for(port, &first_nonce), editor()).await, None);
    drop(first);
    let failed = Some(ErrorCode::AuthFailed);

    let (mut replayed, ..) = greet(port).await;
    assert_eq!(verdict(&mut replayed, proof_for(port, &first_nonce), editor()).await, failed);
    let (mut reflected, _, listeners_proof) = greet(port).await;
    assert_eq!(verdict(&mut reflected, listeners_proof, editor()).await, failed);
    let (mut passed_on, nonce, _) = greet(port).await;
    assert_eq!(verdict(&mut passed_on, proof_for(port ^ 1, &nonce), editor()).await, failed);
    let (mut other_role, nonce, _) = greet(port).await;
    assert_eq!(
        verdict(&mut other_role, proof_for(port, &nonce), Peer::Relay { client: "c".into() }).await,
        failed
    );
}

#[tokio::test]
async fn another_protocol_version_is_named() {
    let link = Link::start(config(0));
    let mut raw = open(link.status().port, None).await.unwrap();
    let hello = Frame::Hello { role: Role::Editor, protocol_version: 99, nonce: "n".into() };
    let Frame::Rejected(error) = exchange(&mut raw, hello).await else { panic!("accepted") };
    assert!(error.code == ErrorCode::ProtocolMismatch && error.message.contains("not 99"));
    link.wait_until(|status| status.last_rejection == Some(ErrorCode::ProtocolMismatch)).await;
}

#[tokio::test]
async fn web_origins_are_refused() {
    let link = Link::start(config(0));
    let port = link.status().port;
    for origin in ["https://mod.example", "http://127.0.0.1", "null", "file://host"] {
        let refusal = open(port, Some(origin)).await.err();
        assert!(
            matches!(refusal, Some(tungstenite::Error::Http(response)) if response.status() == 403),
            "{origin}"
        );
    }
    assert!(open(port, Some("file://")).await.is_ok());
}

#[tokio::test]
async fn a_plain_request_gets_an_empty_answer() {
    let link = Link::start(config(0));
    let mut tcp = TcpStream::connect(("127.0.0.1", link.status().port)).await.unwrap();
    tcp.write_all(b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n").await.unwrap();
    let mut response = String::new();
    tcp.read_to_string(&mut response).await.unwrap();
    assert!(response.starts_with("HTTP/1.1 204") && response.ends_with("\r\n\r\n"), "{response}");
}

#[tokio::test]
async fn a_squatter_gets_no_proof() {
    let squatter = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let dialling = tokio::spawn(dial(squatter.local_addr().unwrap().port(), SECRET, editor()));
    let mut raw = accept_async(squatter.accept().await.unwrap().0).await.unwrap();
    assert!(matches!(receive(&mut raw).await, Frame::Hello { .. }));
    let bluff = Frame::Challenge { nonce: "n".into(), proof: "00".repeat(32) };
    assert!(matches!(exchange(&mut raw, bluff).await, Frame::Rejected(_)));
    assert!(dialling.await.unwrap().is_err());
}

#[tokio::test]
async fn idle_sockets_do_not_lock_the_editor_out() {
    let link = Link::start(LinkConfig { handshake_timeout: Duration::from_secs(3600), ..config(0) });
    let mut idle = Vec::new();
    for _ in 0..100 {
        idle.push(TcpStream::connect(("127.0.0.1", link.status().port)).await.unwrap());
    }
    assert_round_trip(&link, &mut attach(&link).await).await;
    assert_eq!(idle[0].read(&mut [0]).await.unwrap(), 0, "the oldest was closed");
}

#[tokio::test]
async fn a_silent_socket_is_closed_after_the_handshake_timeout() {
    let link = Link::start(LinkConfig { handshake_timeout: Duration::from_millis(10), ..config(0) });
    let mut silent = TcpStream::connect(("127.0.0.1", link.status().port)).await.unwrap();
    assert_eq!(silent.read(&mut [0]).await.unwrap(), 0);
}

#[tokio::test]
async fn a_second_editor_is_turned_away() {
    let link = Link::start(config(0));
    let mut first = attach(&link).await;
    let refusal = dial(link.status().port, SECRET, editor()).await.err().unwrap();
    assert!(matches!(refusal, DialError::Rejected(error) if error.code == ErrorCode::SessionExists));
    assert_eq!(link.status().last_rejection, Some(ErrorCode::SessionExists));
    assert_round_trip(&link, &mut first).await;
}
