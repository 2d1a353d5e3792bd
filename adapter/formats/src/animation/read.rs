//! Reading `.animation.json`.

use bbmcp_animation::{
    keyframes::{default_handles, fit_snapping, is_animated, merge_simultaneous},
    scripts, values,
};
use bbmcp_protocol::{
    BezierHandles, BoneTrack, Channel, Clip, ClipHead, EffectKeyframe, EffectKind, EffectPoint,
    Interpolation, Keyframe, LoopMode,
    limits::{MAX_CLIPS, MAX_KEYFRAMES, MAX_MAGNITUDE},
};
use serde_json::Value;

use super::{EFFECT_MAPS, Encoding};
use crate::{
    Mint, Notes, bounds,
    fields::{self, Fault, Object, Parsed, flag, number, optional, or_default, required, vector},
};

const CLIP_KEYS: [&str; 11] = [
    "loop",
    "animation_length",
    "override_previous_animation",
    "anim_time_update",
    "blend_weight",
    "start_delay",
    "loop_delay",
    "bones",
    "sound_effects",
    "particle_effects",
    "timeline",
];
pub(crate) const KEYFRAME_KEYS: [&str; 10] = [
    "vector",
    "pre",
    "post",
    "lerp_mode",
    "easing",
    "easingArgs",
    "left",
    "left_time",
    "right",
    "right_time",
];

/// The clips of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animations {
    pub clips: Vec<Clip>,
    /// Clips that could not be read, by name. The game drops such a clip too.
    pub faults: Vec<(String, Fault)>,
    /// What writing these clips back unchanged needs to know.
    pub encoding: Encoding,
    pub notes: Notes,
}

pub fn read(file: &Value, mint: Mint) -> Result<Animations, Fault> {
    let root = fields::object(file)?;
    let mut read = Animations::default();
    read.notes.drop_unknown(root, &["format_version", "animations", "geckolib_format_version"], "");
    let clips = required(root, "animations", fields::object)?;
    check_counts(clips).map_err(|fault| fault.within("animations"))?;
    for (name, clip) in clips {
        match bounds::name(name).and(fields::object(clip)).and_then(|clip| read.clip(clip)) {
            Ok(mut clip) => {
                clip.head = ClipHead { uuid: mint(), name: name.clone(), ..clip.head };
                read.encoding.remember(&clip);
                read.clips.push(clip);
            }
            Err(fault) => read.faults.push((name.clone(), fault.within(name).within("animations"))),
        }
    }
    Ok(read)
}

/// Before any keyframe is read, as one takes six bytes of a file and far more of memory.
fn check_counts(clips: &Object) -> Parsed<()> {
    fn members(value: &Value) -> impl Iterator<Item = &Value> {
        value.as_object().into_iter().flat_map(Object::values)
    }
    bounds::at_most(MAX_CLIPS, clips.len(), "animations")?;
    let channels = clips.values().flat_map(|clip| members(&clip["bones"])).flat_map(members);
    let effects = clips.values().flat_map(|clip| EFFECT_MAPS.map(|(_, key)| &clip[key]));
    let keyframes = channels
        .map(|channel| members(channel).count().max(1))
        .chain(effects.map(|map| members(map).count()));
    bounds::at_most(MAX_KEYFRAMES, keyframes.sum(), "keyframes")
}

impl Animations {
    fn clip(&mut self, clip: &Object) -> Parsed<Clip> {
        self.notes.drop_unknown(clip, &CLIP_KEYS, "animations.*.");
        let loop_mode = match clip.get("loop").unwrap_or(&Value::Null) {
            Value::Null | Value::Bool(false) => LoopMode::Once,
            mode if mode == "false" || mode == "play_once" => LoopMode::Once,
            mode if mode == true || mode == "true" || mode == "loop" => LoopMode::Loop,
            mode if mode == "hold_on_last_frame" => LoopMode::Hold,
            mode => {
                self.notes.dropped.insert(format!("animations.*.loop ({mode})"));
                LoopMode::Once
            }
        };
        let mut bones =
            or_default(clip, "bones", |bones| fields::entries(bones, |name, bone| self.track(name, bone)))?;
        bones.retain(is_animated);
        let mut read = Clip {
            ik_handles: Vec::new(),
            head: ClipHead {
                length: or_default(clip, "animation_length", number)?.max(0.0),
                loop_mode,
                ..ClipHead::default()
            },
            override_previous: or_default(clip, "override_previous_animation", flag)?,
            anim_time_update: or_default(clip, "anim_time_update", molang)?,
            blend_weight: or_default(clip, "blend_weight", molang)?,
            start_delay: or_default(clip, "start_delay", molang)?,
            loop_delay: or_default(clip, "loop_delay", molang)?,
            bones,
            snapping: 24,
            effects: Vec::new(),
        };
        for (kind, key) in EFFECT_MAPS {
            let effect = |time, entry| {
                Ok(EffectKeyframe { kind, time: seconds(time)?, points: self.points(kind, entry)? })
            };
            let mut effects = or_default(clip, key, |map| fields::entries(map, effect))?;
            effects.sort_by(|a, b| a.time.total_cmp(&b.time));
            read.effects.extend(effects);
        }
        fit_snapping(&mut read);
        Ok(read)
    }

    fn track(&mut self, name: &str, bone: &Value) -> Parsed<BoneTrack> {
        let bone = fields::object(bone)?;
        self.notes.drop_unknown(
            bone,
            &["rotation", "position", "scale", "relative_to"],
            "animations.*.bones.*.",
        );
        let mut track = BoneTrack {
            bone: bounds::name(name)?.into(),
            rotation_global: bone.get("relative_to").is_some_and(|frame| frame["rotation"] == "entity"),
            ..BoneTrack::default()
        };
        for channel in Channel::ALL {
            *track.channel_mut(channel) =
                or_default(bone, channel.name(), |value| self.channel(channel, value))?;
        }
        Ok(track)
    }

    fn channel(&mut self, channel: Channel, value: &Value) -> Parsed<Vec<Keyframe>> {
        let timed = value
            .as_object()
            .filter(|map| !["vector", "pre", "post"].iter().any(|key| map.contains_key(*key)));
        let Some(timed) = timed else { return Ok(vec![self.keyframe(channel, 0.0, value)?]) };
        let mut keyframes = Vec::with_capacity(timed.len());
        for (key, value) in timed {
            if ["easing", "easingArgs", "lerp_mode"].contains(&key.as_str()) {
                self.notes.dropped.insert(format!("animations.*.bones.*.*.{key} (beside timestamps)"));
                continue;
            }
            let keyframe = seconds(key).and_then(|time| self.keyframe(channel, time, value));
            keyframes.push(keyframe.map_err(|fault| fault.within(key))?);
        }
        keyframes.sort_by(|a, b| a.time.total_cmp(&b.time));
        merge_simultaneous(&mut keyframes);
        Ok(keyframes)
    }

    fn keyframe(&mut self, channel: Channel, time: f64, value: &Value) -> Parsed<Keyframe> {
        let read = |value| components(channel, value);
        let Value::Object(keyframe) = value else {
            return Ok(Keyframe { time, value: read(value)?, ..Keyframe::default() });
        };
        self.notes.drop_unknown(keyframe, &KEYFRAME_KEYS, "animations.*.bones.*.*.*.");
        // Blockbench nests a smooth keyframe's values, and its easing, inside `post`.
        let inner = keyframe.get("post").and_then(Value::as_object);
        let points = inner.filter(|inner| inner.contains_key("post")).unwrap_or(keyframe);
        let side = |key| {
            optional(points, key, |side| match side {
                Value::Object(side) => required(side, "vector", read),
                _ => read(side),
            })
        };
        let (value, post) = match (optional(keyframe, "vector", read)?, side("pre")?, side("post")?) {
            (Some(value), ..) | (None, None, Some(value)) => (value, None),
            (None, Some(pre), post) => (pre, post),
            (None, None, None) => return Err(Fault::new("A keyframe needs \"vector\" or \"post\".")),
        };
        let eased = inner.filter(|_| !keyframe.contains_key("easing")).unwrap_or(keyframe);
        let easing = optional(eased, "easing", fields::text)?.filter(|name| !name.is_empty());
        let easing_args =
            or_default(eased, "easingArgs", |args| fields::items(args, number)).unwrap_or_else(|_| {
                self.notes.dropped.insert("animations.*.bones.*.*.*.easingArgs (not numbers)".into());
                Vec::new()
            });
        let mut read = Keyframe {
            time,
            value,
            post,
            easing: easing.map(Into::into),
            easing_args,
            ..Keyframe::default()
        };
        match optional(keyframe, "lerp_mode", fields::text)? {
            _ if easing == Some("bezier") => {
                read.interpolation = Interpolation::Bezier;
                read.handles = Some(Box::new(handles(keyframe)?));
                read.easing = None;
            }
            Some("catmullrom") => {
                read.interpolation = Interpolation::Catmullrom;
                self.encoding.smooth_as_vector |= keyframe.contains_key("vector");
            }
            None | Some("linear") => {}
            Some(mode) => {
                self.notes.dropped.insert(format!("animations.*.bones.*.*.*.lerp_mode ({mode})"));
            }
        }
        Ok(read)
    }

    fn points(&mut self, kind: EffectKind, entry: &Value) -> Parsed<Vec<EffectPoint>> {
        if kind == EffectKind::Timeline {
            let script = scripts::stored(kind, &one_or_many(entry, fields::text)?.join("\n"));
            return Ok(vec![EffectPoint { script, ..EffectPoint::default() }]);
        }
        one_or_many(entry, |point| {
            let point = fields::object(point)?;
            let mut read = EffectPoint {
                effect: or_default(point, "effect", fields::text)?.into(),
                locator: or_default(point, "locator", fields::text)?.into(),
                ..EffectPoint::default()
            };
            if kind == EffectKind::Sound {
                self.notes.drop_unknown(point, &["effect", "locator"], "animations.*.sound_effects.*.");
                return Ok(read);
            }
            let known = ["effect", "locator", "pre_effect_script", "bind_to_actor"];
            self.notes.drop_unknown(point, &known, "animations.*.particle_effects.*.");
            read.script = scripts::stored(kind, or_default(point, "pre_effect_script", fields::text)?);
            read.unbound = optional(point, "bind_to_actor", flag)? == Some(false);
            Ok(read)
        })
    }
}

fn one_or_many<'a, T>(value: &'a Value, mut read: impl FnMut(&'a Value) -> Parsed<T>) -> Parsed<Vec<T>> {
    if value.is_array() { fields::items(value, read) } else { Ok(vec![read(value)?]) }
}

fn seconds(key: &str) -> Parsed<f64> {
    let time = key.trim().parse().ok().filter(|time| (0.0..=MAX_MAGNITUDE).contains(time));
    time.map(|time| time + 0.0).ok_or_else(|| Fault::new("This key should be a time in seconds, 0 or more."))
}

fn molang(value: &Value) -> Parsed<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        _ => {
            value.as_f64().map(values::decimal).ok_or_else(|| fields::expected("a number or a Molang string"))
        }
    }
}

/// With Blockbench's signs.
fn components(channel: Channel, value: &Value) -> Parsed<[String; 3]> {
    let numbers = value.as_array().and_then(|items| <&[Value; 3]>::try_from(&items[..]).ok());
    if let Some([Some(x), Some(y), Some(z)]) = numbers.map(|items| items.each_ref().map(Value::as_f64)) {
        return Ok(values::flip_numbers(channel, [x, y, z]).map(values::decimal));
    }
    match &one_or_many(value, molang)?[..] {
        [all] => Ok(values::flip(channel, [all, all, all])),
        [x, y, z] => Ok(values::flip(channel, [x, y, z])),
        _ => Err(fields::expected("three components")),
    }
}

/// A file holds these with Blockbench's signs.
fn handles(keyframe: &Object) -> Parsed<BezierHandles> {
    let default = default_handles();
    Ok(BezierHandles {
        left_time: optional(keyframe, "left_time", vector)?.unwrap_or(default.left_time),
        left_value: or_default(keyframe, "left", vector)?,
        right_time: optional(keyframe, "right_time", vector)?.unwrap_or(default.right_time),
        right_value: or_default(keyframe, "right", vector)?,
    })
}
