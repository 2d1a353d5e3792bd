//! Matching results against a scenario's patterns.

use anyhow::{Result, bail};
use serde_json::Value;

use crate::compare::{abridged, same_json};

/// Fails, naming the place below `path`, unless `actual` matches.
pub fn check_pattern(pattern: &Value, actual: &Value, path: &str) -> Result<()> {
    match mismatch(pattern, Some(actual), path)? {
        Some(mismatch) => bail!(mismatch),
        None => Ok(()),
    }
}

/// An error is a malformed pattern, which `$not` must not turn into a match.
fn mismatch(pattern: &Value, actual: Option<&Value>, path: &str) -> Result<Option<String>> {
    let holds = match (pattern, actual) {
        (Value::Object(members), _) if members.keys().any(|key| key.starts_with('$')) => {
            let mut holds = true;
            for (operator, operand) in members {
                holds &= satisfies(operator, operand, actual, path)?;
            }
            holds
        }
        (Value::Object(members), Some(Value::Object(actual))) => {
            let members = members.iter();
            return first(
                members.map(|(key, part)| mismatch(part, actual.get(key), &format!("{path}.{key}"))),
            );
        }
        (Value::Array(items), Some(Value::Array(actual))) if items.len() == actual.len() => {
            let pairs = items.iter().zip(actual).enumerate();
            return first(
                pairs.map(|(at, (part, item))| mismatch(part, Some(item), &format!("{path}.{at}"))),
            );
        }
        _ => actual.is_some_and(|actual| same_json(pattern, actual)),
    };
    let found = || actual.map_or_else(|| "nothing".to_owned(), abridged);
    Ok((!holds).then(|| format!("{path}: expected {}, found {}", abridged(pattern), found())))
}

fn first(mut mismatches: impl Iterator<Item = Result<Option<String>>>) -> Result<Option<String>> {
    mismatches.find_map(Result::transpose).transpose()
}

fn satisfies(operator: &str, operand: &Value, actual: Option<&Value>, path: &str) -> Result<bool> {
    let matches = |pattern, actual| anyhow::Ok(mismatch(pattern, actual, path)?.is_none());
    Ok(match (operator, operand) {
        ("$exactly", _) => actual.is_some_and(|actual| same_json(operand, actual)),
        ("$absent", Value::Bool(absent)) => actual.is_none() == *absent,
        ("$not", _) => !matches(operand, actual)?,
        ("$all", Value::Array(patterns)) => {
            first(patterns.iter().map(|pattern| mismatch(pattern, actual, path)))?.is_none()
        }
        ("$contains", _) => match (actual, operand) {
            (Some(Value::String(text)), Value::String(part)) => text.contains(part),
            (Some(Value::Array(items)), _) => items
                .iter()
                .try_fold(false, |found, item| anyhow::Ok(found || matches(operand, Some(item))?))?,
            _ => false,
        },
        ("$length", Value::Number(length)) => {
            let found = match actual {
                Some(Value::Array(items)) => items.len(),
                Some(Value::Object(members)) => members.len(),
                Some(Value::String(text)) => text.chars().count(),
                _ => return Ok(false),
            };
            length.as_f64() == Some(found as f64)
        }
        ("$between", Value::Array(ends)) if ends.len() == 2 && ends.iter().all(Value::is_number) => {
            (ends[0].as_f64()..=ends[1].as_f64()).contains(&actual.and_then(Value::as_f64))
        }
        _ => bail!(
            "{path}: {operator:?}: {operand} is not a pattern. There are $exactly, $contains, $length, \
             $between, $absent, $not and $all, which cannot stand beside plain keys."
        ),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_pattern_can_hold_and_fail() {
        let actual = json!({"n": 2, "s": "horn", "list": [{"a": 1, "b": 2}, {"a": 3}]});
        for (holds, fails) in [
            (json!({"n": 2.0}), json!({"n": 3})),
            (json!({"list": [{"a": 1}, {}]}), json!({"list": [{"a": 1}]})),
            (json!({"list": [{}, {"$exactly": {"a": 3}}]}), json!({"list": [{"$exactly": {"a": 1}}, {}]})),
            (json!({"s": {"$contains": "or"}}), json!({"s": {"$contains": "x"}})),
            (json!({"list": {"$contains": {"a": 3}}}), json!({"list": {"$contains": {"a": 2}}})),
            (json!({"list": {"$length": 2}}), json!({"list": {"$length": 1}})),
            (json!({"n": {"$between": [1, 2]}}), json!({"s": {"$between": [1, 2]}})),
            (json!({"x": {"$absent": true}}), json!({"x": null})),
            (json!({"n": {"$not": 3}}), json!({"n": {"$not": {"$misspelt": 3}}})),
            (json!({"n": {"$all": [2, {"$not": 1}]}}), json!({"n": {"$all": [2, 1]}})),
        ] {
            check_pattern(&holds, &actual, "result").unwrap();
            assert!(check_pattern(&fails, &actual, "result").is_err(), "{fails}");
        }
        let error = check_pattern(&json!({"list": [{}, {"a": 4}]}), &actual, "result").unwrap_err();
        assert_eq!(error.to_string(), "result.list.1.a: expected 4, found 3");
    }
}
