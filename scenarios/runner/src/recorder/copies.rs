//! Recovery copies from before the recording, which a replay does not have and which are none of its business.

use std::collections::HashSet;

use bbmcp_protocol::Uuid;
use serde_json::Value;

use crate::{Reply, recording::Exchange};

/// Rewrites a call as if only the `known` tabs had copies. One that the call reopens counts as a tab that was open.
pub fn hide_earlier(known: &HashSet<Uuid>, args: &mut Value, wire: &mut [Exchange], reply: &mut Reply) {
    let is_known = |tab: &Value| tab["uuid"].as_str().is_some_and(|uuid| known.contains(uuid));
    let selected = wire.iter().find(|exchange| exchange.command() == "select_tab").map(|it| it.ok.clone());
    let reopened = selected.filter(|tab| tab.is_object() && !is_known(tab));
    for listing in wire.iter_mut().filter(|exchange| exchange.command() == "list_tabs") {
        let Value::Array(tabs) = &mut listing.ok else { continue };
        tabs.retain(|tab| tab["closed"] != true || is_known(tab));
        let open = tabs.iter().filter(|tab| tab["closed"] != true).count();
        tabs.splice(open..open, reopened.clone());
    }
    if let Some(tab) = reopened {
        // No earlier result has shown its id.
        args["project"] = tab["name"].clone();
    }
    let Some(Value::Object(result)) = reply.envelope.get_mut("result") else { return };
    if let Some(Value::Array(copies)) = result.get_mut("recoverable") {
        copies.retain(is_known);
        if copies.is_empty() {
            result.shift_remove("recoverable");
        }
    }
}
