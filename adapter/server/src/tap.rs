use bbmcp_protocol::Error;
use serde_json::{Value, value::RawValue};

use crate::Answer;

/// Watches a server work. Calls that skip the queue overlap others, so each event carries its call's number.
pub trait Tap: Send + Sync {
    /// The call's turn has come. `arguments` are as the client sent them.
    fn call_started(&self, number: u64, tool: &str, arguments: &Value);
    fn exchanged(&self, number: u64, command: &RawValue, outcome: Result<&RawValue, &Error>);
    fn call_finished(&self, number: u64, answer: &Answer);
}
