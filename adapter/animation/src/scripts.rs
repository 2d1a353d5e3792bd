//! The text of instruction and particle keyframes.
//!
//! Blockbench's export ends each line that a person typed with `;`, and mod code compares against the result.
//! Text from a file or a tool must instead stay as written. Where the two differ, it is stored with a last line
//! that holds only `;`, which Blockbench's own export passes over.

use bbmcp_protocol::EffectKind;

const AS_WRITTEN: &str = "\n;";

/// What to store so that [`exported`] gives `text`.
pub fn stored(kind: EffectKind, text: &str) -> String {
    if exported(kind, text) == text { text.into() } else { format!("{text}{AS_WRITTEN}") }
}

pub fn exported(kind: EffectKind, stored: &str) -> String {
    if let Some(text) = stored.strip_suffix(AS_WRITTEN) {
        return text.into();
    }
    let says_something = |text: &&str| text.chars().any(|c| !c.is_whitespace() && c != ';' && c != '.');
    let ended = |text: &str, complete: bool| if complete { text.to_owned() } else { format!("{text};") };
    if kind != EffectKind::Timeline {
        return Some(stored)
            .filter(says_something)
            .map(|text| ended(text, text.ends_with(';')))
            .unwrap_or_default();
    }
    let lines = stored.split('\n').filter(says_something);
    let lines = lines.map(|line| ended(line, line.trim_end().ends_with(';') || line.starts_with('/')));
    lines.collect::<Vec<_>>().join("\n")
}
