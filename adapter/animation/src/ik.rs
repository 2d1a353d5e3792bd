//! Keeps a clip's inverse kinematics through edits. The editor solves it, and its result cannot be edited.

use std::collections::HashMap;

use bbmcp_protocol::{Error, Keyframe};

use crate::upsert::Tracks;

/// Why an edit of this bone's rotation would have no effect, and what to do instead.
pub(crate) fn refusal(bone: &str) -> String {
    format!(
        "In this clip {bone:?} is turned by inverse kinematics, which would override the change. Read the clip, and \
         write it under a new name, or again after deleting it: the motion then becomes plain keyframes."
    )
}

/// What IK came to before an edit, by the keys of the tracks.
pub(crate) struct Solved(HashMap<String, Vec<Keyframe>>);

impl Solved {
    pub fn of(tracks: &Tracks) -> Self {
        let solved = tracks.iter().filter(|(_, track)| track.ik);
        Self(solved.map(|(key, track)| (key.clone(), track.rotation.clone())).collect())
    }

    /// Marks the tracks again. One whose rotation was left out or given back unchanged stays as it was.
    pub fn restore(mut self, tracks: &mut Tracks) -> Result<(), Error> {
        for (key, track) in tracks {
            let Some(rotation) = self.0.remove(key) else { continue };
            if !track.rotation.is_empty() && track.rotation != rotation {
                return Err(Error::invalid(&format!("bones.{}.rotation", track.bone), refusal(&track.bone)));
            }
            (track.rotation, track.ik) = (rotation, true);
        }
        Ok(())
    }
}
