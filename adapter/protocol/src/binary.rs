use base64::{Engine, engine::general_purpose::PAD};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use crate::{Error, ErrorCode};

fn engine() -> impl Engine {
    cfg_select! {
        any(target_arch = "x86_64", target_arch = "aarch64") => base64::engine::Simd::standard(PAD),
        _ => base64::engine::GeneralPurpose::new(&base64::alphabet::STANDARD, PAD),
    }
}

/// Bytes as they travel: base64. Kept encoded, as most only pass through.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Binary(pub String);

impl Binary {
    pub fn encode(bytes: impl AsRef<[u8]>) -> Self {
        Self(engine().encode(bytes))
    }

    pub fn decode(&self) -> Result<Vec<u8>, Error> {
        engine()
            .decode(&self.0)
            .map_err(|cause| Error::new(ErrorCode::ProtocolMismatch, format!("Not valid base64: {cause}")))
    }
}

/// In lower-case hex, as the wire, results and recordings give it.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}
