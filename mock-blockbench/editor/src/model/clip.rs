//! A clip, and how its tracks find their groups.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use bbmcp_animation::keyframes::is_animated;
use bbmcp_protocol::{BoneTrack, Channel, Clip, EffectKind, Group, IkHandle, Interpolation, Uuid};

use super::{Element, Kept, Model};
use crate::ids;

#[derive(Clone, Default)]
pub struct StoredClip {
    /// Track names are those last put. `Model::clip` has the current ones.
    pub clip: Clip,
    /// One for each of `clip.bones`.
    pub tracks: Vec<TrackState>,
    /// By kind and the bits of the time.
    pub kept_by_effect: BTreeMap<(EffectKind, u64), KeptEffect>,
    /// One for each of `clip.ik_handles`.
    pub handles: Vec<TrackState>,
    /// The animators of armatures and the like.
    pub other_animators: Kept,
    pub kept: Kept,
}

#[derive(Clone, Default)]
pub struct KeptEffect {
    pub kept: Kept,
    /// The sound or particle file that previews an effect, by the effect's name.
    pub files: HashMap<String, String>,
}

#[derive(Clone, Default)]
pub struct TrackState {
    /// The group's UUID, or one that no group has.
    pub key: Uuid,
    pub kept: Kept,
    /// By channel and the bits of the time.
    pub kept_by_keyframe: HashMap<(Channel, u64), Kept>,
}

pub fn as_track(handle: &IkHandle) -> BoneTrack {
    BoneTrack { position: handle.position.clone(), ..BoneTrack::default() }
}

impl StoredClip {
    fn without_keyframes(&self) -> Self {
        let mut kept = self.kept.clone();
        kept.shift_remove("saved");
        let (kept_by_effect, other_animators) = (self.kept_by_effect.clone(), self.other_animators.clone());
        Self { kept, kept_by_effect, other_animators, handles: self.handles.clone(), ..Self::default() }
    }
}

impl TrackState {
    /// An unchanged track keeps everything. In another, a keyframe inherits from the one that stood at its time.
    fn succeeded(&self, former: &BoneTrack, track: &BoneTrack) -> Self {
        if former == track {
            return self.clone();
        }
        let mut state = Self { key: self.key.clone(), kept: self.kept.clone(), ..Self::default() };
        for channel in Channel::ALL {
            for keyframe in track.channel(channel) {
                let place = (channel, keyframe.time.to_bits());
                let Some(mut kept) = self.kept_by_keyframe.get(&place).cloned() else { continue };
                kept.retain(|key, _| key == "color" || key == "bezier_linked" && keyframe.handles.is_some());
                state.kept_by_keyframe.insert(place, kept);
            }
        }
        state
    }
}

impl Model {
    pub fn bone_name<'a>(&'a self, track: &'a BoneTrack, state: &TrackState) -> &'a str {
        self.outliner.get(&state.key).and_then(Element::group).map_or(&track.bone, |group| &group.name)
    }

    /// As the wire has it.
    pub fn clip(&self, stored: &StoredClip) -> Clip {
        let mut clip = self.keyed_clip(stored);
        if !clip.ik_handles.is_empty() {
            let times = Self::ik_times(&clip);
            self.add_solved_ik(&mut clip, &self.bound_clip(stored), &times);
        }
        clip
    }

    /// What poses the model at this one time.
    pub fn posing_clip(&self, stored: &StoredClip, time: f64) -> Clip {
        let mut clip = self.bound_clip(stored);
        if !clip.ik_handles.is_empty() {
            self.add_solved_ik(&mut clip, &self.bound_clip(stored), &[time]);
        }
        clip
    }

    /// Without what IK comes to.
    fn keyed_clip(&self, stored: &StoredClip) -> Clip {
        let mut clip = stored.clip.clone();
        for (track, state) in clip.bones.iter_mut().zip(&stored.tracks) {
            track.bone = self.bone_name(track, state).to_owned();
        }
        clip.bones.retain(is_animated);
        clip
    }

    /// The part of it that moves the model: a group does not follow a track that merely bears its name.
    fn bound_clip(&self, stored: &StoredClip) -> Clip {
        let mut clip = self.keyed_clip(stored);
        let mut tracks = stored.clip.bones.iter().zip(&stored.tracks).filter(|(track, _)| is_animated(track));
        clip.bones
            .retain(|_| tracks.next().is_some_and(|(_, state)| self.outliner.get(&state.key).is_some()));
        clip
    }

    pub fn clips(&self) -> impl Iterator<Item = Clip> {
        self.clips.iter().map(|stored| self.keyed_clip(stored))
    }

    /// The first group of each name, in lower case.
    fn bones(&self) -> HashMap<String, &Group> {
        let mut bones = HashMap::new();
        for group in self.outliner.groups() {
            bones.entry(group.name.to_lowercase()).or_insert(group);
        }
        bones
    }

    /// `clip` as it is stored, in place of `former`.
    pub(super) fn bind(&self, mut clip: Clip, former: Option<&StoredClip>) -> StoredClip {
        let mut bones = self.bones();
        clip.effects.sort_by(|a, b| a.kind.cmp(&b.kind).then(a.time.total_cmp(&b.time)));
        let mut stored = former.map_or_else(StoredClip::default, StoredClip::without_keyframes);
        let mut former_tracks: HashMap<_, _> = former
            .iter()
            .flat_map(|former| former.clip.bones.iter().zip(&former.tracks))
            .map(|(track, state)| (&state.key, (track, state)))
            .collect();
        let mut handles = former.map(|former| former.clip.ik_handles.clone()).unwrap_or_default();
        for (handle, state) in handles.iter_mut().zip(&mut stored.handles) {
            if let Some(given) = clip.ik_handles.iter().find(|given| given.uuid == handle.uuid) {
                *state = state.succeeded(&as_track(handle), &as_track(given));
                handle.clone_from(given);
            }
        }
        for track in &mut clip.bones {
            for channel in Channel::ALL {
                let keyframes = track.channel_mut(channel);
                keyframes.sort_by(|a, b| a.time.total_cmp(&b.time));
                for keyframe in keyframes.iter_mut().filter(|key| key.interpolation != Interpolation::Bezier)
                {
                    keyframe.handles = None;
                }
            }
            let group = bones.remove(&track.bone.to_lowercase());
            let key = group.map_or_else(ids::fresh, |group| group.uuid.clone());
            if std::mem::take(&mut track.ik) && !handles.is_empty() {
                track.rotation =
                    former_tracks.get(&key).map(|(own, _)| own.rotation.clone()).unwrap_or_default();
            }
            stored.tracks.push(match former_tracks.remove(&key) {
                Some((former, state)) => state.succeeded(former, track),
                None => TrackState { key, ..TrackState::default() },
            });
        }
        let times: BTreeSet<_> =
            clip.effects.iter().map(|effect| (effect.kind, effect.time.to_bits())).collect();
        stored.kept_by_effect.retain(|time, _| times.contains(time));
        StoredClip { clip: Clip { ik_handles: handles, ..clip }, ..stored }
    }

    /// The clip once its tracks have let go of a group that is about to be removed, if any followed it.
    pub(super) fn released(stored: &StoredClip, group: &Group) -> Option<StoredClip> {
        let index = stored.tracks.iter().position(|state| state.key == group.uuid)?;
        (stored.clip.bones[index].bone != group.name).then(|| {
            let mut stored = stored.clone();
            stored.clip.bones[index].bone.clone_from(&group.name);
            stored
        })
    }

    /// The clip once a track without a group has taken up `group`, if one bears its name.
    pub(super) fn adopted(&self, stored: &StoredClip, group: &Group) -> Option<StoredClip> {
        let mut tracks = stored.clip.bones.iter().zip(&stored.tracks);
        let name = group.name.to_lowercase();
        let index = tracks.position(|(track, state)| {
            self.outliner.get(&state.key).is_none() && track.bone.to_lowercase() == name
        })?;
        stored.tracks.iter().all(|state| state.key != group.uuid).then(|| {
            let mut stored = stored.clone();
            stored.tracks[index].key.clone_from(&group.uuid);
            stored
        })
    }
}
