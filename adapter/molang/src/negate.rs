//! Flips the sign of a keyframe value between a file and the editor, without losing a character.
//!
//! Every text has exactly one partner. Sums and products trade their signs, as in Blockbench. Anything else
//! is wrapped as `-( text )`, which Blockbench's own export turns into the equal `( text )`. The inner spaces
//! keep that apart from an ordinary `-(a + b)`.

use crate::scan::{self, lowest_and_final_depth, top_level};

const OPEN: &str = "-( ";
const CLOSE: &str = " )";
const RETURN: &str = "return";

/// The negative of `text`. Negating twice gives back exactly `text`, whatever it is.
pub fn negate(text: &str) -> String {
    let core = text.trim();
    let start = text.len() - text.trim_start().len();
    let layers = wrapping_layers(core);
    let inner = &core[layers * OPEN.len()..core.len() - layers * CLOSE.len()];
    let partner = direct_partner(inner);
    // Wrappings pair off from the inside, leaving out a text that has a partner of its own.
    let negated = match partner {
        Some(partner) if layers == 0 => partner,
        _ if layers.is_multiple_of(2) == partner.is_none() => format!("{OPEN}{core}{CLOSE}"),
        _ => core[OPEN.len()..core.len() - CLOSE.len()].to_owned(),
    };
    format!("{}{negated}{}", &text[..start], &text[start + core.len()..])
}

fn wrapping_layers(text: &str) -> usize {
    let (mut inner, mut layers) = (text, 0usize);
    while let Some(rest) = inner.strip_prefix(OPEN).and_then(|rest| rest.strip_suffix(CLOSE)) {
        (inner, layers) = (rest, layers + 1);
    }
    // In `-( a ) * ( b )` the outer brackets are no pair.
    let (lowest, last) = lowest_and_final_depth(inner);
    let layers = if last == 0 { layers.saturating_sub(lowest.unsigned_abs()) } else { 0 };
    // Unwrapping must not uncover whitespace, which would then count as lying outside.
    let uncovered = &text[layers * OPEN.len()..text.len() - layers * CLOSE.len()];
    if uncovered.trim() == uncovered { layers } else { layers.saturating_sub(1) }
}

/// The partner that needs no wrapping of the whole, if there is one.
fn direct_partner(text: &str) -> Option<String> {
    if text.is_empty() || lowest_and_final_depth(text) != (0, 0) {
        return Some(text.to_owned());
    }
    if let Some(number) = number(text) {
        let toggled = || text.strip_prefix('-').map_or_else(|| format!("-{text}"), str::to_owned);
        return Some(if number == 0.0 { text.to_owned() } else { toggled() });
    }
    let lines = scan::split(text, ";");
    let returns = text.to_ascii_lowercase().matches(RETURN).count();
    if returns != lines.iter().filter(|line| returned(line).is_some()).count() {
        return None;
    }
    if lines.len() > 1 || returns > 0 {
        return Some(negate_result(&lines));
    }
    // An assignment is worth 0.
    if scan::assignment(&scan::squeeze(text)).is_some() {
        return Some(text.to_owned());
    }
    let is_plain = |text: &str| !text.starts_with(OPEN) || !text.ends_with(CLOSE);
    trade_signs(text).filter(|traded| is_plain(text) && is_plain(traded) && number(traded).is_none())
}

fn number(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.').then(|| text.parse().ok())?
}

/// What follows the `return` that a statement starts with.
fn returned(line: &str) -> Option<&str> {
    let (word, value) = line.trim_start().split_at_checked(RETURN.len())?;
    word.eq_ignore_ascii_case(RETURN).then_some(value)
}

/// Negates the statement that gives a list its value.
fn negate_result(lines: &[&str]) -> String {
    let result = lines.iter().position(|line| returned(line).is_some());
    let result = result.or_else(|| lines.iter().rposition(|line| !line.trim().is_empty()));
    let line = |(index, line): (usize, &&str)| {
        if Some(index) != result {
            return (*line).to_owned();
        }
        let value = returned(line).unwrap_or(line);
        format!("{}{}", &line[..line.len() - value.len()], negate(value))
    };
    lines.iter().enumerate().map(line).collect::<Vec<_>>().join(";")
}

/// Flips each term of a sum, or of the sums in `a ? b : c`. Gives up at any other operator, and at spellings
/// such as `a + -b` or `- a` that would not come back.
fn trade_signs(text: &str) -> Option<String> {
    let opens_operand =
        |at: usize| text.as_bytes().get(at).is_some_and(|&next| scan::is_name_byte(next) || next == b'(');
    let leading_sign = |at: usize| match text[at..].starts_with('-') {
        true => Some((at..at + 1, "")),
        false => opens_operand(at).then_some((at..at, "-")),
    };
    let mut changes = vec![leading_sign(0)?];
    let (mut sum_start, mut expected) = (0, b'?');
    for (at, byte) in top_level(text).filter(|&(_, byte)| !scan::is_name_byte(byte) && byte != b' ') {
        let before = text.get(sum_start..at)?.trim_end();
        match byte {
            b'-' if before.is_empty() || before.ends_with(['*', '/']) => {
                opens_operand(at + 1).then_some(())?
            }
            _ if before.is_empty() || before.ends_with(['+', '-', '*', '/']) => return None,
            b'*' | b'/' => {}
            b'+' => changes.push((at..at + 1, "-")),
            b'-' => changes.push((at..at + 1, "+")),
            _ if byte == expected => {
                expected = if byte == b'?' { b':' } else { b'?' };
                sum_start = text.len() - text[at + 1..].trim_start_matches(' ').len();
                changes.push(leading_sign(sum_start)?);
            }
            _ => return None,
        }
    }
    let (mut traded, mut copied) = (String::with_capacity(text.len() + 4), 0);
    for (replaced, sign) in changes {
        traded.extend([&text[copied..replaced.start], sign]);
        copied = replaced.end;
    }
    Some(traded + &text[copied..])
}
