//! Moving a channel's motion in time, Molang included.

use bbmcp_protocol::{BoneTrack, Channel, Clip, Interpolation, Keyframe, json};

use crate::{
    keyframes::{MOST_SAMPLES, leaving, samples},
    sample_channel,
    values::{as_number, decimal, round_time},
};

const CLOCKS: [&str; 2] = ["query.anim_time", "q.anim_time"];
/// Blockbench's longest clip.
const LATEST: f64 = 10_000.0;
/// Blending Molang joins two texts, so repeating it would make them grow without bound.
const LONGEST_BLENDED: usize = 2000;

/// A phase in seconds, from 0 up to the clip's length.
pub(crate) fn delay(clip: &Clip, phase: f64) -> Result<f64, String> {
    if clip.head.length <= 0.0 {
        return Err("phase needs a clip with a length. Give one, or use shift.".into());
    }
    Ok(round_time(phase.rem_euclid(1.0) * clip.head.length) % clip.head.length)
}

pub(crate) fn moved(time: f64, stretch: f64, shift: f64) -> Result<f64, String> {
    let moved = round_time(time * stretch + shift);
    if (0.0..=LATEST).contains(&moved) {
        return Ok(moved);
    }
    Err(format!("{time} s would move to {moved} s, outside 0 to {LATEST}. To wrap around, use phase."))
}

pub(crate) fn retime(keyframes: &mut [Keyframe], stretch: f64, shift: f64) -> Result<(), String> {
    let mut clock = CLOCKS[0].to_owned();
    if shift != 0.0 {
        clock = format!("({clock} {} {})", if shift > 0.0 { '-' } else { '+' }, shift.abs());
    }
    if stretch != 1.0 {
        clock = format!("({clock} / {stretch})");
    }
    let is_constant = matches!(keyframes, [Keyframe { time: 0.0, post: None, .. }]);
    for keyframe in keyframes.iter_mut() {
        if !is_constant {
            keyframe.time = moved(keyframe.time, stretch, shift)?;
        }
        replace_clock(keyframe, &clock);
        if let Some(handles) = &mut keyframe.handles {
            handles.left_time.iter_mut().chain(&mut handles.right_time).for_each(|time| *time *= stretch);
        }
    }
    match keyframes.windows(2).find(|pair| pair[0].time == pair[1].time) {
        Some(pair) => Err(format!("two keyframes would meet at {} s. Stretch less.", pair[0].time)),
        None => Ok(()),
    }
}

/// The same motion `times` as fast, and as often, within the clip's length.
pub(crate) fn repeat(clip: &Clip, mut keyframes: Vec<Keyframe>, times: u32) -> Result<Vec<Keyframe>, String> {
    let (length, stretch) = (clip.head.length, 1.0 / f64::from(times));
    if length <= 0.0 || keyframes.len() > 10_000 {
        return Err("repeat needs a clip with a length, and at most 10,000 keyframes in a channel.".into());
    }
    if keyframes.len() < 2 {
        return retime(&mut keyframes, stretch, 0.0).map(|()| keyframes);
    }
    keyframe_at(clip, &mut keyframes, 0.0)?;
    let end = keyframe_at(clip, &mut keyframes, length)?;
    let mut all: Vec<Keyframe> = Vec::new();
    for round in 0..times {
        let mut copy = keyframes[..=end].to_vec();
        retime(&mut copy, stretch, length * stretch * f64::from(round))?;
        if let Some(seam) = all.last_mut() {
            let start = copy.remove(0);
            seam.post = Some(leaving(&start).clone()).filter(|value| *value != seam.value);
        }
        all.extend(copy);
    }
    Ok(all)
}

/// The same motion `delay` seconds later, with what leaves the clip's end coming in at its start.
pub(crate) fn rotate(clip: &Clip, mut keyframes: Vec<Keyframe>, delay: f64) -> Result<Vec<Keyframe>, String> {
    if delay == 0.0 {
        return Ok(keyframes);
    }
    let (length, cut) = (clip.head.length, round_time(clip.head.length - delay));
    if keyframes.len() > 1 || keyframes.iter().any(|keyframe| keyframe.post.is_some()) {
        let mut at = |time| keyframe_at(clip, &mut keyframes, time);
        let (_, cut_index, end_index) = (at(0.0)?, at(cut)?, at(length)?);
        let (mut early, mut late) =
            (keyframes[..=cut_index].to_vec(), keyframes[cut_index..=end_index].to_vec());
        early.iter_mut().for_each(|keyframe| keyframe.time = round_time(keyframe.time + delay));
        late.iter_mut().for_each(|keyframe| keyframe.time = round_time(keyframe.time - cut));
        if let ([first, .., seam], [start, .., last]) = (&mut late[..], &mut early[..]) {
            *first = Keyframe {
                value: leaving(first).clone(),
                post: None,
                easing: None,
                easing_args: Vec::new(),
                ..first.clone()
            };
            (last.time, last.post) = (length, None);
            join(seam, start);
        }
        late.extend(early.into_iter().skip(1));
        keyframes = late;
    }
    let clock = format!("math.mod({} + {cut}, {length})", CLOCKS[0]);
    keyframes.iter_mut().for_each(|keyframe| replace_clock(keyframe, &clock));
    Ok(keyframes)
}

/// Makes the clip's `end` leave as its `start` does.
fn join(end: &mut Keyframe, start: &Keyframe) {
    end.post = Some(leaving(start).clone()).filter(|post| *post != end.value);
    if let (Some(arriving), Some(leaving)) = (&mut end.handles, &start.handles) {
        (arriving.right_time, arriving.right_value) = (leaving.right_time, leaving.right_value);
    } else if start.interpolation == Interpolation::Step || end.interpolation == Interpolation::Step {
        (end.interpolation, end.handles) = (start.interpolation, start.handles.clone());
    }
}

/// The index of the keyframe at `time`, which is added without changing the motion if there is none.
fn keyframe_at(clip: &Clip, keyframes: &mut Vec<Keyframe>, time: f64) -> Result<usize, String> {
    let next = keyframes.partition_point(|keyframe| round_time(keyframe.time) < round_time(time));
    let (before, after) = (keyframes[..next].last(), keyframes.get(next));
    let plain = |value: &[String; 3]| Keyframe { time, value: value.clone(), ..Keyframe::default() };
    let added = match (before, after) {
        (_, Some(after)) if round_time(after.time) == round_time(time) => return Ok(next),
        (Some(before), _) if before.interpolation == Interpolation::Step => {
            Keyframe { interpolation: Interpolation::Step, ..plain(leaving(before)) }
        }
        (Some(before), Some(after)) => match [before.interpolation, after.interpolation] {
            kinds if kinds.contains(&Interpolation::Catmullrom) => {
                require_numbers(before, after)?;
                let track = BoneTrack { position: keyframes.clone(), ..BoneTrack::default() };
                let value = sample_channel(clip, &track, Channel::Position, time).unwrap_or_default();
                Keyframe {
                    interpolation: after.interpolation,
                    handles: after.handles.clone(),
                    ..plain(&value.map(json::round).map(decimal))
                }
            }
            kinds
                if kinds.contains(&Interpolation::Bezier)
                    || after.easing.as_ref().is_some_and(|name| name != "linear") =>
            {
                straighten(clip, keyframes, next)?;
                return keyframe_at(clip, keyframes, time);
            }
            _ => {
                let mut texts = leaving(before).iter().chain(&after.value);
                if texts.any(|text| text.contains(';') || text.len() > LONGEST_BLENDED) {
                    require_numbers(before, after)?;
                }
                let progress = (time - before.time) / (after.time - before.time);
                plain(&[0, 1, 2].map(|axis| blend(&leaving(before)[axis], &after.value[axis], progress)))
            }
        },
        (Some(before), None) => plain(leaving(before)),
        (None, after) => after.map_or_else(Keyframe::default, |after| plain(&after.value)),
    };
    keyframes.insert(next, added);
    Ok(next)
}

/// Half of an easing is no easing, so the curve that ends at `index` becomes straight pieces.
fn straighten(clip: &Clip, keyframes: &mut Vec<Keyframe>, index: usize) -> Result<(), String> {
    require_numbers(&keyframes[index - 1], &keyframes[index])?;
    let pieces =
        samples(&keyframes[index - 1..=index], clip.snapping.max(24), MOST_SAMPLES / keyframes.len());
    (keyframes[index].easing, keyframes[index].easing_args) = (None, Vec::new());
    for keyframe in &mut keyframes[index - 1..=index] {
        if keyframe.handles.take().is_some() {
            keyframe.interpolation = Interpolation::Linear;
        }
    }
    keyframes.splice(index..index, pieces);
    Ok(())
}

fn require_numbers(before: &Keyframe, after: &Keyframe) -> Result<(), String> {
    if leaving(before).iter().chain(&after.value).all(|text| as_number(text).is_some()) {
        return Ok(());
    }
    Err(format!(
        "the phase would cut the curve between Molang keyframes at {} s and {} s. Choose one that falls on a keyframe.",
        before.time, after.time
    ))
}

fn blend(start: &str, end: &str, progress: f64) -> String {
    match (as_number(start), as_number(end)) {
        (Some(start), Some(end)) => decimal(json::round(start + (end - start) * progress)),
        _ if start == end => start.into(),
        _ => format!("math.lerp({start}, {end}, {})", json::round(progress)),
    }
}

/// Puts `clock` wherever the keyframe's Molang reads the clip's time.
fn replace_clock(keyframe: &mut Keyframe, clock: &str) {
    let in_name = |character: char| character.is_ascii_alphanumeric() || character == '_' || character == '.';
    for text in keyframe.value.iter_mut().chain(keyframe.post.iter_mut().flatten()) {
        if as_number(text).is_some() {
            continue;
        }
        let pieces = text.split_inclusive(|character| !in_name(character)).flat_map(|piece| {
            let (name, rest) = piece.split_at(piece.trim_end_matches(|character| !in_name(character)).len());
            [if CLOCKS.iter().any(|known| known.eq_ignore_ascii_case(name)) { clock } else { name }, rest]
        });
        *text = pieces.collect();
    }
}
