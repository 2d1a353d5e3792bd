//! Keeps long lists within what a client can take in.

use bbmcp_protocol::raw;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::budget::{REPLY_BUDGET_BYTES, quoted_size, size_of};

/// One page through one or more lists, which count as a single sequence.
pub struct Page {
    offset: usize,
    limit: Option<usize>,
    seen: usize,
    taken: usize,
    bytes: usize,
    /// Where the next page starts, if anything was left out.
    pub next_offset: Option<usize>,
}

impl Page {
    /// Without a `limit`, the page is as long as the reply budget allows.
    pub fn new(offset: Option<u32>, limit: Option<u32>) -> Self {
        let (offset, limit) = (offset.unwrap_or(0) as usize, limit.map(|limit| limit as usize));
        Self { offset, limit, seen: 0, taken: 0, bytes: 0, next_offset: None }
    }

    /// Leaves room for the rest of the result. Should that take most of a reply, it is what gets shortened.
    #[must_use]
    pub fn beside(self, rest: &impl Serialize) -> Self {
        Self { bytes: size_of(rest).min(REPLY_BUDGET_BYTES / 3 * 2), ..self }
    }

    /// Those of `items` that fall on the page, each as `show` presents it.
    pub fn take<T, S: Serialize>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        show: impl Fn(T) -> S,
    ) -> Vec<Box<RawValue>> {
        let mut shown = Vec::new();
        for item in items {
            self.seen += 1;
            if self.seen <= self.offset || self.next_offset.is_some() {
                continue;
            }
            let text = raw(&show(item));
            self.bytes += quoted_size(text.get()) + 1;
            if self
                .limit
                .map_or(self.taken > 0 && self.bytes > REPLY_BUDGET_BYTES, |limit| self.taken == limit)
            {
                self.next_offset = Some(self.seen - 1);
            } else {
                self.taken += 1;
                shown.push(text);
            }
        }
        shown
    }

    /// A sentence for the summary, if there is more.
    pub fn remark(&self) -> String {
        let remark = |next| format!(" Showing {} of {}; pass offset {next} for more.", self.taken, self.seen);
        self.next_offset.map(remark).unwrap_or_default()
    }
}
