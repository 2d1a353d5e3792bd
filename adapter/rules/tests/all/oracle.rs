//! Agreement with verdicts and values that GeckoLib's own code gave. Run with `--nocapture` for the figures.

use std::{fs, path::Path};

use bbmcp_molang::{Context, Dialect};
use bbmcp_protocol::{Channel, LoopMode};
use bbmcp_rules::{Animation, Animations, Geometry, Outcome, Profile, file_text};
use rstest::rstest;
use serde_json::{Value, json};

use crate::game;

const TOLERANCE: f64 = 0.01;
/// After a loop wraps, the game may lag by one of its frames.
const FRAME: f64 = 0.0125;

#[derive(Default)]
struct Tally {
    cases: usize,
    with_values: usize,
    exceptions: Vec<String>,
}

impl Tally {
    fn outcome(&mut self, name: &Value, ours: Outcome, expected: &Value) {
        self.cases += 1;
        let theirs =
            if expected["outcome"] == "no_animation" { &json!("loaded") } else { &expected["outcome"] };
        if json!(ours) != *theirs {
            self.exceptions.push(format!("{name}: {ours:?}, not {theirs}"));
        }
    }

    fn values(&mut self, name: &Value, mismatch: Option<String>) {
        self.with_values += 1;
        self.exceptions.extend(mismatch.map(|mismatch| format!("{name}: {mismatch}")));
    }
}

fn cases(folder: &Path, file: &str) -> Vec<Value> {
    fs::read_to_string(folder.join(file))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The queries as they were when the verdicts were taken.
fn world(profile: Profile) -> Context {
    let dialect = if profile == Profile::Gl5 { Dialect::GeckoLib5 } else { Dialect::GeckoLib4 };
    let special = [
        ("ground_speed", 0.25),
        ("health", 15.0),
        ("max_health", 20.0),
        ("head_x_rotation", 10.0),
        ("head_y_rotation", 30.0),
        ("is_in_water", 0.0),
        ("is_baby", 0.0),
    ];
    let values = dialect
        .queries()
        .map(|(name, _)| (name, 1.0))
        .chain(special)
        .map(|(name, value)| (format!("query.{name}"), value));
    Context { anim_time: 0.0, life_time: 3.5, values: values.collect() }
}

fn agrees(ours: f64, theirs: &Value) -> bool {
    let theirs = theirs.as_f64().unwrap_or_else(|| theirs.as_str().unwrap().parse().unwrap());
    ours == theirs || (ours - theirs).abs() <= TOLERANCE || (ours.is_nan() && theirs.is_nan())
}

fn sample(clip: &Animation, channel: Channel, time: f64, world: &Context) -> [f64; 3] {
    clip.sample("body", channel, time, world).unwrap().unwrap_or([f64::from(channel == Channel::Scale); 3])
}

fn mismatch(clip: &Animation, times: &Value, expected: &Value, world: &Context) -> Option<String> {
    let loop_name = match clip.loop_mode {
        LoopMode::Once => "once",
        LoopMode::Loop => "loop",
        LoopMode::Hold => "hold",
    };
    let same_length = if expected["length"] == "unbounded" {
        clip.length.is_infinite()
    } else {
        agrees(clip.length, &expected["length"])
    };
    if !same_length || expected["loop"] != loop_name {
        return Some(format!("plays {loop_name} for {} s", clip.length));
    }
    let moments = Channel::ALL.into_iter().flat_map(|channel| {
        times
            .as_array()
            .unwrap()
            .iter()
            .enumerate()
            .map(move |(index, time)| (channel, index, time.as_f64().unwrap()))
    });
    moments.into_iter().find_map(|(channel, index, time)| {
        let rest = json!(vec![f64::from(channel == Channel::Scale); 3]);
        let theirs = expected[channel.name()].get(index).unwrap_or(&rest);
        let matches = |time| {
            sample(clip, channel, time, world)
                .into_iter()
                .enumerate()
                .all(|(axis, ours)| agrees(ours, &theirs[axis]))
        };
        let wrapped = clip.loop_mode == LoopMode::Loop && time > clip.length;
        let is_right = matches(time) || (wrapped && matches(time - FRAME));
        (!is_right).then(|| {
            format!(
                "{} at {time} s is {:?}, not {theirs}",
                channel.name(),
                sample(clip, channel, time, world)
            )
        })
    })
}

#[rstest]
#[ignore = "needs the test data"]
fn verdicts_and_values_are_the_games(#[values(Profile::Gl4, Profile::Gl5)] profile: Profile) {
    let data = std::env::var_os("BLOCKBENCH_MCP_TEST_DATA").expect("BLOCKBENCH_MCP_TEST_DATA is not set");
    let folder = Path::new(&data).join("oracle");
    let (game, world, mut tally) = (game(profile), world(profile), Tally::default());
    for case in cases(&folder, "geometry.jsonl") {
        let report = Geometry::check(&file_text(case["json"].as_str().unwrap().as_bytes()), game).report;
        tally.outcome(&case["name"], report.outcome, &case[profile.name()]);
    }
    for case in cases(&folder, "animations.jsonl") {
        let expected = &case[profile.name()];
        let file = Animations::check(&file_text(case["json"].as_str().unwrap().as_bytes()), game);
        // A verdict is about the clip "test", not about its siblings.
        let clip = file
            .clips
            .iter()
            .find(|clip| clip.name == "test")
            .filter(|_| file.report.outcome != Outcome::FileRejected);
        tally.outcome(&case["name"], clip.map_or(file.report.outcome, |clip| clip.outcome), expected);
        if let Some(clip) =
            clip.filter(|clip| expected["outcome"] == "loaded" && clip.outcome == Outcome::Loaded)
        {
            tally.values(&case["name"], mismatch(clip, &case["times"], expected, &world));
        }
    }
    for case in cases(&folder, "molang.jsonl") {
        let expected = &case[profile.name()];
        let text = json!({"format_version": "1.8.0", "animations": {"test": {"bones": {"body": {"position": [case["expr"], 0, 0]}}}}});
        let file = Animations::check(&text.to_string(), game);
        tally.outcome(&case["expr"], file.report.outcome, expected);
        if let Some(values) = expected["values"].as_array().filter(|_| file.report.outcome == Outcome::Loaded)
        {
            let times = case["anim_time"].as_array().unwrap().iter().map(|time| time.as_f64().unwrap());
            let ours: Vec<_> =
                times.map(|time| sample(&file.clips[0], Channel::Position, time, &world)[0]).collect();
            let same = ours.iter().zip(values).all(|(ours, theirs)| agrees(*ours, theirs));
            tally.values(&case["expr"], (!same).then(|| format!("{ours:?}, not {}", expected["values"])));
        }
    }
    println!(
        "{}: {} outcomes, {} cases with values, {} exceptions",
        profile.name(),
        tally.cases,
        tally.with_values,
        tally.exceptions.len()
    );
    assert!(tally.with_values > 0 && tally.exceptions.is_empty(), "{:#?}", tally.exceptions);
}
