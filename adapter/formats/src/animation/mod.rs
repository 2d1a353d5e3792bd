//! GeckoLib animations. A [`Clip`] has Blockbench's signs; files and tools have the game's.

mod edit;
mod encoding;
mod read;
mod scripts;
mod spec;
mod timing;
mod upsert;
mod values;
mod write;

use bbmcp_protocol::{BezierHandles, BoneTrack, Channel, Clip, EffectKind, Error, Keyframe};
pub use edit::ClipEdit;
pub use encoding::Encoding;
pub(crate) use read::KEYFRAME_KEYS;
pub use read::{Animations, read};
pub use spec::{EffectSpec, KeyframeSpec, standard_easings};
pub use upsert::{ClipSpec, Looping, Merge, Skeleton, Upsert};
pub use values::flip_numbers;
pub(crate) use values::round_time;
pub use write::{joined, write};

const EFFECT_MAPS: [(EffectKind, &str); 3] = [
    (EffectKind::Sound, "sound_effects"),
    (EffectKind::Particle, "particle_effects"),
    (EffectKind::Timeline, "timeline"),
];

/// `path` is the argument that holds `name`.
pub fn channel_named(name: &str, path: &str) -> Result<Channel, Error> {
    let channel = Channel::ALL.into_iter().find(|channel| channel.name() == name);
    channel.ok_or_else(|| {
        Error::invalid(path, format!("{name:?} is no channel. Use rotation, position or scale."))
    })
}

fn is_animated(track: &BoneTrack) -> bool {
    track.rotation_global || Channel::ALL.iter().any(|channel| !track.channel(*channel).is_empty())
}

fn leaving(keyframe: &Keyframe) -> &[String; 3] {
    keyframe.post.as_ref().unwrap_or(&keyframe.value)
}

fn default_handles() -> BezierHandles {
    BezierHandles { left_time: [-0.1; 3], right_time: [0.1; 3], ..BezierHandles::default() }
}

/// Keyframes at one time are a jump: one keyframe that arrives as the first and leaves as the last.
fn merge_simultaneous(keyframes: &mut Vec<Keyframe>) {
    keyframes.dedup_by(|later, earlier| {
        let simultaneous = later.time == earlier.time;
        if simultaneous {
            earlier.post = Some(leaving(later).clone());
        }
        simultaneous
    });
}

/// Of all keyframes.
fn times(clip: &Clip) -> impl Iterator<Item = f64> + Clone {
    let keyframes =
        clip.bones.iter().flat_map(|track| Channel::ALL.map(|channel| track.channel(channel))).flatten();
    keyframes.map(|keyframe| keyframe.time).chain(clip.effects.iter().map(|effect| effect.time))
}

fn fit_snapping(clip: &mut Clip) {
    clip.snapping = values::snapping_for(times(clip), clip.snapping);
}
