//! The standard streams, without a thread in between where the system allows it.

use std::io;
#[cfg(unix)]
use std::os::{fd::AsFd, unix::net::UnixStream};

use tokio::io::{AsyncRead, AsyncWrite};

type Streams = (Box<dyn AsyncRead + Send + Unpin>, Box<dyn AsyncWrite + Send + Unpin>);

pub fn streams() -> io::Result<Streams> {
    #[cfg(unix)]
    if let Some((input, output)) = socket(io::stdin()).zip(socket(io::stdout())) {
        return Ok((Box::new(adopt(input)?), Box::new(adopt(output)?)));
    }
    let (input, output) = rmcp::transport::io::stdio_pipes();
    Ok((Box::new(input), Box::new(output)))
}

/// Clients on Node give a child sockets, not pipes, and rmcp would hand each read and write of those to a thread.
#[cfg(unix)]
fn socket(stream: impl AsFd) -> Option<UnixStream> {
    let socket = UnixStream::from(stream.as_fd().try_clone_to_owned().ok()?);
    socket.local_addr().is_ok().then_some(socket)
}

#[cfg(unix)]
fn adopt(socket: UnixStream) -> io::Result<tokio::net::UnixStream> {
    socket.set_nonblocking(true)?;
    tokio::net::UnixStream::from_std(socket)
}
