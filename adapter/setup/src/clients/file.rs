//! A client's own config file. Every edit is read back and compared before it is written.

use std::{fs, path::PathBuf};

use bbmcp_disk::Readers;
use bbmcp_protocol::text::unmarked;
use serde_json::Value;

use super::{NAME, Registration, Server, json_text, toml_text};

/// How a client's file spells its servers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dialect {
    pub toml: bool,
    /// The table of servers.
    pub key: &'static str,
    /// Entries carry `"type": "stdio"`.
    pub typed: bool,
}

impl Dialect {
    pub const COMMON: Self = Self { toml: false, key: "mcpServers", typed: false };

    fn value(self, text: &str) -> Result<Value, String> {
        let value = if self.toml { toml_text::value(text) } else { json_text::value(text) }?;
        match value.as_object().map(|root| root.get(self.key)) {
            Some(None | Some(Value::Object(_))) => Ok(value),
            Some(_) => Err(format!("`{}` is not a table of servers", self.key)),
            None => Err("it is not a JSON object".into()),
        }
    }

    pub fn insert(self, text: &str, entry: &Value) -> Option<String> {
        if self.toml {
            toml_text::insert(text, self.key, entry)
        } else {
            json_text::insert(text, self.key, entry)
        }
    }

    fn remove(self, text: &str) -> Option<String> {
        if self.toml { toml_text::remove(text, self.key) } else { json_text::remove(text, self.key) }
    }

    /// Our entry, and everything else.
    fn split(self, text: &str) -> Result<(Option<Value>, Value), String> {
        let mut rest = self.value(text)?;
        let servers = &mut rest[self.key];
        let entry = servers.as_object_mut().and_then(|servers| servers.shift_remove(NAME));
        if servers.is_null() {
            *servers = Value::Object(Default::default());
        }
        Ok((entry, rest))
    }

    /// `text` with our entry set to `server`, or taken out.
    pub fn edit(self, text: &str, server: Option<&Server>) -> Result<String, String> {
        let body = unmarked(text);
        let (_, rest) = self.split(body)?;
        let mut edited = body.to_owned();
        while let Some(shorter) = self.remove(&edited).filter(|shorter| shorter.len() < edited.len()) {
            edited = shorter;
        }
        if let Some(server) = server {
            edited = self.insert(&edited, &server.entry(self.typed)).unwrap_or_default();
        }
        let as_wanted = |entry: Option<Value>| match (entry, server) {
            (Some(entry), Some(server)) => server.recognise(&entry) == Some(Registration::Ours),
            (entry, server) => entry.is_none() && server.is_none(),
        };
        if !self.split(&edited).is_ok_and(|(entry, others)| as_wanted(entry) && others == rest) {
            return Err(format!("`{}` is written in a way that cannot be edited safely", self.key));
        }
        Ok(format!("{}{edited}", &text[..text.len() - body.len()]))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClientFile {
    pub path: PathBuf,
    pub dialect: Dialect,
}

impl ClientFile {
    pub fn find(&self, server: &Server) -> Result<Registration, String> {
        let text = self.read()?;
        let body = unmarked(&text);
        Ok(match self.dialect.split(body).map_err(|cause| self.left_alone(cause))?.0 {
            None => Registration::Absent,
            Some(entry) if let Some(ours) = server.recognise(&entry) => ours,
            // A line to each member, so that a flag and its value are masked together.
            Some(Value::Object(members)) => Registration::Foreign(
                members.iter().map(|(key, value)| format!("{key}: {value}\n")).collect(),
            ),
            Some(entry) => Registration::Foreign(entry.to_string()),
        })
    }

    /// Sets our entry or takes it out. A file that was ours alone goes with it.
    pub fn write(&self, server: Option<&Server>) -> Result<(), String> {
        let edited = self.dialect.edit(&self.read()?, server).map_err(|cause| self.left_alone(cause))?;
        if ["", json_text::BLANK].contains(&edited.as_str()) && !self.path.is_symlink() {
            fs::remove_file(&self.path)
        } else {
            bbmcp_disk::replace(&self.path, &edited, Readers::Usual)
        }
        .map_err(|cause| self.left_alone(cause))
    }

    fn read(&self) -> Result<String, String> {
        bbmcp_disk::read(&self.path).map(Option::unwrap_or_default).map_err(|cause| self.left_alone(cause))
    }

    fn left_alone(&self, cause: impl ToString) -> String {
        format!("{} was left alone: {}.", self.path.display(), cause.to_string())
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const JSON: Dialect = Dialect::COMMON;
    const TOML: Dialect = Dialect { toml: true, key: "mcp_servers", typed: false };

    fn server() -> Server {
        Server {
            executable: r"C:\Zoë's\mcp.exe".into(),
            config_file: r#"/a "b"/config.json"#.into(),
            headless_in: None,
        }
    }

    #[rstest]
    #[case(JSON, "{}")]
    #[case(JSON, "{ }\n")]
    #[case(JSON, "{\n  \"mcpServers\": {}\n}")]
    #[case(JSON, "{\n\t\"a\": 1e3,\n\t\"mcpServers\": {\n\t}\n}")]
    #[case(JSON, r#"{"mcpServers":{"other":{"command":"x"}},"é":"\u00e9"}"#)]
    #[case(JSON, "\u{feff}// top\r\n{ // why\r\n    \"theme\": \"dark\", /* } */\r\n}\r\n// end")]
    #[case(
        JSON,
        "{\n  \"mcpServers\": { // mine\n    // \"blockbench\": {},\n    \"a\": {}, // last\n  },\n}\n"
    )]
    #[case(JSON, "{\"mcpServers\": { /* none yet */ }}")]
    #[case(JSON, "{\n  \"mcpServers\": {\n    // none yet\n  }\n}")]
    #[case(JSON, "{\"mcpServers\": {\"a\": {}}, \"mcpServers\": {\"b\": {}}}")]
    #[case(JSON, "{\"x\": {\"mcpServers\": {\"blockbench\": 1}}}")]
    #[case(TOML, "")]
    #[case(TOML, "model = 'o3' # no line end")]
    #[case(
        TOML,
        "\u{feff}# top\r\nn = 0x10\r\n\r\n[mcp_servers.other]  # why\r\ncommand = \"x\"\r\n\r\n# end\r\n"
    )]
    #[case(TOML, "note = '''\n[mcp_servers.blockbench]\n'''\n[[hooks]]\nrun = ['a']\n")]
    #[case(TOML, "mcp_servers.other.command = 'x'\n")]
    #[case(TOML, "[mcp_servers]\nother = { command = 'x' }\n")]
    fn adding_is_one_insertion_that_removing_undoes(#[case] dialect: Dialect, #[case] before: &str) {
        let after = dialect.edit(before, Some(&server())).unwrap();
        let kept = before.bytes().zip(after.bytes()).take_while(|(old, new)| old == new).count();
        assert!(after.as_bytes().ends_with(&before.as_bytes()[kept..]), "{after}");
        if before.contains('\r') {
            assert_eq!(after.matches('\n').count(), after.matches("\r\n").count());
        }
        assert_eq!(dialect.edit(&after, None).unwrap(), before);
    }

    #[rstest]
    #[case(JSON, r#"{"mcpServers": {"a": 1, "blockbench": {}}}"#, r#"{"mcpServers": {"a": 1}}"#)]
    #[case(JSON, r#"{"mcpServers": {"blockbench": 1, "blockbench": 2}}"#, r#"{"mcpServers": {}}"#)]
    #[case(
        JSON,
        "{\"mcpServers\": {\"a\": 1, // a\n\"blockbench\": {} }}",
        "{\"mcpServers\": {\"a\": 1 // a\n }}"
    )]
    #[case(
        TOML,
        "[mcp_servers.blockbench]\nargs = [\n'a',\n]\n# b\n[b]\n[mcp_servers.blockbench.env]\nA = '1'\n[c]\n",
        "# b\n[b]\n[c]\n"
    )]
    #[case(TOML, "a = 1\n[mcp_servers.\"blockbench\"]\nenv.A = '1'\n[c]\n", "a = 1\n[c]\n")]
    #[case(TOML, "[mcp_servers]\nblockbench = { command = 'x' }\nb = {}\n", "[mcp_servers]\nb = {}\n")]
    fn an_entry_is_removed_wherever_it_was_moved(
        #[case] dialect: Dialect,
        #[case] before: &str,
        #[case] after: &str,
    ) {
        assert_eq!(dialect.edit(before, None).unwrap(), after);
    }

    #[rstest]
    #[case(JSON, "{\n\"a\": 1\n\"b\": 2}", "line 2")]
    #[case(JSON, "[]", "not a JSON object")]
    #[case(JSON, r#"{"mcpServers": []}"#, "not a table")]
    #[case(TOML, "a = 1\ntoken = hunter2\n", "line 2")]
    #[case(TOML, "mcp_servers = { other = {} }\n", "cannot be edited safely")]
    #[case(TOML, "mcp_servers = { other = {}, blockbench = {} }\n", "cannot be edited safely")]
    fn what_cannot_be_edited_is_refused(#[case] dialect: Dialect, #[case] text: &str, #[case] cause: &str) {
        let refusal = dialect.edit(text, Some(&server())).unwrap_err();
        assert!(refusal.contains(cause) && !refusal.contains("hunter2"), "{refusal}");
    }
}
