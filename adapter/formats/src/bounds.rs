//! The limits that every reader holds a file to.

use bbmcp_protocol::limits::{MAX_ELEMENTS, MAX_GROUP_DEPTH, MAX_KEPT_DEPTH, MAX_NAME_BYTES};
use serde_json::Value;

use crate::fields::{Fault, Parsed};

pub(crate) fn name(name: &str) -> Parsed<&str> {
    if name.len() > MAX_NAME_BYTES {
        return Err(Fault::new(format!("A name has at most {MAX_NAME_BYTES} bytes. Shorten it.")));
    }
    Ok(name)
}

/// `things` is a plural.
pub(crate) fn at_most(limit: usize, count: usize, things: &str) -> Parsed<()> {
    if count > limit {
        return Err(Fault::new(format!("The file has more than {limit} {things}. Split it.")));
    }
    Ok(())
}

pub(crate) fn elements(count: usize) -> Parsed<()> {
    at_most(MAX_ELEMENTS as usize, count, "cubes, groups and locators")
}

/// A value that the project is to keep as it is.
pub(crate) fn kept(value: &Value) -> Parsed<&Value> {
    fn depth(value: &Value) -> usize {
        match value {
            Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
            Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
            _ => 0,
        }
    }
    if depth(value) > MAX_KEPT_DEPTH {
        return Err(Fault::new(format!("It nests more than {MAX_KEPT_DEPTH} deep.")));
    }
    Ok(value)
}

/// `depth` is 1 for a group at the root.
pub(crate) fn group_depth(depth: u32) -> Parsed<()> {
    if depth > MAX_GROUP_DEPTH {
        return Err(Fault::new(format!("Bones or groups nest more than {MAX_GROUP_DEPTH} deep.")));
    }
    Ok(())
}
