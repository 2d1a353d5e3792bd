//! What Bedrock cannot do with Catmull-Rom keyframes.

use bbmcp_protocol::{Channel, ClipHead, Interpolation, Keyframe, LoopMode, Severity};

use super::{Findings, channel_title, is_numeric, keyframe_title};
use crate::model::Model;

pub fn check(model: &Model, findings: &mut Findings) {
    for clip in model.clips() {
        for (track, channel) in
            clip.bones.iter().flat_map(|track| Channel::ALL.map(|channel| (track, channel)))
        {
            let (keyframes, channel) = (track.channel(channel), channel_title(channel));
            for (index, keyframe) in keyframes.iter().enumerate() {
                let title = keyframe_title(channel, keyframe.time, &track.bone, &clip.head.name);
                if let Some((severity, rule)) = misplaced_molang(keyframes, index) {
                    let message = format!(
                        "{title} contains non-numeric values. {rule} cannot contain math expressions."
                    );
                    findings.add(severity, message);
                }
                let untimed = format!("{channel} keyframe on \"{}\" in \"{}\"", track.bone, clip.head.name);
                if let Some(message) = loose_end(&clip.head, keyframes, index, &title, &untimed) {
                    findings.add(Severity::Warning, message);
                }
            }
        }
    }
}

fn is_smooth(keyframes: &[Keyframe], index: usize, offset: isize) -> bool {
    let keyframe = index.checked_add_signed(offset).and_then(|index| keyframes.get(index));
    keyframe.is_some_and(|keyframe| keyframe.interpolation == Interpolation::Catmullrom)
}

fn values(keyframe: &Keyframe) -> impl Iterator<Item = &String> {
    keyframe.value.iter().chain(keyframe.post.iter().flatten())
}

fn misplaced_molang(keyframes: &[Keyframe], index: usize) -> Option<(Severity, &'static str)> {
    const NEIGHBOURS: &str = "Keyframes that are adjacent to smooth keyframes";
    if values(&keyframes[index]).all(|value| is_numeric(value)) {
        return None;
    }
    match [0, 1, -1, -2].into_iter().find(|offset| is_smooth(keyframes, index, *offset))? {
        0 => Some((Severity::Error, "Smooth keyframes")),
        -2 => Some((Severity::Warning, NEIGHBOURS)),
        _ => Some((Severity::Error, NEIGHBOURS)),
    }
}

fn loose_end(
    clip: &ClipHead,
    keyframes: &[Keyframe],
    index: usize,
    title: &str,
    untimed: &str,
) -> Option<String> {
    let keyframe = &keyframes[index];
    let moves = values(keyframe).any(|value| value.trim().parse().is_ok_and(|value: f64| value != 0.0));
    match [-1, 0, 1].map(|offset| is_smooth(keyframes, index, offset)) {
        [_, false, _] => None,
        [false, true, false] => Some(format!(
            "{title} is not surrounded by smooth keyframes. Multiple smooth keyframes are required to create a \
             smooth spline."
        )),
        _ if index + 1 < keyframes.len() || !moves => None,
        _ if keyframe.time + 0.01 < clip.length => Some(format!(
            "{title} is the last smooth keyframe, but does not line up with the end of the animation. The last \
             keyframe should either be linear, or line up with the animation end."
        )),
        _ => (clip.loop_mode == LoopMode::Hold).then(|| {
            format!(
                "{untimed} is the last keyframe, and is smooth. The last keyframe per channel on \"hold on last \
                 frame\" animations should generally be set to linear, since splines cannot hold their value \
                 past the last keyframe."
            )
        }),
    }
}
