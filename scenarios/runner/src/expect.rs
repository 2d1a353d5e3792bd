//! Holding a reply and the files to what a step expects.

use anyhow::{Context, Result, bail, ensure};
use bbmcp_protocol::Binary;
use serde_json::{Value, json};

use crate::{
    Content, Files, Reply, Sandbox, Step,
    compare::{self, Pictures, abridged, picture_bytes},
    normalise::{parse_projects, texts, unwrap_base64},
    paths::is_within,
    scenario::{References, check_pattern},
};

/// Checks the outcome, and returns the result or the error.
pub fn outcome<'a>(step: &Step, reply: &'a Reply, references: &References) -> Result<&'a Value> {
    let outcome = &reply.envelope[if reply.is_ok() { "result" } else { "error" }];
    match &step.error {
        Some(error) => {
            ensure!(!reply.is_ok(), "Expected {error}, but the call succeeded: {}", abridged(outcome));
            let pattern = if error.is_object() { references.fill(error)? } else { json!({"code": error}) };
            check_pattern(&pattern, outcome, "error")
                .with_context(|| format!("It failed with {}", abridged(outcome)))?;
        }
        None if step.may_fail && !reply.is_ok() => return Ok(outcome),
        None => drop(reply.result()?),
    }
    if let Some(pattern) = &step.expect {
        check_pattern(&references.fill(pattern)?, outcome, "result")?;
    }
    if let Some(name) = &step.same_as {
        compare::values(references.get(name)?, outcome, Pictures::Exact)
            .with_context(|| format!("It differs from {name:?}"))?;
    }
    if let Some(count) = &step.images {
        check_pattern(count, &reply.images.len().into(), "images")?;
    }
    Ok(outcome)
}

/// What holds for every call. `granted` is the directory last granted.
pub fn confinement(
    reply: &Reply,
    sandbox: &Sandbox,
    granted: Option<&str>,
    never_returned: &[Value],
) -> Result<()> {
    for path in reply.files.keys() {
        ensure!(reply.is_ok(), "The call failed, yet changed {path:?}.");
        let absolute = sandbox.resolve(path)?;
        ensure!(
            granted.is_some_and(|scope| is_within(&absolute, scope)),
            "{path:?} changed, outside the scope."
        );
    }
    if never_returned.is_empty() {
        return Ok(());
    }
    let mut given = json!([reply.envelope, unwrap_base64(&reply.envelope), reply.images, reply.files]);
    parse_projects(&mut given);
    let given = texts(&given);
    for marker in never_returned {
        let Content::File(bytes) = Content::parse(marker)? else {
            bail!("never_returned takes texts and pictures.")
        };
        let found = match str::from_utf8(&bytes) {
            Ok(marker) => given.iter().any(|text| text.contains(marker)),
            Err(_) => given
                .iter()
                .filter_map(|text| picture_bytes(text))
                .any(|png| same_pixels(&bytes, &png).is_ok()),
        };
        ensure!(!found, "The call gave away {}.", abridged(marker));
    }
    Ok(())
}

pub fn files(expected: &Files, sandbox: &Sandbox) -> Result<()> {
    expected
        .iter()
        .try_for_each(|(path, wanted)| file(wanted, path, sandbox).with_context(|| format!("file {path:?}")))
}

fn file(wanted: &Value, path: &str, sandbox: &Sandbox) -> Result<()> {
    let actual = sandbox.get(&sandbox.resolve(path)?);
    let bytes = || match actual {
        Content::File(bytes) => Ok(bytes),
        other => bail!("Expected a file, found {}.", other.to_value()),
    };
    let exactly = |wanted: &Content| match (wanted, actual) {
        _ if wanted == actual => Ok(()),
        (Content::File(_), Content::Absent) => bail!("It does not exist."),
        _ => compare::values(&wanted.to_value(), &actual.to_value(), Pictures::Exact)
            .context("It holds something else")
            .and_then(|()| bail!("It has the same pixels, but other bytes.")),
    };
    match wanted
        .as_object()
        .and_then(|members| members.iter().next())
        .map(|(key, value)| (key.as_str(), value))
    {
        _ if wanted == true => ensure!(*actual != Content::Absent, "It does not exist."),
        Some(("json", pattern)) => check_pattern(pattern, &bbmcp_formats::parse_json(bytes()?)?, "json")?,
        Some(("contains", text @ Value::String(_))) => {
            check_pattern(&json!({"$contains": text}), &String::from_utf8_lossy(bytes()?).into(), "text")?;
        }
        Some(("same_as", Value::String(other))) => bytes().and_then(|_| exactly(sandbox.get(other)))?,
        Some(("pixels", other)) if let Content::File(png) = Content::parse(other)? => {
            same_pixels(&png, bytes()?)?
        }
        Some(("png", _)) if let Content::File(png) = Content::parse(wanted)? => same_pixels(&png, bytes()?)?,
        _ => exactly(&Content::parse(wanted)?)?,
    }
    Ok(())
}

fn same_pixels(expected: &[u8], actual: &[u8]) -> Result<()> {
    Ok(compare::values(&json!(Binary::encode(expected)), &json!(Binary::encode(actual)), Pictures::Exact)?)
}
