//! The ids that Blockbench would draw at random. Here they repeat from run to run.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};

use bbmcp_protocol::Uuid;

/// The same id for the same seed.
pub fn derived(seed: impl Hash) -> Uuid {
    let [high, low] = [0, 1].map(|half| {
        let mut hasher = DefaultHasher::new();
        (half, &seed).hash(&mut hasher);
        hasher.finish()
    });
    uuid::Uuid::from_u64_pair(high, low).to_string()
}

pub fn fresh() -> Uuid {
    static DRAWN: AtomicU64 = AtomicU64::new(0);
    derived(DRAWN.fetch_add(1, Ordering::Relaxed))
}
