//! The authenticated loopback socket.
