//! `${name.path}`: parts of earlier results.

use anyhow::{Context, Result};
use serde_json::{Map, Value};

/// Opens a reference to the selected tab. It is filled in only as the person acts, so that recordings keep it.
pub const PROJECT_REFERENCE: &str = "${project.";

#[derive(Default)]
pub struct References(Map<String, Value>);

impl References {
    pub fn define(&mut self, name: &str, value: Value) {
        self.0.insert(name.to_owned(), value);
    }

    pub fn get(&self, reference: &str) -> Result<&Value> {
        let mut keys = reference.split('.');
        let name = keys.next().unwrap_or_default();
        let named = self.0.get(name).with_context(|| {
            let known: Vec<_> = self.0.keys().map(String::as_str).collect();
            format!("No earlier step has \"as\": {name:?}. Known names: {}.", known.join(", "))
        })?;
        keys.try_fold(named, |value, key| {
            let part = value.get(key).or_else(|| value.get(key.parse::<usize>().ok()?));
            part.with_context(|| format!("${{{reference}}}: there is no {key:?} in {value}"))
        })
    }

    pub fn fill(&self, value: &Value) -> Result<Value> {
        Ok(match value {
            Value::String(text) if text.starts_with(PROJECT_REFERENCE) && !self.0.contains_key("project") => {
                value.clone()
            }
            Value::String(text) => {
                let whole = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
                match whole.filter(|reference| !reference.contains('}')) {
                    Some(reference) => self.get(reference)?.clone(),
                    None => self.fill_text(text)?.into(),
                }
            }
            Value::Array(items) => items.iter().map(|item| self.fill(item)).collect::<Result<_>>()?,
            Value::Object(members) => self.fill_members(members)?.into(),
            _ => value.clone(),
        })
    }

    pub fn fill_members(&self, members: &Map<String, Value>) -> Result<Map<String, Value>> {
        members.iter().map(|(key, value)| Ok((self.fill_text(key)?, self.fill(value)?))).collect()
    }

    fn fill_text(&self, mut text: &str) -> Result<String> {
        let mut filled = String::new();
        while let Some((before, after)) = text.split_once("${") {
            filled += before;
            if before.ends_with('$') {
                filled.push('{');
                text = after;
                continue;
            }
            let (reference, rest) = after
                .split_once('}')
                .context("A \"${\" is not closed. Write \"$${\" for the text itself.")?;
            match self.get(reference)? {
                Value::String(part) => filled += part,
                part => filled += &part.to_string(),
            }
            text = rest;
        }
        Ok(filled + text)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn fills_values_texts_and_keys() {
        let mut references = References::default();
        references.define("made", json!({"cubes": [{"name": "horn", "size": 2}]}));
        let filled = references.fill(&json!({
            "${made.cubes.0.name}": ["${made.cubes.0.size}", "${made.cubes.0.name} x${made.cubes.0.size}", "$${x}"],
        }));
        assert_eq!(filled.unwrap(), json!({"horn": [2, "horn x2", "${x}"]}));
        assert!(references.fill(&json!("${made.cubes.1}")).is_err());
        assert!(references.fill(&json!("${mad}")).unwrap_err().to_string().contains("Known names: made"));
    }
}
