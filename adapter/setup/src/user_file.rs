//! The per-user config file, as `setup` writes it.

use std::{
    env,
    path::{self, Path, PathBuf},
};

use bbmcp_disk::Readers;
use bbmcp_protocol::DEFAULT_PORT;
use serde_json::{Map, Value, json};

use crate::{PROGRAM, config};

pub fn path() -> Result<PathBuf, String> {
    let file =
        config::per_user_file(env::consts::OS, config::variable).and_then(|file| path::absolute(file).ok());
    file.ok_or_else(|| "There is no folder for the config file. Set HOME, or on Windows APPDATA.".into())
}

/// The folder in which this user's applications keep their own folders.
pub fn app_data(config_file: &Path) -> &Path {
    config_file.ancestors().nth(2).unwrap_or(config_file)
}

/// What the file is to hold. Not `Debug`, as that includes the secret.
pub struct UserFile {
    pub port: u16,
    pub secret: String,
    pub secret_is_replaced: bool,
    pub needs_writing: bool,
    keys: Map<String, Value>,
}

impl UserFile {
    pub fn plan(path: &Path, port: Option<u16>, rotate_secret: bool) -> Result<Self, String> {
        let unusable = |fault: &str| {
            format!(
                "The config file {} {fault}. Repair it, or run `{PROGRAM} setup --rotate-secret`.",
                path.display()
            )
        };
        let old = match config::read_file(path) {
            Err(_) if rotate_secret => None,
            old => old.map_err(|fault| unusable(&fault))?,
        };
        let existed = old.is_some();
        let mut keys = old.unwrap_or_default();
        let secret = match keys.get("secret").and_then(Value::as_str) {
            _ if rotate_secret || !existed => bbmcp_link::random_hex(),
            None | Some("") => return Err(unusable("has no secret")),
            Some(secret) => secret.to_owned(),
        };
        let old_port = keys
            .get("port")
            .map_or(Some(DEFAULT_PORT.into()), |port| config::whole_number(port, &(1..=65535)));
        let port = port.or(old_port.and_then(|port| port.try_into().ok())).unwrap_or(DEFAULT_PORT);
        let needs_writing = rotate_secret
            || !existed
            || old_port != Some(port.into())
            || !is_readable_by_plugin(&keys)
            || bbmcp_disk::others_have_access(path);
        keys.extend(format_keys());
        keys.extend([("port".into(), port.into()), ("secret".into(), secret.as_str().into())]);
        Ok(Self { port, secret, secret_is_replaced: rotate_secret && existed, needs_writing, keys })
    }

    /// Keys that a person added, such as timeouts, stay.
    pub fn write(&self, path: &Path) -> Result<(), String> {
        bbmcp_disk::replace(path, format!("{:#}\n", json!(self.keys)), Readers::Owner)
            .map_err(|cause| format!("Cannot write {}: {cause}.", path.display()))
    }
}

fn format_keys() -> [(String, Value); 2] {
    [("version".into(), 1.into()), ("mode".into(), "shared-secret".into())]
}

/// The adapter ignores `version` and `mode`, but the plugin refuses a file where they are wrong.
pub fn is_readable_by_plugin(keys: &Map<String, Value>) -> bool {
    let is = |value: &Value, wanted: &Value| {
        value == wanted || wanted.is_number() && value.as_f64() == wanted.as_f64()
    };
    format_keys().iter().all(|(key, wanted)| keys.get(key).is_none_or(|value| is(value, wanted)))
}
