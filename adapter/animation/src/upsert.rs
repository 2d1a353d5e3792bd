//! Making or changing a clip from a tool's arguments.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    mem::take,
};

use bbmcp_protocol::{
    BoneTrack, Channel, Clip, ClipHead, EffectKeyframe, Error, ErrorCode, Keyframe, LoopMode,
    limits::{MAX_KEYFRAMES, MAX_NAME_BYTES},
};
use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    ClipEdit, EffectSpec, KeyframeSpec,
    edit::Work,
    ik::Solved,
    keyframes::{channel_named, fit_snapping, is_animated, times},
    spec::Misfit,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Looping {
    Once,
    Loop,
    HoldOnLastFrame,
}

impl From<LoopMode> for Looping {
    fn from(mode: LoopMode) -> Self {
        [Self::Once, Self::Loop, Self::HoldOnLastFrame][mode as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Merge {
    Channels,
    Keyframes,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct ClipSpec {
    #[schemars(length(min = 1))]
    pub name: String,
    /// Seconds.
    #[schemars(range(min = 0, max = 10_000))]
    pub length: Option<f64>,
    #[serde(rename = "loop")]
    pub looping: Option<Looping>,
    /// Bone → rotation, position or scale → keyframes.
    pub bones: IndexMap<String, IndexMap<String, Vec<KeyframeSpec>>>,
    pub effects: Option<Vec<EffectSpec>>,
    /// Changes only what is given: whole channels ([] removes one), or keyframes by time.
    pub merge: Option<Merge>,
    /// Made in order, after the rest.
    #[serde(default)]
    #[schemars(length(max = 256))]
    pub edits: Vec<ClipEdit>,
    #[serde(rename = "override")]
    pub override_previous: Option<bool>,
    pub anim_time_update: Option<String>,
    pub blend_weight: Option<String>,
    pub start_delay: Option<String>,
    pub loop_delay: Option<String>,
    /// Bones that ignore their parents' rotation (Bedrock).
    pub global_rotation: Option<Vec<String>>,
}

/// A model's bones.
pub struct Skeleton<'a> {
    by_lower_name: HashMap<String, Vec<&'a str>>,
    /// The left twin of a right bone's name, and the reverse.
    pub(crate) opposite: fn(&str) -> Option<String>,
}

impl<'a> Skeleton<'a> {
    pub fn new(bones: impl IntoIterator<Item = &'a str>, opposite: fn(&str) -> Option<String>) -> Self {
        let mut by_lower_name: HashMap<_, Vec<_>> = HashMap::new();
        bones.into_iter().for_each(|name| by_lower_name.entry(name.to_lowercase()).or_default().push(name));
        Self { by_lower_name, opposite }
    }

    /// The bones of this name, ignoring case.
    pub fn named(&self, name: &str) -> &[&'a str] {
        self.by_lower_name.get(&name.to_lowercase()).map_or(&[], Vec::as_slice)
    }
}

/// A clip's tracks by their bone's name in lower case.
pub(crate) type Tracks = IndexMap<String, BoneTrack>;

pub(crate) fn track_for<'a>(tracks: &'a mut Tracks, bone: &str, skeleton: &Skeleton) -> &'a mut BoneTrack {
    let named = || BoneTrack {
        bone: skeleton.named(bone).first().unwrap_or(&bone).to_string(),
        ..BoneTrack::default()
    };
    tracks.entry(bone.to_lowercase()).or_insert_with(named)
}

/// A [`ClipSpec`] that is sound in itself.
pub struct Upsert {
    pub spec: ClipSpec,
    channels: Vec<(String, Channel, Vec<Keyframe>)>,
    effects: Option<Vec<EffectKeyframe>>,
}

impl Upsert {
    pub fn new(spec: ClipSpec) -> Result<Self, Error> {
        let at = |path: String| {
            move |(field, message): Misfit| Error::invalid(&format!("{path}.{field}"), message)
        };
        if spec.name.len() > MAX_NAME_BYTES {
            return Err(Error::invalid("name", format!("A name has at most {MAX_NAME_BYTES} bytes.")));
        }
        let mut channels = Vec::new();
        for (bone, given) in &spec.bones {
            for (name, specs) in given {
                let path = format!("bones.{bone}.{name}");
                let channel = channel_named(name, &path)?;
                let mut times = HashMap::new();
                let mut keyframes = Vec::with_capacity(specs.len());
                for (index, spec) in specs.iter().enumerate() {
                    let keyframe = match times.insert((spec.time + 0.0).to_bits(), index) {
                        Some(twin) => Err((
                            "time",
                            format!("keyframe {twin} has this time too. For a jump, give one `post`."),
                        )),
                        None => spec.stored(channel),
                    };
                    keyframes.push(keyframe.map_err(|misfit| at(format!("{path}.{index}"))(misfit))?);
                }
                channels.push((bone.clone(), channel, keyframes));
            }
        }
        let effect =
            |(index, spec): (usize, &EffectSpec)| spec.stored().map_err(at(format!("effects.{index}")));
        let effects =
            spec.effects.as_ref().map(|specs| specs.iter().enumerate().map(effect).collect()).transpose()?;
        spec.edits.iter().enumerate().try_for_each(|(index, edit)| edit.check(&format!("edits.{index}")))?;
        Ok(Self { spec, channels, effects })
    }

    /// Every name must be one bone's, unless the clip being changed already animates it.
    pub fn check_bones(&self, old: Option<&Clip>, skeleton: &Skeleton) -> Result<(), Error> {
        let animated: IndexSet<_> =
            old.iter().flat_map(|clip| &clip.bones).map(|track| track.bone.to_lowercase()).collect();
        let in_edits = self.spec.edits.iter().flat_map(ClipEdit::bone_names);
        // A merge goes through all tracks by their names in lower case, and would keep one of two namesakes.
        let kept = old.iter().filter(|_| self.spec.merge.is_some()).flat_map(|clip| &clip.bones);
        let mut seen = HashSet::new();
        let namesakes = kept.map(|track| &track.bone).filter(|bone| !seen.insert(bone.to_lowercase()));
        let names: IndexSet<_> = self
            .spec
            .bones
            .keys()
            .chain(self.spec.global_rotation.iter().flatten())
            .chain(in_edits)
            .chain(namesakes)
            .collect();
        let those = |fits: &dyn Fn(&str) -> bool| names.iter().filter(|name| fits(name)).collect::<Vec<_>>();
        let unknown =
            those(&|name| skeleton.named(name).is_empty() && !animated.contains(&name.to_lowercase()));
        let ambiguous = those(&|name| skeleton.named(name).len() > 1);
        let mut spellings: IndexMap<_, Vec<_>> = IndexMap::new();
        self.spec.bones.keys().for_each(|name| spellings.entry(name.to_lowercase()).or_default().push(name));
        let colliding: Vec<_> = spellings.into_values().filter(|names| names.len() > 1).flatten().collect();

        let findings = [
            (!unknown.is_empty()).then(|| format!("No bone is named {unknown:?}.")),
            (!ambiguous.is_empty())
                .then(|| format!("Several bones are named {ambiguous:?}, ignoring case; rename one.")),
            (!colliding.is_empty()).then(|| format!("{colliding:?} name one bone twice; keep one spelling.")),
        ];
        match findings.into_iter().flatten().collect::<Vec<_>>().join(" ") {
            message if message.is_empty() => Ok(()),
            message => Err(Error::new(ErrorCode::InvalidParams, format!("bones: {message}")).with(
                json!({"unknown_bones": unknown, "ambiguous_bones": ambiguous, "colliding_bones": colliding}),
            )),
        }
    }

    /// The new clip. `old` gives it its id, and the order and spelling of whatever is unchanged.
    pub fn apply(self, mut old: Clip, skeleton: &Skeleton) -> Result<Clip, Error> {
        let Self { spec, mut channels, effects } = self;
        let mut tracks: Tracks =
            take(&mut old.bones).into_iter().map(|track| (track.bone.to_lowercase(), track)).collect();
        let solved = Solved::of(&tracks);
        for (bone, channel, keyframes) in &mut channels {
            if let Some(track) = tracks.get(&bone.to_lowercase()) {
                keep_unchanged(*channel, track.channel(*channel), keyframes);
            }
        }
        let old_effects = if effects.is_some() { take(&mut old.effects) } else { Vec::new() };
        let mut clip = old;
        if spec.merge.is_none() {
            let head = ClipHead { uuid: clip.head.uuid, ..ClipHead::default() };
            clip = Clip { head, snapping: clip.snapping, ik_handles: clip.ik_handles, ..Clip::default() };
            tracks
                .values_mut()
                .for_each(|track| *track = BoneTrack { bone: take(&mut track.bone), ..BoneTrack::default() });
        }
        let by_time = spec.merge == Some(Merge::Keyframes);
        for (bone, channel, mut keyframes) in channels {
            let stored = track_for(&mut tracks, &bone, skeleton).channel_mut(channel);
            if by_time {
                keyframes.append(stored);
            }
            keyframes.sort_by(|a, b| a.time.total_cmp(&b.time));
            keyframes.dedup_by(|later, first| later.time == first.time);
            *stored = keyframes;
        }
        solved.restore(&mut tracks)?;
        if let Some(bones) = &spec.global_rotation {
            tracks.values_mut().for_each(|track| track.rotation_global = false);
            bones.iter().for_each(|bone| track_for(&mut tracks, bone, skeleton).rotation_global = true);
        }
        if let Some(effects) = effects {
            clip.effects = merge_effects(effects, old_effects, by_time);
        }
        clip.head.name = spec.name;
        clip.head.length = spec.length.unwrap_or(clip.head.length);
        let modes = [LoopMode::Once, LoopMode::Loop, LoopMode::Hold];
        clip.head.loop_mode = spec.looping.map_or(clip.head.loop_mode, |looping| modes[looping as usize]);
        clip.override_previous = spec.override_previous.unwrap_or(clip.override_previous);
        clip.anim_time_update = spec.anim_time_update.unwrap_or(clip.anim_time_update);
        clip.blend_weight = spec.blend_weight.unwrap_or(clip.blend_weight);
        clip.start_delay = spec.start_delay.unwrap_or(clip.start_delay);
        clip.loop_delay = spec.loop_delay.unwrap_or(clip.loop_delay);
        let mut work = Work::default();
        for (index, edit) in spec.edits.iter().enumerate() {
            edit.apply(&mut clip, &mut tracks, skeleton, &mut work)
                .map_err(|cause| Error::invalid(&format!("edits.{index}"), cause))?;
        }
        clip.bones = tracks.into_values().filter(is_animated).collect();
        if times(&clip).count() > MAX_KEYFRAMES {
            let message = format!("A clip holds at most {MAX_KEYFRAMES} keyframes. Split it, or use Molang.");
            return Err(Error::invalid("", message));
        }
        fit_snapping(&mut clip);
        Ok(clip)
    }
}

/// A read leaves out what makes no difference, such as a linear easing. Writing it back must not remove that.
fn keep_unchanged(channel: Channel, old: &[Keyframe], new: &mut [Keyframe]) {
    for keyframe in new {
        let twin =
            old.binary_search_by(|other| other.time.total_cmp(&keyframe.time)).ok().map(|index| &old[index]);
        if let Some(twin) = twin.filter(|twin| {
            *twin != keyframe && KeyframeSpec::of(channel, twin) == KeyframeSpec::of(channel, keyframe)
        }) {
            keyframe.clone_from(twin);
        }
    }
}

fn merge_effects(
    given: Vec<EffectKeyframe>,
    old: Vec<EffectKeyframe>,
    keep_others: bool,
) -> Vec<EffectKeyframe> {
    let moment = |keyframe: &EffectKeyframe| (keyframe.kind, keyframe.time.to_bits());
    // The bits of times, which are never negative, sort as the times do.
    let mut merged = BTreeMap::new();
    for keyframe in given {
        let empty = EffectKeyframe { points: Vec::new(), ..keyframe };
        merged.entry(moment(&empty)).or_insert(empty).points.extend(keyframe.points);
    }
    for keyframe in old {
        match merged.get(&moment(&keyframe)) {
            Some(new) if !EffectSpec::of(new).eq(EffectSpec::of(&keyframe)) => {}
            None if !keep_others => {}
            _ => drop(merged.insert(moment(&keyframe), keyframe)),
        }
    }
    merged.into_values().collect()
}
