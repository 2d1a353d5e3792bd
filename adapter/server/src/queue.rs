//! Runs a client's calls in arrival order. rmcp gives each its own task, so order is fixed before that.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use tokio::sync::Notify;

#[derive(Clone, Default)]
pub struct Queue(Arc<Mutex<BTreeMap<u64, Arc<Notify>>>>);

/// A place in the queue, given up on drop.
pub struct Ticket {
    queue: Queue,
    number: u64,
    turn: Arc<Notify>,
    /// How many calls were ahead on arrival.
    pub ahead: usize,
}

impl Queue {
    fn waiting(&self) -> MutexGuard<'_, BTreeMap<u64, Arc<Notify>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn join(&self) -> Ticket {
        let mut waiting = self.waiting();
        let number = waiting.last_key_value().map_or(0, |(last, _)| last + 1);
        let ticket = Ticket { queue: self.clone(), number, turn: Arc::default(), ahead: waiting.len() };
        if waiting.is_empty() {
            ticket.turn.notify_one();
        }
        waiting.insert(number, ticket.turn.clone());
        ticket
    }
}

impl Ticket {
    pub async fn turn(&self) {
        self.turn.notified().await;
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut waiting = self.queue.waiting();
        waiting.remove(&self.number);
        if let Some((_, first)) = waiting.first_key_value() {
            first.notify_one();
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_call_that_leaves_early_lets_nobody_overtake() {
        let queue = Queue::default();
        let [first, second, third] = [queue.join(), queue.join(), queue.join()];
        assert!(first.turn().now_or_never().is_some());
        drop(second);
        assert!(third.turn().now_or_never().is_none());
        drop(first);
        assert!(third.turn().now_or_never().is_some());
    }
}
