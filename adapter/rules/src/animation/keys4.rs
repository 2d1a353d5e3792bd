//! A channel's keyframes, as GeckoLib 4 reads them: in file order, never sorted.

use bbmcp_molang::java_double;
use bbmcp_protocol::Channel;

use super::{
    Loader,
    playback::{Curve, Key, Term},
};
use crate::{
    Check, Profile,
    json::{Member, Node, Shape, Value},
    report::{At, Effect, figure, quote, suggestion},
};

pub(super) const KEYFRAME_KEYS: [&str; 6] = ["vector", "pre", "post", "lerp_mode", "easing", "easingArgs"];
pub(super) const IN_ORDER: &str = "List the keyframes by rising time. Sorting keys as text, or a tool that moves \"1\" ahead of \"0.5\", breaks them.";
/// How long before its time a `pre` value is reached.
const PRE_LEAD: f64 = 0.001;

impl<'a> Loader<'a> {
    pub(super) fn keys4(&mut self, node: &'a Node<'a>, channel: Channel, at: At<'a>) -> Vec<Key> {
        let mut keys = Vec::with_capacity(node.members().len());
        match &node.value {
            Value::Null => self.wrong_shape(node, "The channel", at),
            Value::Object(members) if node.get("vector").is_none() => {
                let mut previous = None;
                for member in members {
                    let at = at.within(&member.key, member.key_span);
                    if let Some(time) = self.time4(member, previous, at) {
                        self.keyframe4(&member.node, time, channel, at, &mut keys);
                        previous = Some(time);
                    }
                }
            }
            Value::Array(_) | Value::Object(_) => {
                self.times_beside_vector(node, at);
                self.keyframe4(node, 0.0, channel, at, &mut keys);
            }
            _ => {
                let term = self.component4(node, channel, at);
                keys.push(Key::new(0.0, [term.clone(), term.clone(), term], node.span));
            }
        }
        if let [only] = &mut keys[..] {
            only.curve = Curve::LINEAR;
        }
        keys
    }

    fn time4(&mut self, Member { key, .. }: &Member, previous: Option<f64>, at: At) -> Option<f64> {
        let rule = self.malformed(Check::Timestamp);
        let Some(time) = readable_time(key) else {
            let problem = format!("{} is no time in seconds.", quote(key));
            let repair = "Key each keyframe by a number, as in \"0.5\". Easing belongs inside a keyframe.";
            // Text counts as 0, but Java's other spellings of whole numbers throw.
            let is_java_integer = key.to_lowercase().starts_with("0x")
                || key.strip_suffix(['l', 'L']).is_some_and(|digits| digits.parse::<i64>().is_ok());
            if previous.is_some() || is_java_integer {
                self.report.add(rule, at, problem, repair);
                return None;
            }
            self.report.warn(Check::Timestamp, at, format!("{problem} The game takes it as 0."), repair);
            return Some(0.0);
        };
        match previous {
            Some(_) if time == 0.0 => {
                self.report.add(rule, at, "A keyframe at time 0 is not the first.", IN_ORDER)
            }
            Some(previous) if time < previous => {
                let problem = format!(
                    "{} s comes after {} s. The game does not sort keyframes, and plays the wrong motion.",
                    figure(time),
                    figure(previous)
                );
                self.report.add((Check::Timestamp, Effect::Wrong), at, problem, IN_ORDER);
            }
            _ => self.doubtful_time(time, previous, at),
        }
        Some(time)
    }

    fn keyframe4(
        &mut self,
        node: &'a Node<'a>,
        time: f64,
        channel: Channel,
        at: At<'a>,
        keys: &mut Vec<Key>,
    ) {
        self.misspelt_keys(node, &KEYFRAME_KEYS, at);
        let mut add = |loader: &mut Self, time, vector, name: Option<&Node>, argument| {
            let Some(value) = loader.vector4(vector, channel, at) else { return };
            let curve = name.map_or(Curve::LINEAR, |name| loader.curve(name, at));
            keys.push(Key { curve, argument, ..Key::new(time, value, node.span) }.written_as(node));
        };
        if !node.is_object() {
            return add(self, time, node, None, None);
        }
        if let Some(vector) = node.get("vector") {
            let rule = self.malformed(Check::EasingArgs);
            let arguments = self.report.optional(rule, at, node, "easingArgs", Shape::Vector(0));
            let argument = arguments.and_then(Node::vector).map(|[first]| Term::Number(first));
            return add(self, time, vector, node.get("easing"), argument);
        }
        let unwrap = |side: &'a Node<'a>| {
            ["vector", "pre", "post"].into_iter().find_map(|key| side.get(key)).unwrap_or(side)
        };
        let [pre, post] = ["pre", "post"].map(|key| node.get(key).map(unwrap));
        if let Some(pre) = pre {
            add(self, if time == 0.0 { time } else { time - PRE_LEAD }, pre, None, None);
        }
        if let Some(post) = post {
            add(self, time, post, node.get("lerp_mode"), None);
        }
        if pre.or(post).is_none() {
            let rule = self.malformed(Check::ValueShape);
            self.report.add(
                rule,
                at.on(node.span),
                "The keyframe has no `vector`, `pre` or `post`.",
                "Add \"vector\": [x, y, z].",
            );
        }
    }

    fn vector4(&mut self, node: &'a Node<'a>, channel: Channel, at: At<'a>) -> Option<[Term; 3]> {
        let [x, y, z, extra @ ..] = node.items() else {
            self.wrong_shape(node, "The value", at);
            return None;
        };
        if !extra.is_empty() {
            let problem = "The value has more than three components. GeckoLib 4 ignores the rest, and GeckoLib 5 refuses the file.";
            self.report.warn(Check::ValueShape, at.on(node.span), problem, "Remove the extra ones.");
        }
        Some([x, y, z].map(|component| self.component4(component, channel, at)))
    }

    fn component4(&mut self, node: &'a Node<'a>, channel: Channel, at: At<'a>) -> Term {
        self.term(node, Some(channel), at).unwrap_or_else(|| {
            let (at, problem) = (at.on(node.span), format!("A component is {}.", node.describe()));
            let repair = "Make it a number or a Molang string.";
            if self.profile == Profile::Gl4For1201 {
                self.report.warn(Check::ValueShape, at, format!("{problem} The game takes it as 0."), repair);
            } else {
                self.report.add(self.malformed(Check::ValueShape), at, problem, repair);
            }
            Term::Number(0.0)
        })
    }

    pub(super) fn wrong_shape(&mut self, node: &Node, what: &str, at: At) {
        let rule = self.rule_for(Check::ValueShape, node);
        self.report.add(
            rule,
            at.on(node.span),
            format!("{what} is {}.", node.describe()),
            "Write all three components, as [x, y, z].",
        );
    }

    pub(super) fn times_beside_vector(&mut self, channel: &Node, at: At) {
        if let Some(timed) = channel.members().iter().find(|member| java_double(&member.key).is_some()) {
            let problem =
                "The channel has both `vector` and timed keyframes. The game plays only the vector.";
            self.report.add(
                (Check::Timestamp, Effect::Wrong),
                at.on(timed.key_span),
                problem,
                "Put the vector under a time, or remove it.",
            );
        }
    }

    /// The curve that `name` stands for, which is linear if the game does not know it.
    pub(super) fn curve(&mut self, name: &Node, at: At) -> Curve {
        let text = name.unwrapped().text().filter(|_| self.is_gl5() || !name.is_array());
        text.and_then(Curve::named).unwrap_or_else(|| {
            // Whether a Bézier curve is missed depends on the samples around it, which playing the clip shows.
            if text != Some("bezier") && !name.is_null() && self.molang.is_new_easing(&name.describe()) {
                let names = Curve::names();
                let hint = suggestion(text.unwrap_or_default(), names.iter().map(String::as_str));
                let problem = format!(
                    "The easing is {}, which plays as linear unless the mod registers it.",
                    name.describe()
                );
                self.report.warn(
                    Check::EasingName,
                    at.on(name.span),
                    problem,
                    format!("Use a name such as easeInOutSine.{hint}"),
                );
            }
            Curve::LINEAR
        })
    }
}

/// GeckoLib 4 parses only what Apache Commons takes for a number, to which `09` is bad octal.
fn readable_time(key: &str) -> Option<f64> {
    let digits = key.trim_start_matches(['+', '-']);
    let looks_octal = !key.contains('.')
        && digits.strip_prefix('0').is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
    let well_formed = key.trim() == key
        && !key.contains(['x', 'X', 'N', 'I'])
        && (!looks_octal || digits.bytes().all(|byte| (b'0'..=b'7').contains(&byte)));
    java_double(key).filter(|_| well_formed)
}
