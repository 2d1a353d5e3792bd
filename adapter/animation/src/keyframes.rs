//! What editing a clip and reading or writing its file both do with keyframes.

use bbmcp_protocol::{BezierHandles, BoneTrack, Channel, Clip, Error, Keyframe, json};

use crate::{sample_channel, values};

/// Beyond this many in a channel, its curves are sampled more coarsely.
pub const MOST_SAMPLES: usize = 2400;

/// `path` is the argument that holds `name`.
pub fn channel_named(name: &str, path: &str) -> Result<Channel, Error> {
    let channel = Channel::ALL.into_iter().find(|channel| channel.name() == name);
    channel.ok_or_else(|| {
        Error::invalid(path, format!("{name:?} is no channel. Use rotation, position or scale."))
    })
}

pub fn is_animated(track: &BoneTrack) -> bool {
    track.rotation_global || Channel::ALL.iter().any(|channel| !track.channel(*channel).is_empty())
}

pub fn leaving(keyframe: &Keyframe) -> &[String; 3] {
    keyframe.post.as_ref().unwrap_or(&keyframe.value)
}

pub fn default_handles() -> BezierHandles {
    BezierHandles { left_time: [-0.1; 3], right_time: [0.1; 3], ..BezierHandles::default() }
}

/// Keyframes at one time are a jump: one keyframe that arrives as the first and leaves as the last.
pub fn merge_simultaneous(keyframes: &mut Vec<Keyframe>) {
    keyframes.dedup_by(|later, earlier| {
        let simultaneous = later.time == earlier.time;
        if simultaneous {
            earlier.post = Some(leaving(later).clone());
        }
        simultaneous
    });
}

/// Of all keyframes.
pub fn times(clip: &Clip) -> impl Iterator<Item = f64> + Clone {
    let keyframes =
        clip.bones.iter().flat_map(|track| Channel::ALL.map(|channel| track.channel(channel))).flatten();
    keyframes.map(|keyframe| keyframe.time).chain(clip.effects.iter().map(|effect| effect.time))
}

pub fn fit_snapping(clip: &mut Clip) {
    clip.snapping = values::snapping_for(times(clip), clip.snapping);
}

/// Linear keyframes along the curve between a pair, in at most `most` steps.
pub fn samples(pair: &[Keyframe], snapping: u32, most: usize) -> Vec<Keyframe> {
    // Molang has no one value to sample.
    if !leaving(&pair[0]).iter().chain(&pair[1].value).all(|text| values::as_number(text).is_some()) {
        return Vec::new();
    }
    let (start, span) = (pair[0].time, pair[1].time - pair[0].time);
    let steps = (span * f64::from(snapping)).round().min(most as f64);
    let track = BoneTrack { position: pair.to_vec(), ..BoneTrack::default() };
    let sample = |step: u32| {
        let time = values::round_time(start + span * f64::from(step) / steps);
        let value = sample_channel(&Clip::default(), &track, Channel::Position, time)?;
        Some(Keyframe { time, value: value.map(json::round).map(values::decimal), ..Keyframe::default() })
    };
    (1..steps as u32).filter_map(sample).collect()
}
