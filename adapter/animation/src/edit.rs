//! Copying, mirroring and retiming the channels of a clip.

use bbmcp_protocol::{BoneTrack, Channel, Clip, Error, Keyframe, limits::MAX_KEYFRAME_WORK};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Skeleton, ik,
    keyframes::{channel_named, is_animated},
    timing,
    upsert::{Tracks, track_for},
    values,
};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct ClipEdit {
    /// Default: all.
    #[schemars(length(min = 1))]
    bones: Option<Vec<String>>,
    #[schemars(length(min = 1))]
    channels: Option<Vec<String>>,
    /// First copies this bone's channels to `bones`.
    from: Option<String>,
    /// Mirrors left and right. Without `from`, twin bones also swap.
    #[serde(default)]
    mirror: bool,
    /// Delays by this fraction of the length, wrapping around.
    phase: Option<f64>,
    /// Multiplies times; for the whole clip, also its length.
    #[schemars(range(min = 0.001, max = 1000))]
    stretch: Option<f64>,
    /// Adds seconds.
    shift: Option<f64>,
    /// Plays the channels this many times within the same length.
    #[schemars(range(min = 2, max = 16))]
    repeat: Option<u32>,
}

impl ClipEdit {
    pub(crate) fn bone_names(&self) -> impl Iterator<Item = &String> {
        self.bones.iter().flatten().chain(&self.from)
    }

    pub(crate) fn check(&self, path: &str) -> Result<(), Error> {
        for name in self.channels.iter().flatten() {
            channel_named(name, &format!("{path}.channels"))?;
        }
        if self.from.is_some() && self.bones.is_none() {
            return Err(Error::invalid(
                &format!("{path}.bones"),
                "is required with from: name the bones to copy to.",
            ));
        }
        if self.from.is_none()
            && !self.mirror
            && self.repeat.is_none()
            && [self.phase, self.stretch, self.shift] == [None; 3]
        {
            return Err(Error::invalid(path, "needs from, mirror, phase, stretch, shift or repeat."));
        }
        Ok(())
    }

    /// `clip` is without its `tracks`.
    pub(crate) fn apply(
        &self,
        clip: &mut Clip,
        tracks: &mut Tracks,
        skeleton: &Skeleton,
        work: &mut Work,
    ) -> Result<(), String> {
        let wanted = |channel: &Channel| {
            self.channels.as_ref().is_none_or(|names| names.iter().any(|name| name == channel.name()))
        };
        let channels: Vec<_> = Channel::ALL.into_iter().filter(wanted).collect();
        let all =
            || tracks.values().filter(|track| is_animated(track)).map(|track| track.bone.clone()).collect();
        let mut results = Vec::new();
        let mut vacated = Vec::new();
        for bone in self.bones.clone().unwrap_or_else(all) {
            let source = self.from.as_ref().unwrap_or(&bone);
            let has_keyframes =
                |track: &&BoneTrack| channels.iter().any(|channel| !track.channel(*channel).is_empty());
            let Some(track) = tracks.get(&source.to_lowercase()).filter(has_keyframes) else {
                if self.bones.is_some() {
                    return Err(format!("{source:?} has no such keyframes in this clip."));
                }
                continue;
            };
            let twin =
                (self.mirror && self.from.is_none()).then(|| (skeleton.opposite)(&track.bone)).flatten();
            let target = twin.filter(|twin| !skeleton.named(twin).is_empty()).unwrap_or_else(|| bone.clone());
            for &channel in &channels {
                let (given, times) = (track.channel(channel), self.repeat.unwrap_or(1) as usize);
                work.add(weight(given) * times)?;
                let edited = self.edited(clip, channel, given.clone());
                // Cutting a curve adds keyframes along it.
                work.add(
                    edited.as_ref().map_or(0, |edited| edited.len().saturating_sub(given.len() * times)),
                )?;
                results.push((
                    target.clone(),
                    channel,
                    edited.map_err(|cause| format!("In {source}'s {}, {cause}", channel.name()))?,
                ));
                vacated.push((bone.clone(), channel, Vec::new()));
            }
        }
        let is_whole = self.bones.is_none() && self.channels.is_none();
        for (bone, channel, keyframes) in vacated.into_iter().chain(results) {
            let track = track_for(tracks, &bone, skeleton);
            // The handles follow a change of the whole clip's timing, and nothing else.
            if track.ik && channel == Channel::Rotation && (self.mirror || !is_whole) {
                return Err(ik::refusal(&track.bone));
            }
            *track.channel_mut(channel) = keyframes;
        }
        if is_whole {
            for mut handle in std::mem::take(&mut clip.ik_handles) {
                work.add(weight(&handle.position) * self.repeat.unwrap_or(1) as usize)?;
                handle.position = self.edited(clip, Channel::Position, handle.position)?;
                clip.ik_handles.push(handle);
            }
            work.add(clip.effects.len())?;
            self.retime_clip(clip)?;
        }
        Ok(())
    }

    fn edited(
        &self,
        clip: &Clip,
        channel: Channel,
        mut keyframes: Vec<Keyframe>,
    ) -> Result<Vec<Keyframe>, String> {
        if self.mirror {
            keyframes.iter_mut().for_each(|keyframe| mirror(channel, keyframe));
        }
        if let Some(times) = self.repeat {
            keyframes = timing::repeat(clip, keyframes, times)?;
        }
        if let Some(phase) = self.phase {
            keyframes = timing::rotate(clip, keyframes, timing::delay(clip, phase)?)?;
        }
        if self.stretch.is_some() || self.shift.is_some() {
            timing::retime(&mut keyframes, self.stretch.unwrap_or(1.0), self.shift.unwrap_or(0.0))?;
        }
        Ok(keyframes)
    }

    fn retime_clip(&self, clip: &mut Clip) -> Result<(), String> {
        let delay = self.phase.map_or(Ok(0.0), |phase| timing::delay(clip, phase))?;
        let moved = |time: f64| timing::moved(time, self.stretch.unwrap_or(1.0), self.shift.unwrap_or(0.0));
        let length = clip.head.length;
        for effect in &mut clip.effects {
            effect.time = moved(if delay > 0.0 { (effect.time + delay) % length } else { effect.time })?;
        }
        clip.effects.sort_by(|a, b| a.kind.cmp(&b.kind).then(a.time.total_cmp(&b.time)));
        if length > 0.0 {
            clip.head.length = moved(length)?;
        }
        Ok(())
    }
}

/// How many keyframes the edits of a call have made.
#[derive(Default)]
pub(crate) struct Work(usize);

impl Work {
    fn add(&mut self, keyframes: usize) -> Result<(), String> {
        self.0 += keyframes;
        if self.0 > MAX_KEYFRAME_WORK {
            return Err(format!(
                "the edits go through more than {MAX_KEYFRAME_WORK} keyframes. Make fewer in one call."
            ));
        }
        Ok(())
    }
}

/// As many plain keyframes as would take the same memory.
fn weight(keyframes: &[Keyframe]) -> usize {
    let bytes = |keyframe: &Keyframe| {
        let texts = keyframe.value.iter().chain(keyframe.post.iter().flatten()).chain(&keyframe.easing);
        texts.map(String::len).sum::<usize>() + size_of_val(&keyframe.easing_args[..])
    };
    keyframes.len() + keyframes.iter().map(bytes).sum::<usize>() / size_of::<Keyframe>()
}

/// Across the plane between the model's left and right.
fn mirror(channel: Channel, keyframe: &mut Keyframe) {
    let axes: &[usize] = match channel {
        Channel::Rotation => &[1, 2],
        Channel::Position => &[0],
        Channel::Scale => &[],
    };
    for &axis in axes {
        for value in std::iter::once(&mut keyframe.value).chain(&mut keyframe.post) {
            value[axis] = values::negate(&value[axis]);
        }
        if let Some(handles) = &mut keyframe.handles {
            handles.left_value[axis] = 0.0 - handles.left_value[axis];
            handles.right_value[axis] = 0.0 - handles.right_value[axis];
        }
    }
}
