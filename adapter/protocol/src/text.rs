//! Text as editors on Windows save it.

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Without the byte order mark that it may start with.
pub fn unmarked(text: &str) -> &str {
    &text[text.len() - unmarked_bytes(text.as_bytes()).len()..]
}

pub fn unmarked_bytes(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(bytes)
}
