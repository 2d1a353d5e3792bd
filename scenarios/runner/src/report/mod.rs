//! What came of playing or replaying, for the terminal and for the HTML page.

mod page;

use std::time::{Duration, Instant};

use anyhow::Result;
pub(crate) use page::write_page;
use serde_json::{Value, json};

use crate::{
    compare::{Difference, PicturePair, abridged, listing, picture_bytes, shortened},
    normalise::texts,
    recording::Event,
};

#[derive(Debug, Default)]
pub struct Verdict {
    pub failure: Option<Failure>,
    /// Why the rest needs a new recording. That is neither a pass nor a failure.
    pub waiting: Option<String>,
    pub duration: Duration,
    pub(crate) steps: Vec<StepView>,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// Names the step, and holds any diff.
    pub message: String,
    pub pictures: Vec<PicturePair>,
}

#[derive(Debug, Default)]
pub(crate) struct StepView {
    pub title: String,
    pub input: String,
    pub summary: String,
    pub output: String,
    pub pictures: Vec<Vec<u8>>,
}

impl Verdict {
    pub(crate) fn new(events: &[Event], outcome: Result<()>, start: Instant) -> Self {
        Self {
            failure: outcome.err().map(Failure::from),
            waiting: None,
            duration: start.elapsed(),
            steps: views(events),
        }
    }

    /// For something that could not even begin.
    pub(crate) fn broken(error: anyhow::Error) -> Self {
        Self { failure: Some(error.into()), ..Self::default() }
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        let difference = error.downcast_ref::<Difference>();
        let causes = error.chain().filter(|cause| !cause.is::<Difference>()).map(ToString::to_string);
        let mut message = causes.collect::<Vec<_>>().join(": ");
        message.extend(difference.map(|difference| format!("\n{}", difference.diff.trim_end())));
        Self {
            message: printable(&message),
            pictures: difference.map(|found| found.pictures.clone()).unwrap_or_default(),
        }
    }
}

fn views(events: &[Event]) -> Vec<StepView> {
    const LONGEST_LISTING: usize = 6000;
    let step = |title: &str, input: &Value| StepView {
        title: title.to_owned(),
        input: abridged(input),
        ..StepView::default()
    };
    let (mut steps, mut open) = (Vec::new(), Vec::new());
    for event in events {
        match event {
            Event::Call { call, args } => {
                open.push(steps.len());
                steps.push(step(call, args));
            }
            Event::Person { person } => steps.push(step("the person", person)),
            Event::Files { files } => steps.push(step("files", &json!(files.keys().collect::<Vec<_>>()))),
            Event::Granted { granted } => steps.push(step("granted", &json!(granted))),
            Event::Wire(_) => {}
            Event::Reply(observed) => {
                let Some(step) = open.pop().map(|at| &mut steps[at]) else { continue };
                step.summary = observed.reply["summary"].as_str().unwrap_or_default().to_owned();
                let observed = json!(observed);
                step.output = shortened(listing(&observed), LONGEST_LISTING);
                step.pictures = texts(&observed).into_iter().filter_map(picture_bytes).collect();
            }
        }
    }
    steps
}

/// Text that cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character.is_control() && !matches!(character, '\n' | '\t') {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown
}
