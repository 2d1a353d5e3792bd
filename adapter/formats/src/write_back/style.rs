//! New text in the manner of the file that receives it.

use std::{borrow::Cow, cell::OnceCell, collections::HashMap};

use jsonc_parser::{Scanner, ScannerOptions, tokens::Token};

use super::tree::{Entry, Kind, Node, time_in};

/// Looking at all of them would make many new entries take quadratic time.
const COMPARED_SIBLINGS: usize = 64;

/// One entry of a container that is being rewritten.
pub enum Piece<'a> {
    /// The original's entry at this index, with the text of its value.
    Kept(usize, Cow<'a, str>),
    New(&'a Entry<'a>),
}

/// The white space of a container.
struct Spacing {
    first: String,
    between: String,
    last: String,
    colon: String,
    /// Of a line on which an entry starts.
    indent: String,
}

pub struct Style<'a> {
    file: &'a str,
    root: &'a Node<'a>,
    line_end: &'static str,
    line_breaks: Vec<usize>,
    /// One level of indentation; none if the file is one line.
    step: Option<&'a str>,
    /// The first value of each kind under each key, and under `None` the first keyframe.
    examples: OnceCell<HashMap<Option<(&'a str, Kind)>, &'a Node<'a>>>,
}

impl<'a> Style<'a> {
    pub fn of(file: &'a str, root: &'a Node<'a>) -> Self {
        let indents = root.text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(leading_space);
        let step = root
            .text
            .contains('\n')
            .then(|| indents.into_iter().find(|indent| !indent.is_empty()).unwrap_or(""));
        let line_end = if root.text.contains("\r\n") { "\r\n" } else { "\n" };
        let line_breaks = file.match_indices('\n').map(|(at, _)| at).collect();
        Self { file, root, line_end, line_breaks, step, examples: OnceCell::new() }
    }

    /// The text for `value`, to stand where `old` does.
    pub fn replacement(&self, old: &'a Node, value: &Node) -> String {
        self.write(value, Some(old), self.indent_at(old.start))
    }

    /// `container` with other entries. Each entry that stays keeps its spacing and its comments.
    pub fn rebuild(&self, container: &'a Node, pieces: &[Piece]) -> String {
        let count = container.entries.len();
        let gaps: Vec<_> =
            (0..=count).map(|index| Gap::split(container.gap(index), index > 0 && index < count)).collect();
        let inserts = pieces.iter().any(|piece| matches!(piece, Piece::New(_)));
        let indent = if inserts { self.indent_at(container.entries[count - 1].start()) } else { "" };
        let mut spacing = self.spacing_on_line(container);
        if gaps[..count].iter().any(|gap| gap.lead.contains('\n')) {
            spacing.between = format!("{}{indent}", self.line_end);
        }
        spacing.first =
            if gaps[0].lead.contains('\n') && inserts { spacing.between.clone() } else { spacing.first };

        let mut text = format!("{}{}", &container.text[..1], gaps[0].remark);
        let mut previous = None;
        for (place, piece) in pieces.iter().enumerate() {
            let comma = if place + 1 < pieces.len() { "," } else { "" };
            let usual = if place == 0 { &spacing.first } else { &spacing.between };
            match piece {
                Piece::Kept(index, value) => {
                    let (lead, after) = (gaps[*index].lead, &gaps[index + 1]);
                    let moved = (place == 0) != (*index == 0) && !lead.contains(['\n', '/']);
                    let lead = if moved { usual } else { lead };
                    self.end_line_comment(&mut text, previous, lead);
                    text.extend([
                        lead,
                        container.entries[*index].head,
                        value,
                        after.before_comma,
                        comma,
                        after.remark,
                    ]);
                    previous = Some(after.remark);
                }
                Piece::New(entry) => {
                    self.end_line_comment(&mut text, previous.take(), usual);
                    text.extend([
                        usual,
                        &self.write_entry(entry, Some(container), &spacing.colon, indent),
                        comma,
                    ]);
                }
            }
        }
        self.end_line_comment(&mut text, previous, gaps[count].lead);
        text + gaps[count].lead + &container.text[container.text.len() - 1..]
    }

    /// Keeps `next` out of a `//` comment that `text` may end in.
    fn end_line_comment(&self, text: &mut String, remark: Option<&str>, next: &str) {
        if remark.is_some_and(|remark| remark.contains("//")) && !next.starts_with(['\r', '\n']) {
            text.push_str(self.line_end);
        }
    }

    fn indent_at(&self, offset: usize) -> &'a str {
        let earlier = &self.line_breaks[..self.line_breaks.partition_point(|at| *at < offset)];
        self.step.and(earlier.last()).map_or("", |at| leading_space(&self.file[at + 1..]))
    }

    fn write(&self, value: &Node, model: Option<&'a Node>, indent: &str) -> String {
        let value = model.map_or(value, |model| value.spelled_like(model));
        if value.entries.is_empty() {
            return value.text.into();
        }
        let model = model.filter(|model| model.kind == value.kind && !model.entries.is_empty());
        let is_tall = |node: &Node| node.gap(0).contains('\n');
        let tall = match model {
            Some(model) => is_tall(model) || (is_tall(value) && value.height() > model.height()),
            None => is_tall(value),
        };
        let mut spacing =
            Spacing { indent: indent.into(), ..self.spacing_on_line(model.unwrap_or(self.root)) };
        if let (true, Some(step)) = (tall, self.step) {
            spacing.indent += step;
            spacing.between = format!("{}{}", self.line_end, spacing.indent);
            spacing.first = spacing.between.clone();
            spacing.last = format!("{}{indent}", self.line_end);
        }
        let entries =
            value.entries.iter().map(|entry| self.write_entry(entry, model, &spacing.colon, &spacing.indent));
        let entries = entries.collect::<Vec<_>>().join(&format!(",{}", spacing.between));
        [&value.text[..1], &spacing.first, &entries, &spacing.last, &value.text[value.text.len() - 1..]]
            .concat()
    }

    fn write_entry(&self, entry: &Entry, container: Option<&'a Node>, colon: &str, indent: &str) -> String {
        let model = (entry.value.kind != Kind::Scalar).then(|| self.model_for(entry, container)).flatten();
        let value = self.write(&entry.value, model, indent);
        match entry.head.rsplit_once(':') {
            Some((key, _)) => format!("{key}{colon}{value}"),
            None => value,
        }
    }

    /// The value in the file that is most like a new entry of `container`.
    fn model_for(&self, entry: &Entry, container: Option<&'a Node>) -> Option<&'a Node<'a>> {
        let siblings = container.map_or(&[][..], |container| &container.entries);
        let sibling = |fits: &dyn Fn(&Entry) -> bool| {
            siblings.iter().take(COMPARED_SIBLINGS).find(|other| fits(other)).map(|other| &other.value)
        };
        let examples = self.examples.get_or_init(|| {
            let mut examples = HashMap::new();
            collect_examples(self.root, &mut examples);
            examples
        });
        if time_in(&entry.key).is_some() {
            return sibling(&|other| time_in(&other.key).is_some()).or_else(|| examples.get(&None).copied());
        }
        let kind = entry.value.kind;
        sibling(&|other| other.key == entry.key && other.value.kind == kind)
            .or_else(|| examples.get(&Some((entry.key.as_str(), kind))).copied())
            .or_else(|| sibling(&|other| other.value.kind == kind))
    }

    /// How `model` would be spaced on one line.
    fn spacing_on_line(&self, model: &Node) -> Spacing {
        let plain = |gap: &str| gap.bytes().all(|byte| matches!(byte, b' ' | b'\t')).then(|| gap.to_owned());
        let keyed = if model.kind == Kind::Object { model } else { self.root };
        let after_colon = keyed.entries.first().and_then(|entry| plain(entry.head.rsplit_once(':')?.1));
        let space = if after_colon.is_some_and(|space| space.is_empty()) { "" } else { " " };
        let before_colon = keyed.entries.first().is_some_and(|entry| entry.head.trim_end().ends_with(" :"));
        let count = model.entries.len();
        let between = (count > 1).then(|| plain(model.gap(1).split_once(',')?.1)).flatten();
        Spacing {
            first: plain(model.gap(0)).unwrap_or_default(),
            between: between.unwrap_or_else(|| space.into()),
            last: plain(model.gap(count)).unwrap_or_default(),
            colon: format!("{}:{space}", if before_colon { " " } else { "" }),
            indent: String::new(),
        }
    }
}

fn collect_examples<'a>(node: &'a Node, examples: &mut HashMap<Option<(&'a str, Kind)>, &'a Node<'a>>) {
    for Entry { key, value, .. } in node.entries.iter().filter(|entry| !entry.value.entries.is_empty()) {
        if node.kind == Kind::Object {
            examples.entry(time_in(key).is_none().then_some((key.as_str(), value.kind))).or_insert(value);
        }
        collect_examples(value, examples);
    }
}

fn leading_space(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The text between two entries, shared out between them.
struct Gap<'a> {
    before_comma: &'a str,
    /// A comment on the line of the earlier entry.
    remark: &'a str,
    /// The rest, which belongs to the later entry.
    lead: &'a str,
}

impl<'a> Gap<'a> {
    fn split(gap: &'a str, has_comma: bool) -> Self {
        let mut scanner = Scanner::new(gap, &ScannerOptions::default());
        let (mut comma_end, mut remark_end) = (0, 0);
        while let Ok(Some(token)) = scanner.scan() {
            if token == Token::Comma {
                (comma_end, remark_end) = (scanner.token_end(), scanner.token_end());
            } else if has_comma == (comma_end > 0) && !gap[remark_end..scanner.token_start()].contains('\n') {
                remark_end = scanner.token_end();
            }
        }
        Self {
            before_comma: &gap[..comma_end.saturating_sub(1)],
            remark: &gap[comma_end..remark_end],
            lead: &gap[remark_end..],
        }
    }
}
