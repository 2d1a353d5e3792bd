//! Blockbench's look at Molang. It goes by neighbouring characters and does not parse, so it also objects to
//! some valid text, such as `a * -b + -c`.

use bbmcp_protocol::{Channel, EffectKind, Severity};

use super::{Findings, channel_title, is_numeric, keyframe_title};
use crate::model::Model;

pub fn check(model: &Model, findings: &mut Findings) {
    for clip in model.clips() {
        let name = &clip.head.name;
        let mut examine = |script: &str, is_effect: bool, title: &dyn Fn() -> String| {
            let faults = if is_numeric(script) { Vec::new() } else { faults(script, is_effect) };
            if !faults.is_empty() {
                let (title, faults) = (title(), faults.join("; "));
                findings.add(
                    Severity::Error,
                    format!("{title} contains invalid molang: {faults}. Script: `{script}`"),
                );
            }
        };
        for (key, script) in [
            ("anim_time_update", &clip.anim_time_update),
            ("blend_weight", &clip.blend_weight),
            ("start_delay", &clip.start_delay),
            ("loop_delay", &clip.loop_delay),
        ] {
            examine(script, false, &|| format!("Property \"{key}\" on animation \"{name}\""));
        }
        for (track, channel) in
            clip.bones.iter().flat_map(|track| Channel::ALL.map(|channel| (track, channel)))
        {
            for keyframe in track.channel(channel) {
                for script in keyframe.value.iter().chain(keyframe.post.iter().flatten()) {
                    examine(script, false, &|| {
                        keyframe_title(channel_title(channel), keyframe.time, &track.bone, name)
                    });
                }
            }
        }
        for effect in &clip.effects {
            let channel = if effect.kind == EffectKind::Particle { "Particle" } else { "Instructions" };
            for point in &effect.points {
                examine(&point.script, true, &|| keyframe_title(channel, effect.time, "Effects", name));
            }
        }
    }
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn faults(script: &str, is_effect: bool) -> Vec<String> {
    let code = script.split('\n').map(without_quotes).collect::<Vec<_>>().join("\n");
    let solid: Vec<_> = code.chars().filter(|c| !c.is_whitespace()).collect();
    let doubled_operator =
        solid.windows(2).any(|pair| matches!(pair, ['-' | '+' | '*' | '/', '+' | '*' | '/'] | ['+', '-']));
    let is_known = |c: char| is_word(c) || c.is_whitespace() || "+-*/(){}.,;:[]!?=<>&|".contains(c);
    let unknown: Vec<_> = code.split(is_known).filter(|run| !run.is_empty()).collect();
    let when = |found: bool, fault: &str| found.then(|| fault.to_owned());
    let faults = [
        when(doubled_operator, "Two directly adjacent operators"),
        when(code.starts_with(|c| "+*/.,?=&<>|".contains(c)), "Expression starts with an invalid character"),
        when(
            !is_effect && code.ends_with(';') && !code.contains("return "),
            "Complex expression with no return value. Remove the semicolon or add a return statement",
        ),
        when(lacks_operator(&code), "Two expressions with no operator in between"),
        number_with_letters(&code).map(|token| format!("Invalid token {token}")),
        (!unknown.is_empty()).then(|| format!("Invalid character: {}", unknown.join(", "))),
        when(script.matches('(').count() != script.matches(')').count(), "Brackets do not match"),
    ];
    faults.into_iter().flatten().collect()
}

/// All from the line's first quote to its last counts as one value.
fn without_quotes(line: &str) -> String {
    let parts = line.split_once('\'').and_then(|(before, rest)| Some((before, rest.rsplit_once('\'')?.1)));
    parts.map_or_else(|| line.to_owned(), |(before, after)| format!("{before}0{after}"))
}

fn lacks_operator(code: &str) -> bool {
    let is_name = |c| is_word(c) || c == '.';
    let words: Vec<_> = code.split_whitespace().collect();
    let has_keyword = ["return", "continue", "break"].iter().any(|keyword| code.contains(keyword));
    let spaced = words.windows(2).any(|pair| pair[0].ends_with(is_name) && pair[1].starts_with(is_name));
    let after_bracket =
        |rest: &str| rest.starts_with(|c| matches!(c, '(' | 'a'..='z' | '0'..='9' | '.' | '_'));
    let calls_a_number = code.match_indices('(').any(|(bracket, _)| {
        let stem = code[..bracket].trim_end_matches(|c| matches!(c, '0'..='9' | '.' | '_'));
        let digits = &code[stem.len()..bracket];
        // The digits of `math.atan2(` belong to the name.
        if stem.ends_with(is_word) {
            digits.split_once('.').is_some_and(|(_, rest)| !rest.is_empty())
        } else {
            !digits.is_empty()
        }
    });
    (spaced && !has_keyword) || code.split(')').skip(1).any(after_bracket) || calls_a_number
}

/// The first run such as `2x`, without its capitals.
fn number_with_letters(code: &str) -> Option<String> {
    let is_digit = |c: char| c.is_ascii_digit() || c == '.';
    let starts = code.char_indices().filter(|(at, c)| is_digit(*c) && !code[..*at].ends_with(is_word));
    starts.into_iter().find_map(|(at, _)| {
        let letters = code[at..].trim_start_matches(is_digit);
        let rest = letters.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
        let start = if code[..at].ends_with('.') { at - 1 } else { at };
        let token = code[start..code.len() - rest.len()].replace(|c: char| c.is_ascii_uppercase(), "");
        (rest.len() < letters.len()).then_some(token)
    })
}
