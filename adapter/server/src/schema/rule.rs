//! A simplified schema as plain fields, so that checking thousands of values looks nothing up by name.

use indexmap::IndexMap;
use regex_lite::Regex;
use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    String,
    Number,
    Integer,
    Boolean,
    Array,
    Object,
}

impl Type {
    const NAMED: [(&str, Self); 6] = [
        ("string", Self::String),
        ("number", Self::Number),
        ("integer", Self::Integer),
        ("boolean", Self::Boolean),
        ("array", Self::Array),
        ("object", Self::Object),
    ];

    fn holds(self, value: &Value) -> bool {
        match self {
            Self::String => value.is_string(),
            Self::Number => value.is_number(),
            Self::Integer => value.as_f64().is_some_and(|number| number.fract() == 0.0),
            Self::Boolean => value.is_boolean(),
            Self::Array => value.is_array(),
            Self::Object => value.is_object(),
        }
    }
}

/// The least and the most.
pub type Sizes = [Option<usize>; 2];

#[derive(Default)]
pub struct Rule {
    pub nullable: bool,
    pub branches: Vec<Rule>,
    /// The key by which `branches` are chosen, if they are ops.
    pub tag: Option<String>,
    /// Empty for any.
    pub types: Vec<Type>,
    pub allowed: Option<Vec<Value>>,
    pub minimum: Option<f64>,
    pub maximum: Option<f64>,
    pub exclusive_minimum: Option<f64>,
    pub characters: Sizes,
    pub pattern: Option<Regex>,
    pub item_count: Sizes,
    pub items: Option<Box<Rule>>,
    pub key_count: Sizes,
    pub properties: IndexMap<String, Rule, foldhash::fast::RandomState>,
    pub required: Vec<String>,
    pub refuses_other_keys: bool,
    pub other_values: Option<Box<Rule>>,
}

/// The key that has one fixed value in each branch of a union.
pub fn tag_of(schema: &Value) -> Option<&str> {
    let branches = schema["anyOf"].as_array()?;
    let is_fixed =
        |branch: &Value, key: &str| branch["properties"][key]["enum"].as_array().map(Vec::len) == Some(1);
    let mut keys = branches.first()?["properties"].as_object()?.keys().map(String::as_str);
    keys.find(|key| branches.iter().all(|branch| is_fixed(branch, key)))
}

impl Rule {
    pub fn of(schema: &Value) -> Self {
        let list = |key: &str| schema[key].as_array().into_iter().flatten();
        let sizes = |keys: [&str; 2]| keys.map(|key| schema[key].as_u64().map(|bound| bound as usize));
        let nested = |key: &str| schema[key].is_object().then(|| Box::new(Self::of(&schema[key])));
        let type_named = |name: &Value| Some(Type::NAMED.iter().find(|(known, _)| name == known)?.1);
        let properties = schema["properties"].as_object().into_iter().flatten();
        Self {
            nullable: schema["nullable"] == true,
            branches: list("anyOf").map(Self::of).collect(),
            tag: tag_of(schema).map(str::to_owned),
            types: list("type").chain([&schema["type"]]).filter_map(type_named).collect(),
            allowed: schema["enum"].as_array().cloned(),
            minimum: schema["minimum"].as_f64(),
            maximum: schema["maximum"].as_f64(),
            exclusive_minimum: schema["exclusiveMinimum"].as_f64(),
            characters: sizes(["minLength", "maxLength"]),
            pattern: schema["pattern"].as_str().map(|pattern| Regex::new(pattern).expect("our own pattern")),
            item_count: sizes(["minItems", "maxItems"]),
            items: nested("items"),
            key_count: sizes(["minProperties", "maxProperties"]),
            properties: properties.map(|(key, property)| (key.clone(), Self::of(property))).collect(),
            required: list("required").filter_map(Value::as_str).map(str::to_owned).collect(),
            refuses_other_keys: schema["additionalProperties"] == false,
            other_values: nested("additionalProperties"),
        }
    }

    pub fn takes_anything(&self) -> bool {
        self.types.is_empty() && self.branches.is_empty()
    }

    pub fn takes_type_of(&self, value: &Value) -> bool {
        self.takes_anything()
            || self.types.iter().any(|kind| kind.holds(value))
            || self.branches.iter().any(|branch| branch.takes_type_of(value))
    }

    /// Whether a string may mean itself here.
    pub fn takes_as_text(&self, text: &Value) -> bool {
        let is_allowed = self.allowed.as_ref().is_none_or(|allowed| allowed.contains(text));
        (self.types.contains(&Type::String) && is_allowed)
            || self.branches.iter().any(|branch| branch.takes_as_text(text))
    }

    /// What it takes, in a few words.
    pub fn describe(&self) -> String {
        let items = || self.items.as_deref().unwrap_or(&Self::default()).describe();
        let choices: indexmap::IndexSet<_> = match (&self.allowed, &self.types[..], self.item_count) {
            _ if !self.branches.is_empty() => self.branches.iter().map(Self::describe).collect(),
            (Some(values), ..) => values.iter().map(Value::to_string).collect(),
            (.., [Some(least), Some(most)]) if least == most => {
                return format!("array of {least} × {}", items());
            }
            (_, [Type::Array], _) => return format!("array of {}", items()),
            (_, [], _) => return "any value".to_owned(),
            (_, types, _) => types.iter().map(|&kind| Type::NAMED[kind as usize].0.to_owned()).collect(),
        };
        Vec::from_iter(choices).join(" or ")
    }
}
