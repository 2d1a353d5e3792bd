//! A tool's parameters as JSON Schema: advertised to clients, and enforced on arguments.

mod check;
mod ops;
mod rule;
mod simplify;

use std::sync::OnceLock;

use bbmcp_protocol::Error;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub use self::{
    ops::{Ops, fields, is_required},
    rule::Rule,
};
use crate::Result;

pub struct ToolSchema {
    /// Without the lines about its ops.
    pub about: String,
    /// Still holds what is hidden from clients.
    enforced: Value,
    rule: OnceLock<Rule>,
}

impl ToolSchema {
    pub fn of<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::draft2020_12().with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        });
        let mut enforced = settings.into_generator().into_root_schema_for::<T>().to_value();
        simplify::simplify(&mut enforced);
        let root = enforced.as_object_mut().expect("a tool's parameters are a struct");
        if !root.contains_key("anyOf") {
            root.entry("properties").or_insert_with(|| Map::new().into());
            root.insert("additionalProperties".into(), false.into());
        }
        let description = root.shift_remove("description").and_then(|text| text.as_str().map(str::to_owned));
        Self { about: description.unwrap_or_default(), enforced, rule: OnceLock::new() }
    }

    pub fn ops(&self) -> Option<Ops<'_>> {
        Ops::of(&self.enforced)
    }

    pub fn advertised(&self) -> Map<String, Value> {
        let mut schema = ops::flattened(&self.enforced);
        simplify::hide_unportable(&mut schema);
        match schema {
            Value::Object(schema) => schema,
            _ => unreachable!("a tool's parameters are a struct"),
        }
    }

    /// Checks arguments, and decodes any value that was sent as JSON text.
    pub fn check(&self, arguments: &mut Value) -> Result<()> {
        match check::check(self.rule.get_or_init(|| Rule::of(&self.enforced)), arguments) {
            issues if issues.is_empty() => Ok(()),
            issues => Err(Error::issues(&issues)),
        }
    }
}

/// Checked arguments as their type. This fails only for what a schema cannot say.
pub fn decode<T: DeserializeOwned>(arguments: &Value) -> Result<T> {
    serde_path_to_error::deserialize(arguments).map_err(|cause| {
        Error::invalid(
            &cause.path().to_string().replace('[', ".").replace(']', ""),
            format!("{}.", cause.inner()),
        )
    })
}
