use bbmcp_animation::{KeyframeSpec, Skeleton, Upsert, sample_channel};
use bbmcp_formats::{
    animation::{self, Encoding},
    parse_json,
};
use bbmcp_protocol::{Channel, Clip, EffectKeyframe, EffectKind, EffectPoint};
use proptest::prelude::*;
use rstest::rstest;
use serde_json::{Value, json};

use crate::{counter, seeded};

fn upsert(old: Clip, spec: Value) -> Clip {
    let upsert = Upsert::new(serde_json::from_value(spec).unwrap()).unwrap();
    upsert.apply(old, &Skeleton::new(["a", "b"], |_| None)).unwrap()
}

fn rotation(keyframes: &Value) -> Clip {
    upsert(Clip::default(), json!({"name": "c", "length": 1, "bones": {"a": {"rotation": keyframes}}}))
}

fn exported(clip: &Clip) -> Value {
    parse_json(animation::write(std::slice::from_ref(clip), &Encoding::default()).as_bytes()).unwrap()
}

fn imported(file: &Value) -> Clip {
    animation::read(file, &mut counter()).unwrap().clips.remove(0)
}

fn at(clip: &Clip, bone: usize, time: f64) -> [f64; 3] {
    sample_channel(clip, &clip.bones[bone], Channel::Rotation, time).unwrap()
}

/// The fixture is the text that Blockbench 5.1.5 with the GeckoLib plugin 4.2.5 exported for clips of ours.
#[test]
fn writes_blockbenchs_own_bytes() {
    let text = include_str!("fixtures/from-blockbench.animation.json");
    let read = animation::read(&parse_json(text.as_bytes()).unwrap(), &mut counter()).unwrap();
    assert_eq!(animation::write(&read.clips, &Encoding::default()), text);
}

#[rstest]
#[case(&[0.0, 0.5, 0.0833], 24)]
#[case(&[0.1, 0.25], 20)]
#[case(&[0.5, 0.51], 100)]
#[case(&[0.0123], 81)]
#[case(&[0.001], 120)]
fn snapping_keeps_the_times_where_any_does(#[case] times: &[f64], #[case] snapping: u32) {
    let keyframes: Value = times.iter().map(|time| json!({"time": time, "value": 0})).collect();
    let spec = json!({"name": "c", "bones": {"a": {"scale": keyframes}}});
    assert_eq!(upsert(Clip { snapping: 24, ..Clip::default() }, spec).snapping, snapping);
}

#[test]
fn a_step_still_holds_after_a_round_trip() {
    let clip = rotation(
        &json!([{"time": 0, "value": [0, 0, 2], "interpolation": "step"}, {"time": 1, "value": [0, 0, 8]}]),
    );
    let again = imported(&exported(&clip));
    assert_eq!([0.5, 1.5].map(|time| at(&again, 0, time)[2]), [2.0, 8.0]);
}

#[test]
fn keyframes_at_one_time_become_a_jump() {
    let clip = imported(
        &json!({"animations": {"c": {"bones": {"a": {"scale": {"0.5": [1, 1, 1], "0.50": [2, 2, 2]}}}}}}),
    );
    assert_eq!(
        exported(&clip)["animations"]["c"]["bones"]["a"]["scale"],
        json!({"0.5": {"pre": [1, 1, 1], "post": [2, 2, 2]}})
    );
}

#[test]
fn an_instruction_that_a_person_typed_ends_as_blockbench_ends_it() {
    let points = vec![EffectPoint { script: "hit\n\nspin;".into(), ..EffectPoint::default() }];
    let clip = Clip {
        effects: vec![EffectKeyframe { kind: EffectKind::Timeline, time: 0.0, points }],
        ..Clip::default()
    };
    assert_eq!(exported(&clip)["animations"][""]["timeline"]["0.0"], json!(["hit;", "spin;"]));
}

/// Keyframes at distinct twentieths of a second, each with one of `manners`.
fn keyframes(manners: Vec<Value>, values: Vec<Value>) -> impl Strategy<Value = Value> {
    let keyframe = (prop::sample::select(manners), prop::array::uniform3(prop::sample::select(values)));
    prop::collection::btree_map(0..=24u8, keyframe, 1..6).prop_map(|keyframes| {
        let keyframe = |(step, (mut keyframe, value)): (u8, (Value, [Value; 3]))| {
            (keyframe["time"], keyframe["value"]) = ((f64::from(step) / 20.0).into(), json!(value));
            keyframe
        };
        keyframes.into_iter().map(keyframe).collect()
    })
}

fn lossless() -> impl Strategy<Value = Value> {
    let manners = vec![
        json!({}),
        json!({"easing": "step", "easingArgs": [3]}),
        json!({"custom_easing": "wobble"}),
        json!({"post": 99}),
    ];
    let molang = ["-q.a", "a - b * -c", "v.x = 1; return v.x;", "a == b ? -1 : (2)", " math.sin( 1 )", "--a"];
    keyframes(manners, molang.map(Value::from).into_iter().chain([json!(0), json!(-1.25)]).collect())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_is_given_is_exported_imported_and_read(given in lossless()) {
        let clip = imported(&exported(&rotation(&given)));
        let read: Vec<_> = clip.bones[0].rotation.iter().map(|keyframe| KeyframeSpec::of(Channel::Rotation, keyframe)).collect();
        prop_assert_eq!(&rotation(&json!(read)).bones, &rotation(&given).bones);
        let first = &exported(&clip)["animations"]["c"]["bones"]["a"]["rotation"];
        let first = first.as_object().filter(|map| !map.contains_key("vector")).and_then(|map| map.values().next()).unwrap_or(first);
        prop_assert_eq!(first.get("vector").or(first.get("pre")), given[0].get("value"));
    }

    #[test]
    fn a_phase_only_delays_the_motion(
        given in keyframes(
            vec![json!({}), json!({"interpolation": "step"}), json!({"easing": "easeInOutSine"}), json!({"post": 3})],
            vec![json!(0), json!(10), json!(-5)],
        ),
        percent in 1..100,
    ) {
        let phase = f64::from(percent) / 100.0;
        let edits = json!([{"from": "a", "bones": ["b"], "phase": phase}]);
        let clip = upsert(Clip { snapping: 120, ..rotation(&given) }, json!({"name": "c", "merge": "channels", "bones": {}, "edits": edits}));
        // The times lie between all keyframes, where a jump would be ambiguous.
        for time in (0..100).map(|step| f64::from(step) / 100.0 + 0.005) {
            let (delayed, original) = (at(&clip, 1, time), at(&clip, 0, (time - phase).rem_euclid(1.0)));
            // A cut easing is followed in straight pieces of 1/120 s.
            prop_assert!((0..3).all(|axis| (delayed[axis] - original[axis]).abs() < 0.3), "{time}: {delayed:?} {original:?}");
        }
    }
}
