//! Inverse kinematics: a chain of bones reaches for a null object, by the FABRIK method.

use std::collections::HashMap;

use bbmcp_animation::{motions, sample_channel};
use bbmcp_protocol::limits::{IK_SAMPLE_RATE, MAX_IK_SECONDS};
use bbmcp_protocol::{BoneTrack, Channel, Clip, Group, Keyframe, NodeKind, json::number};
use bbmcp_scene::glam::{DQuat, DVec3, EulerRot};
use bbmcp_scene::{Motion, Rig};

use super::{Element, Model, as_track};
use crate::codecs::bbmodel::Fields;

/// In degrees. A bone that IK never turns by more keeps its own keyframes.
const LEAST_TURN: f64 = 0.001;
/// Blockbench is content with a tip this near its goal.
const NEAR_ENOUGH: f64 = 1.0;
const MOST_PASSES: usize = 20;
/// It gives up on a pass that is no better, and differs by less than this from the one before.
const LEAST_PROGRESS: f64 = 0.01;

/// What a null object pulls.
struct Chain<'a> {
    /// The null object's keyframes, as the position of a track.
    handle: BoneTrack,
    /// The bone that the null object lies in, and where.
    parent: Option<&'a Group>,
    position: DVec3,
    /// From the root outward.
    bones: Vec<&'a Group>,
    /// Where the last bone points at rest.
    tip: DVec3,
    /// A bone at the tip that must not turn with the chain.
    locked: Option<&'a Group>,
}

struct Pose<'a> {
    groups: &'a [&'a Group],
    motions: HashMap<&'a str, Motion>,
}

impl Model {
    /// The times at which a clip's IK becomes keyframes.
    pub(super) fn ik_times(clip: &Clip) -> Vec<f64> {
        let keyframes = clip.ik_handles.iter().flat_map(|handle| &handle.position);
        let last = keyframes.map(|keyframe| keyframe.time).fold(0.0, f64::max);
        let end = if clip.head.length > 0.0 { clip.head.length } else { last }.min(MAX_IK_SECONDS.into());
        let rate = f64::from(IK_SAMPLE_RATE);
        (0..(end * rate - 0.01).ceil() as u32).map(|step| f64::from(step) / rate).chain([end]).collect()
    }

    /// Gives each bone that IK turns in `posing` that rotation in `clip`.
    pub(super) fn add_solved_ik(&self, clip: &mut Clip, posing: &Clip, times: &[f64]) {
        let others = self.outliner.of_kind(NodeKind::Other).into_iter();
        let chains: Vec<_> = others.filter_map(|element| self.chain(element, posing)).collect();
        if chains.iter().all(|chain| chain.handle.position.is_empty()) {
            return;
        }
        let groups: Vec<_> = self.outliner.groups().collect();
        let mut samples = vec![(Vec::new(), false); groups.len()];
        for &time in times {
            let mut motion_of = motions(posing, time);
            let keyed: HashMap<_, _> =
                groups.iter().map(|group| (group.uuid.as_str(), motion_of(group))).collect();
            let mut pose = Pose { groups: &groups, motions: keyed.clone() };
            for chain in &chains {
                let shift = sample_channel(posing, &chain.handle, Channel::Position, time);
                pose.reach(chain, shift.unwrap_or_default().into());
            }
            for (group, (turns, solved)) in groups.iter().zip(&mut samples) {
                let turn = pose.motions[group.uuid.as_str()].rotation;
                *solved |= !turn.abs_diff_eq(keyed[group.uuid.as_str()].rotation, LEAST_TURN);
                turns.push(turn);
            }
        }
        for (group, (turns, _)) in groups.iter().zip(samples).filter(|(_, (_, solved))| *solved) {
            let place = clip.bones.iter().position(|track| track.bone == group.name).unwrap_or_else(|| {
                clip.bones.push(BoneTrack { bone: group.name.clone(), ..BoneTrack::default() });
                clip.bones.len() - 1
            });
            (clip.bones[place].rotation, clip.bones[place].ik) = (keyframes(times, turns), true);
        }
    }

    /// It runs from below the null object's own bone, or from its `ik_source`, to above its `ik_target`.
    fn chain<'a>(&'a self, null_object: &'a Element, clip: &Clip) -> Option<Chain<'a>> {
        let fields = Fields::of_map(&null_object.kept);
        let target = self.outliner.get(&fields.text("ik_target")?)?;
        let tip = target.group().map(|group| group.origin).or(target.locator().map(|it| it.position))?;
        let source = fields.text("ik_source").filter(|source| !source.is_empty());
        let mut bones: Vec<_> =
            self.outliner.lineage(target.uuid()).skip(1).filter_map(Element::group).collect();
        if let Some(top) = source.as_deref().or(null_object.parent()) {
            bones.truncate(bones.iter().position(|bone| bone.uuid == top)? + usize::from(source.is_some()));
        }
        bones.reverse();
        let handle = clip.ik_handles.iter().find(|handle| handle.uuid == *null_object.uuid());
        (!bones.is_empty()).then(|| Chain {
            handle: handle.map(as_track).unwrap_or_default(),
            parent: null_object.parent().and_then(|parent| self.outliner.get(parent)?.group()),
            position: fields.vector("position", [0.0; 3]).into(),
            bones,
            tip: tip.into(),
            locked: target.group().filter(|_| fields.flag("lock_ik_target_rotation", false)),
        })
    }
}

impl<'a> Pose<'a> {
    fn rig(&self) -> Rig<'a> {
        Rig::moved(self.groups.iter().copied(), |group| self.motions[group.uuid.as_str()])
    }

    fn turn(&mut self, bone: &'a Group, rotation: DVec3) {
        self.motions.entry(&bone.uuid).and_modify(|motion| motion.rotation = rotation);
    }

    /// How a bone is turned in model space.
    fn attitude(&self, bone: Option<&str>) -> DQuat {
        self.rig().bone(bone).to_scale_rotation_translation().1
    }

    fn pivot(&self, bone: &Group) -> DVec3 {
        self.rig().bone(Some(&bone.uuid)).transform_point3(bone.origin.into())
    }

    /// A bone's scale does not move the null objects in it.
    fn place(&self, parent: Option<&Group>, point: DVec3) -> DVec3 {
        parent.map_or(point, |bone| {
            self.pivot(bone) + self.attitude(Some(&bone.uuid)) * (point - DVec3::from(bone.origin))
        })
    }

    fn reach(&mut self, chain: &Chain<'a>, shift: DVec3) {
        let goal = self.place(chain.parent, chain.position + shift);
        let locked = chain.locked.map(|bone| (bone, self.attitude(Some(&bone.uuid))));
        chain.bones.iter().for_each(|bone| self.turn(bone, DVec3::ZERO));
        // The last bone is as long as the way to where the null object rests.
        let joints =
            chain.bones.iter().map(|bone| self.pivot(bone)).chain([self.place(chain.parent, chain.position)]);
        let joints = fabrik(joints.collect(), goal);
        for (index, bone) in chain.bones.iter().enumerate() {
            let next = chain.bones.get(index + 1).map_or(chain.tip, |next| next.origin.into());
            let solved = self
                .rig()
                .bone(Some(&bone.uuid))
                .inverse()
                .transform_vector3(joints[index + 1] - joints[index]);
            if let Some((from, to)) =
                (next - DVec3::from(bone.origin)).try_normalize().zip(solved.try_normalize())
            {
                self.turn(bone, degrees(DQuat::from_rotation_arc(from, to)));
            }
        }
        if let Some((bone, attitude)) = locked {
            let own = self.attitude(bone.parent.as_deref()).inverse() * attitude;
            self.turn(bone, degrees(own) - DVec3::from(bone.rotation));
        }
    }
}

/// The inverse of `bbmcp_scene::rotation`.
fn degrees(turn: DQuat) -> DVec3 {
    let (z, y, x) = turn.to_euler(EulerRot::ZYX);
    DVec3::new(x, y, z).map(f64::to_degrees)
}

/// Moves the joints, but not the first, so that the last comes near `goal` and all keep their distances.
fn fabrik(mut joints: Vec<DVec3>, goal: DVec3) -> Vec<DVec3> {
    let lengths: Vec<_> = joints.windows(2).map(|pair| pair[0].distance(pair[1])).collect();
    let (base, tip) = (joints[0], lengths.len());
    let (mut best, mut least_gap, mut last_gap) = (joints.clone(), f64::INFINITY, f64::INFINITY);
    for _ in 0..MOST_PASSES {
        joints[tip] = goal;
        for bone in (0..tip).rev() {
            joints[bone] =
                joints[bone + 1] + (joints[bone] - joints[bone + 1]).normalize_or_zero() * lengths[bone];
        }
        joints[0] = base;
        for bone in 0..tip {
            joints[bone + 1] =
                joints[bone] + (joints[bone + 1] - joints[bone]).normalize_or_zero() * lengths[bone];
        }
        let gap = joints[tip].distance(goal);
        let is_better = gap < least_gap;
        if is_better {
            (best, least_gap) = (joints.clone(), gap);
        }
        if gap <= NEAR_ENOUGH || !is_better && (gap - last_gap).abs() < LEAST_PROGRESS {
            break;
        }
        last_gap = gap;
    }
    best
}

/// Each angle is the nearest to the one before, so that the bone does not spin between two keyframes.
fn keyframes(times: &[f64], turns: Vec<DVec3>) -> Vec<Keyframe> {
    let mut last = None;
    let keyframe = |(&time, turn): (&f64, DVec3)| {
        let turn = *last.insert(turn - 360.0 * ((turn - last.unwrap_or(turn)) / 360.0).round());
        let value = turn.to_array().map(|angle| number((angle * 1000.0 + 0.5).floor() / 1000.0));
        Keyframe { time, value, ..Keyframe::default() }
    };
    times.iter().zip(turns).map(keyframe).collect()
}
