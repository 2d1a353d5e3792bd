//! The HTTP side of a DevTools port.

use std::{
    net::{Ipv4Addr, TcpStream},
    time::Duration,
};

use serde::Deserialize;
use tokio::time::Instant;

use crate::{Error, Page, retry, retry::POLL};

const REQUEST_LIMIT: Duration = Duration::from_secs(5);

/// A DevTools port on loopback.
#[derive(Clone, Copy, Debug)]
pub struct Endpoint {
    pub port: u16,
}

/// What `/json/version` says of a Blockbench.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub blockbench_version: String,
    pub browser_socket: Option<String>,
}

#[derive(Deserialize)]
struct Listing {
    #[serde(default, rename = "type")]
    kind: String,
    #[serde(default)]
    url: String,
    #[serde(default, rename = "User-Agent")]
    user_agent: String,
    #[serde(rename = "webSocketDebuggerUrl")]
    socket: Option<String>,
}

impl Endpoint {
    /// Waits for the port to answer, and checks that Blockbench is behind it.
    pub async fn identify(self, limit: Duration) -> Result<Identity, Error> {
        let deadline = Instant::now() + limit;
        let body = retry(limit, || self.get("/json/version", deadline)).await;
        self.identity(&body.map_err(|cause| self.silent(limit, cause))?)
    }

    pub fn is_open(self) -> bool {
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).is_ok()
    }

    /// `cause` is why the last request failed, if one did.
    pub fn silent(self, waited: Duration, cause: Option<String>) -> Error {
        Error::Silent { port: self.port, waited, cause: cause.unwrap_or_else(|| "no answer".into()) }
    }

    /// Reads the body of `/json/version`, however it was fetched.
    pub fn identity(self, body: &str) -> Result<Identity, Error> {
        let identity = serde_json::from_str(body).ok().and_then(|listing: Listing| {
            let version = listing.user_agent.split(' ').find_map(|word| word.strip_prefix("Blockbench/"))?;
            let browser_socket = listing.socket.as_deref().and_then(|socket| self.own_socket(socket));
            Some(Identity { blockbench_version: version.to_owned(), browser_socket })
        });
        identity.ok_or(Error::NotBlockbench { port: self.port })
    }

    /// The socket of Blockbench's window, from the body of `/json/list`.
    pub fn page_socket(self, body: &str) -> Option<String> {
        let targets: Vec<Listing> = serde_json::from_str(body).ok()?;
        // An open inspector is a page too.
        let page =
            targets.into_iter().find(|target| target.kind == "page" && target.url.starts_with("file:"))?;
        self.own_socket(&page.socket?)
    }

    /// Attaches to Blockbench's window, once it has started and loaded its installed plugins.
    pub async fn attach(self, limit: Duration) -> Result<Page, Error> {
        let deadline = Instant::now() + limit;
        // While it starts, the window may be unlisted, or navigate away under a script.
        let attempt =
            || async move { self.attach_if_ready(deadline).await?.ok_or(Error::BootTimeout(limit)) };
        retry(limit, attempt).await.map_err(|failure| failure.unwrap_or(Error::BootTimeout(limit)))
    }

    async fn attach_if_ready(self, deadline: Instant) -> Result<Option<Page>, Error> {
        let body = self.get("/json/list", deadline + REQUEST_LIMIT).await.map_err(Error::Cdp)?;
        let Some(socket) = self.page_socket(&body) else { return Ok(None) };
        let page = Page::connect(&socket).await?;
        Ok(page.is_ready().await?.then_some(page))
    }

    /// Keeps only the path of an advertised socket, so that no answer can send us to another address.
    fn own_socket(self, advertised: &str) -> Option<String> {
        let (_, path) = advertised.strip_prefix("ws://")?.split_once('/')?;
        Some(format!("ws://127.0.0.1:{}/{path}", self.port))
    }

    async fn get(self, path: &str, deadline: Instant) -> Result<String, String> {
        let url = format!("http://127.0.0.1:{}{path}", self.port);
        let limit = deadline.saturating_duration_since(Instant::now()).clamp(POLL, REQUEST_LIMIT);
        let request = move || {
            let config =
                ureq::Agent::config_builder().proxy(None).max_redirects(0).timeout_global(Some(limit));
            config.build().new_agent().get(url).call()?.body_mut().read_to_string()
        };
        let response = tokio::task::spawn_blocking(request).await.map_err(|error| error.to_string())?;
        response.map_err(|error| error.to_string())
    }
}
