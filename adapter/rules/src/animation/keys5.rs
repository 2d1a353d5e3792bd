//! A channel's keyframes, as GeckoLib 5 reads them: first the shape of all, then the values of those it keeps.

use bbmcp_molang::java_double;
use bbmcp_protocol::Channel;
use indexmap::IndexMap;

use super::{
    Loader,
    keys4::{IN_ORDER, KEYFRAME_KEYS},
    playback::{Curve, Key, Term},
};
use crate::{
    Check,
    json::{Node, Shape, Value},
    report::{At, Effect, figure, quote},
};

/// How far `pre` and `post` lie from their keyframe's time.
const SIDE_OFFSET: f64 = 0.00001;

impl<'a> Loader<'a> {
    pub(super) fn keys5(&mut self, node: &'a Node<'a>, channel: Channel, at: At<'a>) -> Vec<Key> {
        let frames = if node.is_null() {
            Vec::new()
        } else if node.is_object() && node.get("vector").is_none() {
            self.timed5(node, at)
        } else {
            self.times_beside_vector(node, at);
            self.shape5(node, at);
            vec![(0.0, node, at)]
        };
        let mut keys = Vec::with_capacity(frames.len());
        for &(time, frame, at) in &frames {
            let before = keys.len();
            self.build5(frame, time, channel, at, &mut keys);
            for key in &mut keys[before..] {
                *key =
                    Key { curve: if frames.len() == 1 { Curve::LINEAR } else { key.curve }, ..key.clone() }
                        .written_as(frame);
            }
        }
        keys
    }

    fn timed5(&mut self, map: &'a Node<'a>, at: At<'a>) -> Vec<(f64, &'a Node<'a>, At<'a>)> {
        if map.members().is_empty() {
            self.report.add(
                self.malformed(Check::ValueShape),
                at.on(map.span),
                "The channel is empty.",
                "Remove it.",
            );
        }
        let mut frames = IndexMap::with_capacity(map.members().len());
        let (mut previous, mut emptied) = (None, false);
        for member in map.members() {
            let at = at.within(&member.key, member.key_span);
            let Some(time) = java_double(&member.key) else {
                let repair =
                    "Key each keyframe by a number, as in \"0.5\". Easing belongs inside a keyframe.";
                self.report.add(
                    self.malformed(Check::Timestamp),
                    at,
                    format!("{} is no time in seconds.", quote(&member.key)),
                    repair,
                );
                continue;
            };
            if time < previous.unwrap_or(0.0) {
                let cause = previous
                    .map_or("is negative".into(), |previous| format!("comes after {} s", figure(previous)));
                let problem = format!("{} s {cause}. The game empties the whole channel.", figure(time));
                self.report.add(
                    (Check::Timestamp, Effect::Wrong),
                    at,
                    problem,
                    if previous.is_some() { IN_ORDER } else { "Move the keyframe to 0 or later." },
                );
                emptied = true;
            } else if !emptied {
                self.doubtful_time(time, previous, at);
            }
            self.shape5(&member.node, at);
            frames.insert(time.to_bits(), (time, &member.node, at));
            previous = Some(time);
        }
        frames.into_values().filter(|_| !emptied).collect()
    }

    /// A fault here refuses the file. A `null` passes for now.
    fn shape5(&mut self, frame: &Node, at: At) {
        if !frame.is_object() {
            return self.vector_shape5(frame, at);
        }
        self.misspelt_keys(frame, &KEYFRAME_KEYS, at);
        if let Some(vector) = frame.get("vector") {
            self.vector_shape5(vector, at);
        }
        if let Some(name) = curve_name(frame) {
            self.report.expect(
                self.malformed(Check::EasingName),
                at,
                name.unwrapped(),
                "The easing",
                Shape::Text,
            );
        }
        let arguments =
            self.report.optional(self.malformed(Check::EasingArgs), at, frame, "easingArgs", Shape::Array);
        self.terms_shape5(arguments.map(Node::items).unwrap_or_default(), Check::EasingArgs, at);
        ["pre", "post"].into_iter().filter_map(|key| frame.get(key)).for_each(|side| self.shape5(side, at));
    }

    fn vector_shape5(&mut self, vector: &Node, at: At) {
        if vector.is_array() && !matches!(vector.items().len(), 1 | 3) {
            return self.wrong_shape(vector, "The value", at);
        }
        self.terms_shape5(components(vector), Check::ValueShape, at);
    }

    fn terms_shape5(&mut self, terms: &[Node], check: Check, at: At) {
        for term in
            terms.iter().filter(|term| !matches!(term.value, Value::Null | Value::Number(_) | Value::Text(_)))
        {
            self.wrong_term5(term, check, at);
        }
    }

    fn wrong_term5(&mut self, term: &Node, check: Check, at: At) {
        let problem = format!("A component is {}.", term.describe());
        self.report.add(
            self.rule_for(check, term),
            at.on(term.span),
            problem,
            "Make it a number or a Molang string.",
        );
    }

    fn build5(&mut self, frame: &'a Node<'a>, time: f64, channel: Channel, at: At<'a>, keys: &mut Vec<Key>) {
        if frame.is_null() {
            return self.wrong_shape(frame, "The keyframe", at);
        }
        let vector = if frame.is_object() { frame.given("vector") } else { Some(frame) };
        let [pre, post] = ["pre", "post"].map(|key| frame.given(key));
        if vector.or(pre).or(post).is_none() {
            let problem = "The keyframe has no `vector`, `pre` or `post`, so the game skips it.";
            self.report.add(
                (Check::ValueShape, Effect::Wrong),
                at.on(frame.span),
                problem,
                "Add \"vector\": [x, y, z].",
            );
        }
        if let Some(pre) = pre {
            self.build5(pre, time - SIDE_OFFSET, channel, at, keys);
        }
        if let Some(vector) = vector {
            let terms = self.terms5(components(vector), Some(channel), at);
            let argument = self
                .terms5(frame.get("easingArgs").map(Node::items).unwrap_or_default(), None, at)
                .into_iter()
                .next();
            let curve = curve_name(frame).map_or(Curve::LINEAR, |name| self.curve(name, at));
            if !terms.is_empty() {
                let value = [0, 1, 2].map(|axis| terms[axis % terms.len()].clone());
                keys.push(Key { curve, argument, ..Key::new(time, value, frame.span) });
            }
        }
        if let Some(post) = post {
            self.build5(post, time + SIDE_OFFSET, channel, at, keys);
        }
    }

    /// The components of a channel's value or, without a channel, an easing's arguments.
    fn terms5(&mut self, nodes: &'a [Node<'a>], channel: Option<Channel>, at: At<'a>) -> Vec<Term> {
        let term = |node: &'a Node<'a>| {
            if node.is_null() {
                self.wrong_term5(
                    node,
                    if channel.is_some() { Check::ValueShape } else { Check::EasingArgs },
                    at,
                );
            }
            self.term(node, channel, at).unwrap_or(Term::Number(0.0))
        };
        nodes.iter().map(term).collect()
    }
}

fn components<'n, 'a>(vector: &'n Node<'a>) -> &'n [Node<'a>] {
    if vector.is_array() { vector.items() } else { std::slice::from_ref(vector) }
}

fn curve_name<'n, 'a>(frame: &'n Node<'a>) -> Option<&'n Node<'a>> {
    frame.get("lerp_mode").or_else(|| frame.get("easing"))
}
