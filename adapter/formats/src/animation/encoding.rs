//! The choices in writing a clip that the clip itself does not settle.

use std::collections::HashSet;

use bbmcp_protocol::{BoneTrack, Channel, Clip, Interpolation, Keyframe};

use super::{leaving, values};
use crate::layout;

/// A longer curve is sampled more coarsely.
const MOST_SAMPLES: f64 = 240.0;

/// Clip, bone in lower case, channel, and the bits of the two times.
type Segment = (String, String, Channel, [u64; 2]);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Encoding {
    /// Write a smooth keyframe as `vector` and `lerp_mode`. GeckoLib 5 plays only that as smooth, and
    /// GeckoLib 4 only Blockbench's `post` and `lerp_mode`.
    pub smooth_as_vector: bool,
    /// Bézier segments that came from a file, which holds whatever samples its author wanted.
    unsampled: HashSet<Segment>,
}

impl Encoding {
    pub fn absorb(&mut self, other: Self) {
        self.smooth_as_vector |= other.smooth_as_vector;
        self.unsampled.extend(other.unsampled);
    }

    pub(super) fn leave_unsampled(&mut self, clip: &Clip) {
        for track in &clip.bones {
            for channel in Channel::ALL {
                let curves = track.channel(channel).windows(2).filter(|pair| is_curve(pair));
                self.unsampled.extend(curves.map(|pair| segment(clip, track, channel, pair)));
            }
        }
    }

    /// The game plays Bézier keyframes as linear, so a curve gets a keyframe at each step of the timeline.
    pub(super) fn with_samples(&self, clip: &Clip, track: &BoneTrack, channel: Channel) -> Vec<Keyframe> {
        let keyframes = track.channel(channel);
        let mut sampled = keyframes[..1].to_vec();
        for pair in keyframes.windows(2) {
            if is_curve(pair) && !self.unsampled.contains(&segment(clip, track, channel, pair)) {
                sampled.extend(samples(pair, clip.snapping));
            }
            sampled.push(pair[1].clone());
        }
        sampled
    }
}

fn segment(clip: &Clip, track: &BoneTrack, channel: Channel, pair: &[Keyframe]) -> Segment {
    (clip.head.name.clone(), track.bone.to_lowercase(), channel, [0, 1].map(|end| pair[end].time.to_bits()))
}

fn is_curve(pair: &[Keyframe]) -> bool {
    use Interpolation::{Bezier, Linear, Step};
    matches!(
        (pair[0].interpolation, pair[1].interpolation),
        (Bezier, Bezier | Linear | Step) | (Linear, Bezier)
    )
}

/// Linear keyframes along the curve between two.
pub(super) fn samples(pair: &[Keyframe], snapping: u32) -> Vec<Keyframe> {
    // Molang has no one value to sample.
    if !leaving(&pair[0]).iter().chain(&pair[1].value).all(|text| values::as_number(text).is_some()) {
        return Vec::new();
    }
    let (start, span) = (pair[0].time, pair[1].time - pair[0].time);
    let steps = (span * f64::from(snapping)).round().min(MOST_SAMPLES);
    let track = BoneTrack { position: pair.to_vec(), ..BoneTrack::default() };
    let sample = |step: u32| {
        let time = values::round_time(start + span * f64::from(step) / steps);
        let value = bbmcp_scene::sample_channel(&Clip::default(), &track, Channel::Position, time)?;
        Some(Keyframe { time, value: value.map(layout::round).map(values::decimal), ..Keyframe::default() })
    };
    (1..steps as u32).filter_map(sample).collect()
}
