//! The files that Blockbench itself reads and writes.

pub mod bbmodel;
pub mod geometry;
pub mod java;
mod visible_bounds;

use bbmcp_formats::layout::{Json, Members};

/// The default of Blockbench's "Credit comment" setting.
const CREDIT: &str = "Made with Blockbench";

/// Collects the members that are present.
fn present<'a>(members: impl IntoIterator<Item = (&'a str, Option<Json>)>) -> Members {
    members.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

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
fn display(settings: &bbmcp_protocol::Settings) -> Option<Json> {
    let slots = settings.display.iter().map(|(slot, transform)| {
        let members = present([
            ("rotation", unless_default(&transform.rotation)),
            ("translation", unless_default(&transform.translation)),
            ("scale", when(transform.scale != [1.0; 3], transform.scale)),
            ("rotation_pivot", unless_default(&transform.rotation_pivot)),
            ("scale_pivot", unless_default(&transform.scale_pivot)),
        ]);
        (slot.as_str(), unless_default(&members))
    });
    when(!settings.display.is_empty(), present(slots))
}
