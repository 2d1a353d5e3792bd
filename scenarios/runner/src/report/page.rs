//! The report as one self-contained HTML file.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use askama::Template;
use bbmcp_protocol::Binary;

use super::Verdict;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: &'a str,
    summary: &'a str,
    notices: &'a [String],
    /// Failures first.
    cases: Vec<&'a (String, Verdict)>,
}

pub fn write_page(
    file: &Path,
    title: &str,
    summary: &str,
    notices: &[String],
    cases: &[(String, Verdict)],
) -> Result<()> {
    let mut cases: Vec<_> = cases.iter().collect();
    cases.sort_by_key(|(name, verdict)| (verdict.failure.is_none(), name));
    let write = || {
        fs::create_dir_all(file.parent().unwrap_or(file))?;
        anyhow::Ok(fs::write(file, Page { title, summary, notices, cases }.render()?)?)
    };
    write().with_context(|| format!("Cannot write {}", file.display()))
}

impl Page<'_> {
    fn data_url(picture: &[u8]) -> String {
        let kind = if picture.starts_with(b"GIF") { "gif" } else { "png" };
        format!("data:image/{kind};base64,{}", Binary::encode(picture).0)
    }

    fn line_class(line: &str) -> &'static str {
        match line.chars().next() {
            Some('-') => "expected",
            Some('+') => "actual",
            _ => "",
        }
    }
}
