//! Keeps secrets out of everything that a run leaves or prints.

use bbmcp_protocol::Binary;
use serde_json::Value;

const REDACTED: &str = "[redacted]";
const SENSITIVE_KEYS: [&str; 5] = ["secret", "token", "password", "credential", "authorization"];

/// Each secret, and its base64 form.
#[derive(Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn new(secrets: impl IntoIterator<Item = Option<String>>) -> Self {
        let mut all = Self::default();
        secrets.into_iter().flatten().for_each(|secret| all.add(secret));
        all
    }

    pub fn add(&mut self, secret: String) {
        let encoded = Binary::encode(&secret).0;
        let forms = [encoded.trim_end_matches('=').to_owned(), encoded, secret];
        self.0.extend(forms.into_iter().filter(|form| !form.is_empty()));
        // One may hold another.
        self.0.sort_by_key(|form| std::cmp::Reverse(form.len()));
    }

    pub fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, REDACTED))
    }

    pub fn hide_in(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.hide(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.hide_in(item)).collect(),
            Value::Object(members) => (members.into_iter())
                .map(|(key, value)| {
                    let sensitive = SENSITIVE_KEYS.iter().any(|word| key.to_lowercase().contains(word));
                    (self.hide(&key), if sensitive { REDACTED.into() } else { self.hide_in(value) })
                })
                .collect(),
            other => other,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn hides_the_secret_its_base64_and_sensitive_keys_at_any_depth() {
        let secrets = Secrets::new([Some("hunter\"2".to_owned()), Some(String::new()), None]);
        let value = json!({"a": ["is hunter\"2!", {"API_Token": {"x": 1}}], "b": "aHVudGVyIjI=", "port": 7});
        let hidden = json!({"a": ["is [redacted]!", {"API_Token": REDACTED}], "b": REDACTED, "port": 7});
        assert_eq!(secrets.hide_in(value), hidden);
    }
}
