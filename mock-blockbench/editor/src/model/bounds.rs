//! A project holds no more than a `.bbmodel` may, so that whatever is saved can be opened.

use bbmcp_protocol::limits::{MAX_CLIPS, MAX_ELEMENTS, MAX_KEYFRAMES, MAX_LOADED_PIXELS, MAX_TEXTURES};
use bbmcp_protocol::{BoneTrack, Error};

use super::Model;
use crate::refuse;

const BOUNDS: [(&str, usize); 5] = [
    ("elements", MAX_ELEMENTS as usize),
    ("textures", MAX_TEXTURES),
    ("pixels", MAX_LOADED_PIXELS as usize),
    ("animations", MAX_CLIPS),
    ("keyframes", MAX_KEYFRAMES),
];

impl Model {
    /// In the order of the bounds.
    pub(super) fn amounts(&self) -> [usize; 5] {
        let pixels = self
            .textures
            .iter()
            .map(|stored| stored.texture.size.map(|side| side as usize).iter().product::<usize>());
        let in_track = |track: &BoneTrack| track.rotation.len() + track.position.len() + track.scale.len();
        let keyframes = self.clips.iter().map(|stored| &stored.clip).map(|clip| {
            let handles = clip.ik_handles.iter().map(|handle| handle.position.len());
            clip.bones.iter().map(in_track).chain(handles).sum::<usize>() + clip.effects.len()
        });
        [self.outliner.len(), self.textures.len(), pixels.sum(), self.clips.len(), keyframes.sum()]
    }

    /// An amount that is no greater than `before` passes, so that a person's larger project can still be edited.
    pub fn check_bounds(&self, before: [usize; 5]) -> Result<(), Error> {
        let mut amounts = BOUNDS.into_iter().zip(self.amounts()).zip(before);
        let excess = amounts.find(|(((_, limit), amount), before)| amount > limit.max(before));
        excess.map_or(Ok(()), |(((what, limit), _), _)| Err(refuse::too_many(what, limit)))
    }
}
