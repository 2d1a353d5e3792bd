//! Waiting for a Blockbench that is still starting.

use std::time::Duration;

use tokio::time::{sleep, timeout};

pub(crate) const POLL: Duration = Duration::from_millis(200);

/// Repeats `attempt` until it succeeds. After `limit` it gives the last failure, or none if no attempt has ended.
pub async fn retry<T, E, Attempt: Future<Output = Result<T, E>>>(
    limit: Duration,
    attempt: impl Fn() -> Attempt,
) -> Result<T, Option<E>> {
    let mut failure = None;
    let last = &mut failure;
    let attempts = async move {
        loop {
            match attempt().await {
                Ok(value) => return value,
                Err(cause) => *last = Some(cause),
            }
            sleep(POLL).await;
        }
    };
    let outcome = timeout(limit, attempts).await;
    outcome.map_err(|_| failure)
}
