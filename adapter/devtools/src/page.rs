//! The socket to Blockbench's window.

use futures_util::{SinkExt, StreamExt};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::{net::TcpStream, sync::Mutex};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async_with_config,
    tungstenite::{Message, protocol::WebSocketConfig},
};

use crate::{Error, Evaluation, PluginFile};

/// Calls run one after another. To do something while a script waits, attach a second time.
pub struct Page(Mutex<Session>);

struct Session {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    last_id: u64,
}

impl Page {
    pub(crate) async fn connect(url: &str) -> Result<Self, Error> {
        // DevTools sends a screenshot or a large model as one frame.
        let config = WebSocketConfig::default().max_frame_size(Some(64 << 20));
        let (socket, _) = connect_async_with_config(url, Some(config), true).await.map_err(Error::cdp)?;
        Ok(Self(Mutex::new(Session { socket, last_id: 0 })))
    }

    /// Runs a script; see [`Evaluation::new`].
    pub async fn run<T: DeserializeOwned>(
        &self,
        script: &str,
        argument: &impl Serialize,
    ) -> Result<T, Error> {
        Evaluation::value(self.evaluate(Evaluation::new(script, argument)).await?)
    }

    /// Loads a plugin with no native box, in place of one with the same id. Blockbench remembers it.
    pub async fn load_plugin(&self, plugin: &PluginFile) -> Result<(), Error> {
        plugin.outcome(self.evaluate(plugin.evaluation()).await?)
    }

    pub(crate) async fn is_ready(&self) -> Result<bool, Error> {
        Evaluation::value(self.evaluate(Evaluation::readiness()).await?)
    }

    pub(crate) async fn evaluate(&self, evaluation: Evaluation) -> Result<Value, Error> {
        self.command("Runtime.evaluate", evaluation.params).await
    }

    /// Any DevTools command, such as `Input.dispatchKeyEvent`. Events are not delivered.
    pub async fn command(&self, method: &str, params: Value) -> Result<Value, Error> {
        let mut session = self.0.lock().await;
        session.last_id += 1;
        let id = session.last_id;
        let request = json!({ "id": id, "method": method, "params": params });
        session.socket.send(Message::text(request.to_string())).await.map_err(Error::cdp)?;
        while let Some(message) = session.socket.next().await {
            let Message::Text(text) = message.map_err(Error::cdp)? else { continue };
            let reply: Value = serde_json::from_str(&text).map_err(Error::cdp)?;
            if reply["id"] == id {
                return Self::result(reply);
            }
        }
        Err(Error::cdp("Blockbench closed the connection"))
    }

    /// The result in a DevTools reply, however it was fetched.
    pub fn result(mut reply: Value) -> Result<Value, Error> {
        match reply.get_mut("result") {
            Some(result) => Ok(result.take()),
            None => Err(Error::cdp(reply["error"]["message"].as_str().unwrap_or("a reply has no result"))),
        }
    }
}
