//! Reading a project file as leniently as Blockbench does: a value of the wrong kind counts as absent.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::model::Kept;

#[derive(Clone, Copy)]
pub struct Fields<'a>(Option<&'a Kept>);

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

impl<'a> Fields<'a> {
    pub fn of(value: &'a Value) -> Self {
        Self(value.as_object())
    }

    pub fn of_map(map: &'a Kept) -> Self {
        Self(Some(map))
    }

    pub fn get(self, key: &str) -> Option<&'a Value> {
        self.0?.get(key)
    }

    pub fn object(self, key: &str) -> Self {
        Self(self.get(key).and_then(Value::as_object))
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a String, &'a Value)> {
        self.0.into_iter().flatten()
    }

    pub fn list(self, key: &str) -> &'a [Value] {
        self.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    pub fn objects(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.list(key).iter().map(Self::of)
    }

    pub fn text(self, key: &str) -> Option<String> {
        match self.get(key)? {
            Value::String(text) => Some(text.clone()),
            other => other.as_f64().map(bbmcp_protocol::json::number),
        }
    }

    pub fn text_or(self, key: &str, default: &str) -> String {
        self.text(key).unwrap_or_else(|| default.to_owned())
    }

    pub fn number(self, key: &str) -> Option<f64> {
        number(self.get(key)?)
    }

    pub fn flag(self, key: &str, default: bool) -> bool {
        self.get(key).and_then(Value::as_bool).unwrap_or(default)
    }

    pub fn vector<const N: usize>(self, key: &str, default: [f64; N]) -> [f64; N] {
        std::array::from_fn(|index| self.list(key).get(index).and_then(number).unwrap_or(default[index]))
    }

    /// One of an enum's names.
    pub fn choice<T: DeserializeOwned>(self, key: &str) -> Option<T> {
        T::deserialize(self.get(key)?).ok()
    }

    /// Copies those of `keys` that are present, and every key that Blockbench does not know.
    pub fn keep_with_foreign(self, keys: &[&str]) -> Kept {
        let foreign = self.entries().filter(|(key, _)| bbmcp_protocol::is_foreign_key(key));
        self.keep(keys).into_iter().chain(foreign.map(|(key, value)| (key.clone(), value.clone()))).collect()
    }

    /// Copies those of `keys` that are present.
    pub fn keep(self, keys: &[&str]) -> Kept {
        let present = keys.iter().filter_map(|key| Some((key.to_string(), self.get(key)?.clone())));
        present.filter(|(_, value)| !value.is_null()).collect()
    }
}
