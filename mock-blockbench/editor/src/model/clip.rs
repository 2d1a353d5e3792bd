//! A clip, and how its tracks find their groups.

use std::collections::HashMap;

use bbmcp_protocol::{BoneTrack, Channel, Clip, Group, Interpolation, Uuid};

use super::{Element, Kept, Model};
use crate::ids;

#[derive(Clone, Default)]
pub struct StoredClip {
    /// Track names are those last put. `Model::clip` has the current ones.
    pub clip: Clip,
    /// One for each of `clip.bones`.
    pub tracks: Vec<TrackState>,
    /// For the first of `clip.effects`, if they came from a file.
    pub kept_by_effect: Vec<Kept>,
    /// The animators of null objects and the like.
    pub other_animators: Kept,
    pub kept: Kept,
}

#[derive(Clone)]
pub struct TrackState {
    /// The group's UUID, or one that no group has.
    pub key: Uuid,
    pub kept: Kept,
    /// Channel after channel, if the keyframes came from a file.
    pub kept_by_keyframe: Vec<Kept>,
}

fn has_keyframes(track: &BoneTrack) -> bool {
    Channel::ALL.iter().any(|channel| !track.channel(*channel).is_empty())
}

impl Model {
    pub fn bone_name<'a>(&'a self, track: &'a BoneTrack, state: &TrackState) -> &'a str {
        self.outliner.get(&state.key).and_then(Element::group).map_or(&track.bone, |group| &group.name)
    }

    /// As the wire has it.
    pub fn clip(&self, stored: &StoredClip) -> Clip {
        let mut clip = stored.clip.clone();
        for (track, state) in clip.bones.iter_mut().zip(&stored.tracks) {
            track.bone = self.bone_name(track, state).to_owned();
        }
        clip.bones.retain(has_keyframes);
        clip
    }

    pub fn clips(&self) -> impl Iterator<Item = Clip> {
        self.clips.iter().map(|stored| self.clip(stored))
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
        let mut tracks = Vec::new();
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
            tracks.push(TrackState { key, kept: Kept::new(), kept_by_keyframe: Vec::new() });
        }
        let (mut kept, other_animators) =
            former.map(|former| (former.kept.clone(), former.other_animators.clone())).unwrap_or_default();
        kept.shift_remove("saved");
        StoredClip { clip, tracks, kept_by_effect: Vec::new(), other_animators, kept }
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
