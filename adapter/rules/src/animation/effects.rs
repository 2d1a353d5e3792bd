//! Sound, particle and instruction keyframes. Their order in the file does not matter.

use bbmcp_molang::java_double;

use super::{Loader, clip::TIME_SLACK};
use crate::{
    Check,
    json::{Node, Shape},
    report::{At, Effect, figure, quote},
};

const CHECK: Check = Check::EffectKeyframe;

impl Loader<'_> {
    pub(super) fn effects(&mut self, clip: &Node, length: f64, at: At) {
        for map in ["sound_effects", "particle_effects", "timeline"] {
            let at = at.within(map, clip.opening());
            let entries = self.report.optional(self.malformed(CHECK), at, clip, map, Shape::Object);
            for entry in entries.map(Node::members).unwrap_or_default() {
                let at = at.within(&entry.key, entry.key_span);
                self.effect_time(&entry.key, length, at);
                if map == "timeline" {
                    self.instruction(&entry.node, at);
                } else {
                    self.sound_or_particle(&entry.node, map == "sound_effects", at);
                }
            }
        }
    }

    fn effect_time(&mut self, key: &str, length: f64, at: At) {
        match java_double(key) {
            None => {
                let rule = if self.is_gl5() {
                    (Check::Timestamp, Effect::Dropped)
                } else {
                    self.malformed(Check::Timestamp)
                };
                self.report.add(
                    rule,
                    at,
                    format!("{} is no time in seconds.", quote(key)),
                    "Write a number, as in \"0.5\".",
                );
            }
            Some(time) if time < 0.0 => self.report.warn(
                Check::Timestamp,
                at,
                "The time is negative, so the effect fires at the start.",
                "Move it to 0 or later.",
            ),
            Some(time) if time > length + TIME_SLACK => {
                let problem = format!(
                    "The effect lies after the clip's end at {} s, so it may never fire.",
                    figure(length)
                );
                self.report.warn(
                    Check::LengthMismatch,
                    at,
                    problem,
                    "Lengthen the clip, or move the effect.",
                );
            }
            Some(_) => {}
        }
    }

    fn sound_or_particle(&mut self, entry: &Node, is_sound: bool, at: At) {
        let rule = self.malformed(CHECK);
        if entry.is_array() {
            let repair = "Keep one effect for each time, as an object, and move the others a moment later.";
            return self.report.add(
                rule,
                at.on(entry.span),
                "GeckoLib cannot read a list of effects at one time.",
                repair,
            );
        }
        if !self.expect_object(CHECK, at, entry, "The effect") {
            return;
        }
        if is_sound || self.is_gl5() || entry.get("effect").is_some() {
            self.report.required(rule, at, entry, "effect", Shape::Text);
        }
        if !is_sound || self.is_gl5() {
            self.report.each_optional(rule, at, entry, "locator pre_effect_script", Shape::Text);
        }
        if self.is_gl5() {
            self.report.optional(rule, at, entry, "bind_to_actor", Shape::Flag);
        }
    }

    fn instruction(&mut self, entry: &Node, at: At) {
        let (at, problem) = (at.on(entry.span), || format!("The instruction is {}.", entry.describe()));
        let repair = "Make it one string, with `;` between its parts.";
        if self.is_gl5() && entry.unwrapped().scalar().is_none() {
            self.report.add(self.malformed(CHECK), at, problem(), repair);
        } else if entry.is_object() || entry.is_null() {
            self.report.warn(CHECK, at, format!("{} The mod gets an empty string.", problem()), repair);
        }
    }
}
