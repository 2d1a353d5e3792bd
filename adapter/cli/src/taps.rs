//! Connects the server's tap to what records it.

use std::sync::Arc;

use bbmcp_protocol::Error;
use bbmcp_scenarios::recording::{Exchange, WIRE_LOG_VARIABLE, WireLog};
use bbmcp_server::{Answer, Tap};
use serde_json::{Value, value::RawValue};

pub fn tap() -> anyhow::Result<Option<Arc<dyn Tap>>> {
    let Some(file) = bbmcp_setup::config::variable(WIRE_LOG_VARIABLE) else { return Ok(None) };
    Ok(Some(Arc::new(WireTap(WireLog::open(file.as_ref())?))))
}

struct WireTap(WireLog);

impl Tap for WireTap {
    fn call_started(&self, _: u64, _: &str, _: &Value) {}

    fn exchanged(&self, number: u64, command: &RawValue, outcome: Result<&RawValue, &Error>) {
        if let Err(cause) = self.0.append(number, Exchange::new(command, outcome)) {
            tracing::warn!("cannot write the wire log: {cause}");
        }
    }

    fn call_finished(&self, _: u64, _: &Answer) {}
}
