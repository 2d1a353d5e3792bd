//! `observed_channels.jsonl` holds what the preview of Blockbench 5.1.5 with GeckoLib plugin 4.2.5 gave for
//! generated channels: every easing, and mixtures of interpolations, jumps, loop modes and Molang.

use bbmcp_animation::{posed, sample_channel};
use bbmcp_protocol::{BoneTrack, Channel, Clip, ClipHead, Group, Keyframe, LoopMode, Vec3};
use bbmcp_scene::glam::DVec3;
use serde::Deserialize;

#[derive(Deserialize)]
struct Observed {
    loop_mode: LoopMode,
    length: f64,
    keyframes: Vec<Keyframe>,
    samples: Vec<(f64, Vec3)>,
}

#[test]
fn channels_have_the_values_that_blockbench_previews() {
    let mut wrong = Vec::new();
    for (index, line) in include_str!("observed_channels.jsonl").lines().enumerate() {
        let Observed { loop_mode, length, keyframes, samples } = serde_json::from_str(line).unwrap();
        let clip = Clip { head: ClipHead { loop_mode, length, ..ClipHead::default() }, ..Clip::default() };
        let track = BoneTrack { position: keyframes, ..BoneTrack::default() };
        for (time, expected) in samples {
            let actual = sample_channel(&clip, &track, Channel::Position, time).unwrap();
            if !DVec3::from(actual).abs_diff_eq(expected.into(), 0.002) {
                wrong.push(format!("line {} at {time}: {actual:?}, not {expected:?}", index + 1));
            }
        }
    }
    assert!(wrong.is_empty(), "{} differ:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn only_a_clip_that_plays_once_comes_to_rest_after_its_end() {
    let groups = [Group { uuid: "body".into(), name: "body".into(), ..Group::default() }];
    let rise = r#"[{"time": 0, "value": ["0", "0", "0"]}, {"time": 1, "value": ["0", "8", "0"]}]"#;
    let heights = [LoopMode::Once, LoopMode::Hold, LoopMode::Loop].map(|loop_mode| {
        let position = serde_json::from_str(rise).unwrap();
        let clip = Clip {
            head: ClipHead { loop_mode, length: 1.0, ..ClipHead::default() },
            bones: vec![BoneTrack { bone: "body".into(), position, ..BoneTrack::default() }],
            ..Clip::default()
        };
        posed(&groups, &clip, 1.25).bone(Some("body")).translation.y.round()
    });
    assert_eq!(heights, [0.0, 8.0, 2.0]);
}
