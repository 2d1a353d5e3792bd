//! Findings for a terminal, and as JSON.

use std::{
    collections::BTreeMap,
    io::{self, BufWriter, IsTerminal, Write},
};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use bbmcp_assets::AssetKind;
use bbmcp_protocol::Severity;
use bbmcp_rules::{Diagnostic, Outcome, Profile};
use rayon::prelude::*;
use serde::Serialize;

use super::check::Checked;

/// In a terminal, for each check in each file.
const PER_CHECK: usize = 5;

#[derive(Serialize)]
struct FileEntry<'a> {
    path: &'a str,
    kind: Option<AssetKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<Profile>,
    outcome: Outcome,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    failed_animations: BTreeMap<&'a str, Outcome>,
    diagnostics: Vec<DiagnosticEntry<'a>>,
}

#[derive(Serialize)]
struct DiagnosticEntry<'a> {
    severity: Severity,
    message: String,
    check_id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
}

#[derive(Serialize)]
struct Output<'a> {
    files: Vec<FileEntry<'a>>,
    /// Where the rules of each profile that was used come from.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    profiles: BTreeMap<&'a str, &'a str>,
}

fn profile(file: &Checked) -> Option<Profile> {
    file.kind.is_some_and(AssetKind::is_geckolib).then_some(file.profile)
}

fn profiles(files: &[Checked]) -> BTreeMap<&str, &str> {
    files.iter().filter_map(profile).map(|profile| (profile.name(), profile.basis())).collect()
}

fn entry(file: &Checked) -> FileEntry<'_> {
    let positions = file.report.positions(&file.text);
    let diagnostics = file.report.diagnostics.iter().map(|finding| {
        let (line, column) = finding.span.as_ref().map(|span| positions[&span.start].into()).unzip();
        let target = finding.target.as_deref();
        DiagnosticEntry {
            severity: finding.severity,
            message: finding.message(),
            check_id: finding.check.id(),
            target,
            line,
            column,
        }
    });
    FileEntry {
        path: &file.path,
        kind: file.kind,
        profile: profile(file),
        outcome: file.report.outcome,
        failed_animations: file
            .failed_clips
            .iter()
            .map(|(name, outcome)| (name.as_str(), *outcome))
            .collect(),
        diagnostics: diagnostics.collect(),
    }
}

pub fn json(files: &[Checked]) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(
        &mut out,
        &Output { files: files.par_iter().map(entry).collect(), profiles: profiles(files) },
    )?;
    writeln!(out)?;
    out.flush()
}

pub fn text(files: &[Checked]) -> io::Result<()> {
    let is_coloured = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    let pages: Vec<_> = files.par_iter().map(|file| page(file, &renderer)).collect();
    let mut out = BufWriter::new(io::stdout().lock());
    pages.iter().try_for_each(|page| out.write_all(page.as_bytes()))?;
    for (name, basis) in profiles(files) {
        writeln!(out, "Profile {name}: {basis}")?;
    }
    let [errors, warnings] = [Severity::Error, Severity::Warning]
        .map(|severity| files.iter().map(|file| file.report.count(severity)).sum());
    let [files, errors, warnings] = [(files.len(), "file"), (errors, "error"), (warnings, "warning")]
        .map(|(amount, noun)| bbmcp_server::count(amount, noun));
    writeln!(out, "Checked {files}: {errors}, {warnings}.")?;
    out.flush()
}

/// Keeps a name or a line of the user's from steering the terminal. Byte offsets stay as they were.
fn harmless(text: &str) -> String {
    let replace = |letter: char| {
        if letter.is_control() && letter != '\t' { "?".repeat(letter.len_utf8()) } else { letter.into() }
    };
    if text.contains(|letter: char| letter.is_control() && letter != '\t') {
        text.chars().map(replace).collect()
    } else {
        text.to_owned()
    }
}

fn page(file: &Checked, renderer: &Renderer) -> String {
    let (shown, omitted) = file.report.excerpt(|_| PER_CHECK);
    let (path, positions) = (harmless(&file.path), file.report.positions(&file.text));
    let render = |finding: &Diagnostic| {
        let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(harmless(&finding.problem)).id(finding.check.id());
        let group = match &finding.span {
            None => title.element(Origin::path(&path)),
            Some(span) => {
                let start = file.text[..span.start].rfind('\n').map_or(0, |at| at + 1);
                let line = file.text[start..].lines().next().unwrap_or_default();
                let marked = (span.start - start).min(line.len())..(span.end - start).min(line.len());
                let mark =
                    AnnotationKind::Primary.span(marked).label(finding.target.as_deref().map(harmless));
                title.element(
                    Snippet::source(harmless(line))
                        .line_start(positions[&span.start][0])
                        .path(&path)
                        .annotation(mark),
                )
            }
        };
        renderer.render(&[group.element(Level::HELP.message(harmless(&finding.repair)))]) + "\n\n"
    };
    let more = omitted
        .into_iter()
        .map(|(check, more)| format!("{path} has {more} more of {}; --json lists them.\n\n", check.id()));
    shown.into_iter().map(render).chain(more).collect()
}
