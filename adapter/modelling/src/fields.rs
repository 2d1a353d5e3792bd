//! Flat requests, in which a tag says which other fields are read.

use bbmcp_protocol::Error;
use serde::Serialize;
use serde_json::Value;

/// Refuses the fields of `request` that are set though its `tag` does not read them.
pub fn check_fields(request: &impl Serialize, tag: &str, fields: &str, path: &str) -> Result<(), Error> {
    let Ok(Value::Object(given)) = serde_json::to_value(request) else { return Ok(()) };
    let is_stray = |key: &str| key != tag && !fields.split(' ').any(|field| field == key);
    match given.iter().find(|(key, value)| !value.is_null() && is_stray(key)) {
        Some((key, _)) => Err(Error::invalid(
            &format!("{path}.{key}"),
            format!("Not used by {tag} {}, which takes: {}.", given[tag], fields.replace(' ', ", ")),
        )),
        None => Ok(()),
    }
}
