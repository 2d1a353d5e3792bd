//! The server's own logic, against an editor that each test plays by hand.

mod arguments;
mod calls;

use std::{sync::Arc, time::Duration};

use bbmcp_link::{Link, LinkConfig, Socket, dial};
use bbmcp_protocol::{Backend, Command, EditorInfo, Error, Frame, Outcome, Peer, Reply, Request};
use bbmcp_server::{Options, Server};
use serde_json::Value;
use tokio::task::JoinHandle;

fn info() -> EditorInfo {
    EditorInfo::bare(Backend::Blockbench, "1")
}

struct Editor(Socket);

impl Editor {
    async fn next(&mut self) -> (Request, Command) {
        loop {
            if let Frame::Request(request) = self.0.next().await.unwrap() {
                let command = serde_json::from_str(request.command.get()).unwrap();
                return (request, command);
            }
        }
    }

    /// Answers the next request, and returns it.
    async fn answer(&mut self, answer: Result<impl serde::Serialize, Error>) -> (Request, Command) {
        let (request, command) = self.next().await;
        let reply =
            Reply { client: request.client.clone(), call: request.call, outcome: Outcome::of(answer) };
        self.0.sender().send(&Frame::Reply(reply));
        (request, command)
    }
}

async fn connected_with(request_timeout: Duration) -> (Arc<Server>, Editor) {
    let link = Link::start(LinkConfig::new(0, Some("secret".into())));
    let socket = dial(link.status().port, "secret", Peer::Editor(info())).await.unwrap();
    link.wait_until(|status| status.editor.is_some()).await;
    (Arc::new(Server::new(link, Options { request_timeout, ..Options::default() })), Editor(socket))
}

async fn connected() -> (Arc<Server>, Editor) {
    connected_with(Duration::from_secs(60)).await
}

/// Starts a call, whose envelope the handle gives.
fn start(server: &Arc<Server>, tool: &'static str, arguments: Value) -> JoinHandle<Value> {
    let server = server.clone();
    tokio::spawn(async move {
        let answer = server.call(tool, serde_json::from_value(arguments).unwrap()).await.unwrap();
        serde_json::from_str(&answer.envelope).unwrap()
    })
}
