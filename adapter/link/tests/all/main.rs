//! Every socket here is one that the test itself opened, on a free loopback port.

mod calls;
mod guards;
mod sharing;

use std::time::Duration;

use bbmcp_link::{Link, LinkConfig, Socket, dial};
use bbmcp_protocol::{Backend, EditorInfo, Error, Frame, Outcome, Peer, Reply, Request, raw};
use tokio::time::Instant;

const SECRET: &str = "0123456789abcdef0123456789abcdef";

fn config(port: u16) -> LinkConfig {
    LinkConfig::new(port, Some(SECRET.into()))
}

fn editor() -> Peer {
    Peer::Editor(EditorInfo::bare(Backend::Mock, "1"))
}

async fn attach(link: &Link) -> Socket {
    let socket = dial(link.status().port, SECRET, editor()).await.unwrap();
    link.wait_until(|status| status.editor.is_some()).await;
    socket
}

fn ask(link: &Link, text: &str) -> impl Future<Output = Result<String, Error>> + use<> {
    let answer = link.send(raw(&text), None, false, Instant::now() + Duration::from_secs(60)).1;
    async { Ok(serde_json::from_str(answer.await?.get()).unwrap()) }
}

async fn next_request(socket: &mut Socket) -> Request {
    loop {
        if let Frame::Request(request) = socket.next().await.unwrap() {
            return request;
        }
    }
}

fn answer(socket: &Socket, request: &Request, text: &str) {
    let outcome = Outcome::Ok(raw(&text));
    socket.sender().send(&Frame::Reply(Reply {
        client: request.client.clone(),
        call: request.call,
        outcome,
    }));
}

async fn assert_round_trip(link: &Link, socket: &mut Socket) {
    let asked = ask(link, "ping");
    let request = next_request(socket).await;
    assert_eq!(request.command.get(), r#""ping""#);
    answer(socket, &request, "pong");
    assert_eq!(asked.await.unwrap(), "pong");
}
