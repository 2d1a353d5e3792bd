//! Wire messages, handshake, model data and error codes.
