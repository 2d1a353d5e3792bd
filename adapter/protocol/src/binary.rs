use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use crate::{Error, ErrorCode};

/// Bytes as they travel: base64. Kept encoded, as most only pass through.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Binary(pub String);

impl Binary {
    pub fn encode(bytes: impl AsRef<[u8]>) -> Self {
        Self(BASE64_STANDARD.encode(bytes))
    }

    pub fn decode(&self) -> Result<Vec<u8>, Error> {
        BASE64_STANDARD
            .decode(&self.0)
            .map_err(|cause| Error::new(ErrorCode::ProtocolMismatch, format!("Not valid base64: {cause}")))
    }
}

/// In lower-case hex, as the wire, results and recordings give it.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}
