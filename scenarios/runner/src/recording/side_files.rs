//! Pictures and long texts live beside a recording, named by their SHA-256, so that each is stored once.

use std::{collections::BTreeSet, fs, path::Path};

use anyhow::{Context, Result, ensure};
use bbmcp_protocol::Binary;
use serde_json::Value;

use super::files::write_whole;
use crate::{
    compare::PICTURE_STARTS,
    normalise::{BASE64, map_texts},
    sha256,
};

const OPENING: &str = "[FILE ";
/// A hash, a dot and three letters.
const NAME_LENGTH: usize = 68;
const KINDS: [&str; 3] = ["txt", "png", "gif"];
const LONGEST_INLINE_TEXT: usize = 1000;

pub fn set_aside(value: Value, folder: &Path) -> Result<Value> {
    try_map_texts(value, |text| {
        let text = set_pictures_aside(text, folder)?;
        let (prefix, body) = text.strip_prefix(BASE64).map_or(("", &*text), |body| (BASE64, body));
        if body.len() <= LONGEST_INLINE_TEXT {
            return Ok(text);
        }
        Ok(prefix.to_owned() + &store(body.as_bytes(), "txt", folder)?)
    })
}

pub fn restore(value: Value, folder: &Path) -> Result<Value> {
    try_map_texts(value, |text| restore_text(text, folder, &KINDS))
}

pub fn names_in(folder: &Path) -> Result<BTreeSet<String>> {
    let names = fs::read_dir(folder)?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    Ok(names.filter(|name| is_name(name, &KINDS)).collect())
}

fn is_name(name: &str, kinds: &[&str]) -> bool {
    let is_hash = |hash: &str| hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    name.len() == NAME_LENGTH
        && name.split_once('.').is_some_and(|(hash, kind)| is_hash(hash) && kinds.contains(&kind))
}

fn try_map_texts(mut value: Value, change: impl Fn(&str) -> Result<String>) -> Result<Value> {
    let mut outcome = Ok(());
    map_texts(&mut value, &mut |text| match change(text) {
        Ok(changed) => *text = changed,
        Err(error) => outcome = Err(error),
    });
    outcome.map(|()| value)
}

fn set_pictures_aside(text: &str, folder: &Path) -> Result<String> {
    let mut text = text.to_owned();
    for (start, extension) in PICTURE_STARTS {
        let (mut done, mut rest) = (String::new(), &*text);
        while let Some(at) = rest.find(start) {
            let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
            let end = at + rest[at..].bytes().take_while(is_base64).count();
            done += &rest[..at];
            match Binary(rest[at..end].to_owned()).decode() {
                Ok(bytes) => done += &store(&bytes, extension, folder)?,
                Err(_) => done += &rest[at..end],
            }
            rest = &rest[end..];
        }
        text = done + rest;
    }
    Ok(text)
}

fn store(bytes: &[u8], extension: &str, folder: &Path) -> Result<String> {
    let name = format!("{}.{extension}", sha256(bytes));
    if !folder.join(&name).exists() {
        write_whole(&folder.join(&name), bytes)?;
    }
    Ok(format!("{OPENING}{name}]"))
}

/// `kinds` begins with text, unless this is the inside of a text, which names only pictures.
fn restore_text(mut rest: &str, folder: &Path, kinds: &[&str]) -> Result<String> {
    let mut done = String::new();
    while let Some((before, after)) = rest.split_once(OPENING) {
        done += before;
        let Some(name) = after
            .get(..=NAME_LENGTH)
            .and_then(|name| name.strip_suffix(']'))
            .filter(|name| is_name(name, kinds))
        else {
            done += OPENING;
            rest = after;
            continue;
        };
        let bytes = fs::read(folder.join(name)).with_context(|| format!("side file {name}"))?;
        ensure!(name.starts_with(&sha256(&bytes)), "The side file {name} has been altered.");
        done += &match name.ends_with(".txt") {
            true => restore_text(str::from_utf8(&bytes)?, folder, &kinds[1..])?,
            false => Binary::encode(bytes).0,
        };
        rest = &after[NAME_LENGTH + 1..];
    }
    Ok(done + rest)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_picture_inside_a_long_text_is_stored_once_and_comes_back() {
        let folder = tempfile::tempdir().unwrap();
        let png = Binary::encode(b"\x89PNG\r\n\x1a\n and so on").0;
        let long = format!("{} \"data:image/png;base64,{png}\" [FILE ../x]", "a".repeat(2000));
        let value = json!([png, long, format!("{BASE64}{long}")]);
        let stored = set_aside(value.clone(), folder.path()).unwrap();
        assert!(stored.to_string().len() < 300);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        assert_eq!(restore(stored, folder.path()).unwrap(), value);
    }
}
