//! Starting and ending the Blockbench process.

use std::{
    ffi::OsString,
    io,
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use tokio_tungstenite::tungstenite;

use crate::{Endpoint, Error, Evaluation, Identity, Page};

const POLL: Duration = Duration::from_millis(50);
const CLOSE_LIMIT: Duration = Duration::from_secs(10);

/// The first of `candidates` that nothing listens on. 0 lets the system choose.
pub fn free_port(candidates: impl IntoIterator<Item = u16>) -> Option<u16> {
    let bound =
        candidates.into_iter().find_map(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok())?;
    Some(bound.local_addr().ok()?.port())
}

/// A Blockbench that is yet to start.
pub struct Launch {
    executable: PathBuf,
    user_data: Option<PathBuf>,
}

impl Launch {
    pub fn new(executable: impl Into<PathBuf>) -> Self {
        Self { executable: executable.into(), user_data: None }
    }

    /// Uses this profile in place of the person's.
    #[must_use]
    pub fn user_data(self, folder: impl Into<PathBuf>) -> Self {
        Self { user_data: Some(folder.into()), ..self }
    }

    pub fn arguments(&self, port: Option<u16>) -> Vec<OsString> {
        let profile = self.user_data.iter().flat_map(|folder| ["--userData".into(), folder.into()]);
        // The port goes last, because Blockbench takes its last argument for a file to open.
        profile.chain(port.map(|port| format!("--remote-debugging-port={port}").into())).collect()
    }

    /// Starts a Blockbench that outlives this process, with no DevTools port.
    pub fn detached(&self) -> Result<(), Error> {
        let mut command = self.command(None);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            const DETACHED_PROCESS: u32 = 0x8;
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            let flags = DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP;
            std::os::windows::process::CommandExt::creation_flags(&mut command, flags);
        }
        command.spawn().map(drop).map_err(|cause| self.failed(cause))
    }

    /// Starts a Blockbench that ends with the returned handle, and attaches to it. `limit` applies to the
    /// port opening, and again to the window starting.
    pub async fn owned(&self, limit: Duration) -> Result<(Owned, Page), Error> {
        let port = free_port([0]).ok_or_else(|| self.failed(io::Error::other("no port is free")))?;
        self.owned_at(Endpoint { port }, limit).await
    }

    /// As `owned`, on a port of the caller's choice.
    pub async fn owned_at(&self, endpoint: Endpoint, limit: Duration) -> Result<(Owned, Page), Error> {
        let child = self.command(Some(endpoint.port)).spawn().map_err(|cause| self.failed(cause))?;
        let mut owned = Owned { child, endpoint, browser_socket: None };
        owned.browser_socket = self.identify(&mut owned.child, endpoint, limit).await?.browser_socket;
        let page = endpoint.attach(limit).await?;
        Evaluation::value::<()>(page.evaluate(Evaluation::allow_closing()).await?)?;
        Ok((owned, page))
    }

    fn command(&self, port: Option<u16>) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(self.arguments(port)).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        // Terminals inside Electron apps set this, and it would turn Blockbench into a bare Node.
        command.env_remove("ELECTRON_RUN_AS_NODE");
        command
    }

    async fn identify(
        &self,
        child: &mut Child,
        endpoint: Endpoint,
        limit: Duration,
    ) -> Result<Identity, Error> {
        let crash = async {
            loop {
                // A launcher script may end well and leave Blockbench running.
                match child.try_wait() {
                    Ok(Some(status)) if !status.success() => return status,
                    _ => tokio::time::sleep(POLL).await,
                }
            }
        };
        tokio::select! {
            identity = endpoint.identify(limit) => identity,
            status = crash => Err(Error::Exited { executable: self.executable.clone(), status }),
        }
    }

    fn failed(&self, cause: io::Error) -> Error {
        Error::Launch { executable: self.executable.clone(), cause }
    }
}

/// A running Blockbench. Dropping this closes it and blocks until it has gone, so that its profile can be
/// deleted or used again.
pub struct Owned {
    child: Child,
    endpoint: Endpoint,
    browser_socket: Option<String>,
}

impl Owned {
    /// Ends it at once, as a crash does.
    pub fn kill(mut self) {
        self.browser_socket = None;
    }

    /// Killing it would lose its latest settings.
    fn close_gently(&mut self) -> Option<()> {
        let url = self.browser_socket.as_deref()?;
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.endpoint.port)).ok()?;
        stream.set_read_timeout(Some(CLOSE_LIMIT)).ok()?;
        let (mut socket, _) = tungstenite::client(url, stream).ok()?;
        socket.send(r#"{"id":1,"method":"Browser.close"}"#.into()).ok()?;
        let deadline = Instant::now() + CLOSE_LIMIT;
        // A launcher script may have ended long ago.
        while (self.child.try_wait().ok()?.is_none() || self.endpoint.is_open()) && Instant::now() < deadline
        {
            thread::sleep(POLL);
        }
        Some(())
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        self.close_gently();
        // Both fail only if it has gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
