//! The files that Blockbench itself reads and writes.

pub mod bbmodel;
pub mod geometry;
pub mod java;
mod visible_bounds;

use bbmcp_formats::layout::{Json, present};
use bbmcp_protocol::{DisplayTransform, Settings};
use serde_json::{Value, json};

/// The default of Blockbench's "Credit comment" setting.
const CREDIT: &str = "Made with Blockbench";

fn always(value: impl Into<Json>) -> Option<Json> {
    Some(value.into())
}

fn when(condition: bool, value: impl Into<Json>) -> Option<Json> {
    condition.then(|| value.into())
}

fn unless_default<T: Default + PartialEq + Clone + Into<Json>>(value: &T) -> Option<Json> {
    (*value != T::default()).then(|| value.clone().into())
}

/// The `display` of a Java model or project file, absent if no slot was ever touched.
fn display(settings: &Settings) -> Option<Value> {
    let rest = json!(DisplayTransform::default());
    let slots = settings.display.iter().filter_map(|(slot, transform)| {
        let Value::Object(mut members) = json!(transform) else { return None };
        members.retain(|key, vector| rest[key] != *vector);
        (!members.is_empty()).then_some((slot, members))
    });
    (!settings.display.is_empty()).then(|| slots.collect())
}
