//! Proof of the shared secret, which itself never crosses the socket.

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::Role;

#[derive(Clone, Copy)]
pub enum Prover {
    Listener,
    Dialler,
}

/// What both proofs of one handshake cover. The nonces stop a replay; the prover, a reflection; the port, a
/// squatter passing the handshake on to an adapter elsewhere.
pub struct Transcript<'a> {
    pub role: Role,
    pub port: u16,
    pub dialler_nonce: &'a str,
    pub listener_nonce: &'a str,
}

impl Transcript<'_> {
    /// HMAC-SHA-256, in hex, of the prover, role, port and both nonces, joined by newlines.
    pub fn prove(&self, prover: Prover, secret: &str) -> String {
        hex::encode(self.mac(prover, secret).finalize().into_bytes())
    }

    pub fn verify(&self, prover: Prover, secret: &str, proof: &str) -> bool {
        hex::decode(proof).is_ok_and(|proof| self.mac(prover, secret).verify_slice(&proof).is_ok())
    }

    fn mac(&self, prover: Prover, secret: &str) -> Hmac<Sha256> {
        let prover = match prover {
            Prover::Listener => "listener",
            Prover::Dialler => "dialler",
        };
        let role = match self.role {
            Role::Editor => "editor",
            Role::Relay => "relay",
        };
        let text =
            format!("{prover}\n{role}\n{}\n{}\n{}", self.port, self.dialler_nonce, self.listener_nonce);
        Hmac::new_from_slice(secret.as_bytes()).expect("HMAC takes a key of any length").chain_update(text)
    }
}
