//! A tool is one type: its fields are the parameters, and its doc comments the descriptions.

use std::{pin::Pin, sync::OnceLock};

use bbmcp_protocol::Error;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use crate::effect::Effect;
use crate::{
    Result,
    call::Call,
    reply::Reply,
    schema::{self, ToolSchema},
};

/// Gemini CLI adds this to every call, for its own scheduler.
const CLIENTS_OWN_KEY: &str = "wait_for_previous";

/// Arguments are checked against the type's schema before `run`, and unknown keys are refused at every depth.
/// Rules that link fields belong at the top of `run`, before the first command.
pub trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &'static str;
    const EFFECT: Effect;
    /// Keys that are accepted, but neither advertised nor read.
    const IGNORED: &'static [&'static str] = &[];
    /// Keys that belong to another tool, and that tool, which the refusal names.
    const ELSEWHERE: &'static [(&'static str, &'static str)] = &[];

    fn run(self, call: &mut Call<'_>) -> impl Future<Output = Result<Reply>> + Send;
}

type Running<'a> = Pin<Box<dyn Future<Output = Result<Reply>> + Send + 'a>>;

/// A tool with its type erased.
pub struct Entry {
    pub name: &'static str,
    pub effect: Effect,
    pub run: for<'a> fn(&'a Value, &'a mut Call<'_>) -> Running<'a>,
    ignored: &'static [&'static str],
    elsewhere: &'static [(&'static str, &'static str)],
    derive_schema: fn() -> ToolSchema,
    schema: OnceLock<ToolSchema>,
}

impl Entry {
    pub const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            effect: T::EFFECT,
            run: |arguments, call| Box::pin(async move { schema::decode::<T>(arguments)?.run(call).await }),
            ignored: T::IGNORED,
            elsewhere: T::ELSEWHERE,
            derive_schema: ToolSchema::of::<T>,
            schema: OnceLock::new(),
        }
    }

    /// Checks arguments, and repairs what clients get wrong harmlessly.
    pub fn check(&self, arguments: &mut Value) -> Result<()> {
        if let Value::Object(given) = arguments {
            given.retain(|key, _| key != CLIENTS_OWN_KEY && !self.ignored.contains(&key.as_str()));
        }
        match self.elsewhere.iter().find(|(key, _)| arguments.get(key).is_some()) {
            Some((key, tool)) => {
                Err(Error::invalid(key, format!("Call {tool} with these arguments instead.")))
            }
            None => self.schema().check(arguments),
        }
    }

    pub fn description(&self) -> String {
        let overview = self.schema().ops().map(|ops| format!("\n{}", ops.overview(self.name)));
        self.schema().about.clone() + &overview.unwrap_or_default()
    }

    /// Names the reference of the op in which a bad argument lies.
    pub fn point_to_guide(&self, mut error: Error, arguments: &Value) -> Error {
        let guide = || {
            let (ops, path) = (self.schema().ops()?, error.details.as_ref()?.get(0)?.get("path")?);
            let op = match ops.list {
                Some(list) if path[0] == list => arguments[list].get(path[1].as_u64()? as usize)?,
                Some(_) => return None,
                None => arguments,
            };
            let name = ops.names().find(|name| op[ops.tag] == *name);
            Some(name.map_or(self.name.to_owned(), |name| format!("{}/{name}", self.name)))
        };
        if let Some(guide) = guide() {
            error.message += &format!(" See get_guide {guide:?}.");
        }
        error
    }

    pub fn schema(&self) -> &ToolSchema {
        self.schema.get_or_init(self.derive_schema)
    }
}
