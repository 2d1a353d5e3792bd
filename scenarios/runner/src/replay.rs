//! Doing again what a recording did, and comparing.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
    time::Instant,
};

use anyhow::{Context, Result, anyhow, ensure};
use bbmcp_protocol::{ErrorCode, Snapshot, Uuid, json};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Failure, Files, Pending, Recording, Rig, Session, Verdict,
    compare::{Comparer, Pictures, keep_substance, shortened},
    locked,
    normalise::{Names, parse_projects, unwrap_base64},
    recording::{Event, Exchange, Observed, Outdated, RECORDING_VERSION},
    rig::{Order, Uncovered},
    session::Purpose,
};

pub struct Updated {
    pub verdict: Verdict,
    /// Absent if the recording stays as it is.
    pub recording: Option<Recording>,
    /// One for each reply that has changed.
    pub diffs: Vec<String>,
}

/// Replays `recording` in a new session, up to the first step that differs.
pub async fn replay(rig: &Rig, recording: &Recording) -> Result<Verdict> {
    let start = Instant::now();
    let is_foreign = recording.is_from_another_release();
    let mode = if is_foreign { Mode::Substance } else { Mode::Exact };
    let covered = recording.outdated.as_ref().and_then(|outdated| recording.events.get(..outdated.after));
    let mut events = covered.unwrap_or(&recording.events).to_vec();
    let (played, outcome) = Replayer::new(rig, recording, mode).await?.play(&mut events).await;
    let (outcome, waiting) = match outcome {
        // The wire is no part of what releases have in common.
        Err(error) if is_foreign && error.is::<Uncovered>() => (Ok(()), Some(asks_otherwise(error))),
        Err(error) => (Err(error), None),
        Ok(()) => (Ok(()), recording.outdated.as_ref().map(|it| format!("{}: {Uncovered}.", it.at))),
    };
    Ok(Verdict { waiting, ..Verdict::new(&events[..played], outcome, start) })
}

fn asks_otherwise(error: anyhow::Error) -> String {
    format!(
        "{error}: The release that recorded this asked for other things. Replay it on the mock or on Blockbench."
    )
}

/// Gives `recording` the replies that the adapter now makes of its answers. A scenario's recording is marked as
/// outdated from the first call that they do not cover.
pub async fn update(tape: &Rig, recording: &Recording) -> Result<Updated> {
    let start = Instant::now();
    let mut replayer = Replayer::new(tape, recording, Mode::Update).await?;
    ensure!(replayer.session.far_end.tape().is_some(), "Replies are updated only from recorded answers.");
    let mut updated = Recording { outdated: None, ..recording.clone() };
    updated.header.version = RECORDING_VERSION;
    let (played, outcome) = replayer.play(&mut updated.events).await;
    let verdict =
        |outcome, waiting| Verdict { waiting, ..Verdict::new(&updated.events[..played], outcome, start) };
    let unchanged = |verdict| Ok(Updated { verdict, recording: None, diffs: Vec::new() });
    let verdict = match outcome {
        Ok(()) => verdict(Ok(()), None),
        Err(error) if error.is::<Uncovered>() && recording.is_from_another_release() => {
            return unchanged(verdict(Ok(()), Some(asks_otherwise(error))));
        }
        Err(error) if error.is::<Uncovered>() && recording.header.scenario.is_some() => {
            updated.outdated = Some(Outdated { after: replayer.cued_at, at: error.to_string() });
            verdict(Ok(()), Some(Failure::from(error).message))
        }
        Err(error) => return unchanged(verdict(Err(error), None)),
    };
    Ok(Updated { verdict, recording: (updated != *recording).then_some(updated), diffs: replayer.diffs })
}

/// What becomes of a reply that differs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Exact,
    /// Other wording and further keys pass.
    Substance,
    /// It takes the recorded one's place.
    Update,
}

struct Replayer {
    session: Session,
    mode: Mode,
    names: Arc<Mutex<Names>>,
    same_renderer: bool,
    own_images: OwnImages,
    comparer: Comparer,
    pending: Vec<Call>,
    /// The place of the outermost pending call among the events.
    cued_at: usize,
    /// How its pictures are compared.
    pictures: Pictures,
    diffs: Vec<String>,
}

struct Call {
    title: String,
    tool: String,
    pending: Pending,
}

impl Replayer {
    async fn new(rig: &Rig, recording: &Recording, mode: Mode) -> Result<Self> {
        let session = Session::start(rig, Purpose::Replay).await?;
        Ok(Self {
            names: Arc::new(Mutex::new(Names::for_root(session.sandbox.root()))),
            same_renderer: rig.is_blockbench() == (recording.header.provenance.backend != "mock"),
            session,
            mode,
            own_images: OwnImages::default(),
            comparer: Comparer::default(),
            pending: Vec::new(),
            cued_at: 0,
            pictures: Pictures::Exact,
            diffs: Vec::new(),
        })
    }

    /// Gives how many events it got to, and what stopped it.
    async fn play(&mut self, events: &mut [Event]) -> (usize, Result<()>) {
        let mut steps = 0;
        for at in 0..events.len() {
            let event = &events[at];
            steps += usize::from(!matches!(event, Event::Wire(_) | Event::Reply(_)));
            let call = self.pending.last().filter(|_| matches!(event, Event::Reply(_)));
            let step = call.map_or_else(|| format!("step {steps}"), |call| call.title.clone());
            if let Err(error) = self.event(events, at, steps).await {
                return (at + 1, Err(error.context(step)));
            }
        }
        (events.len(), Ok(()))
    }

    async fn event(&mut self, events: &mut [Event], at: usize, step: usize) -> Result<()> {
        if self.pending.is_empty() && matches!(events[at], Event::Call { .. }) {
            self.cued_at = at;
            self.cue(&events[at..])?;
        }
        match &mut events[at] {
            Event::Call { call, args } => {
                let pending = self.session.start_call(call, self.realise(args)).await?;
                let title = format!("step {step} ({call}) {}", shortened(json::compact(args), 160));
                self.pending.push(Call { title, tool: call.clone(), pending });
            }
            // What came of these is in the recorded answers.
            Event::Person { .. } | Event::Granted { .. } if self.session.far_end.tape().is_some() => {}
            Event::Person { person } => self.session.act_spelled(self.realise(person)).await?,
            Event::Granted { granted } => self.session.grant(self.realise(&json!(granted))).await?,
            Event::Files { files } => drop(self.put(files)?),
            Event::Wire(_) => {}
            Event::Reply(expected) => self.finish(expected).await?,
        }
        Ok(())
    }

    /// Prepares for the call that `events` begin with.
    fn cue(&mut self, events: &[Event]) -> Result<()> {
        let (mut open, mut calls, mut wire) = (0, 0, Vec::new());
        let mut asked = None;
        for event in events {
            match event {
                Event::Call { .. } => (open, calls) = (open + 1, calls + 1),
                Event::Wire(exchange) => wire.push(exchange),
                Event::Reply(observed) if open == 1 => {
                    asked = observed.asked.as_ref();
                    break;
                }
                Event::Reply(_) => open -= 1,
                _ => {}
            }
        }
        let index: Vec<_> = wire.extract_if(.., |exchange| exchange.command() == Exchange::INDEX).collect();
        self.session.cue_index(&self.realise(&json!(index)))?;
        // The last read of cubes tells what was drawn: an earlier one may precede the call's own edit.
        let mut untextured = false;
        for exchange in wire.iter().filter(|exchange| exchange.ok.get("features").is_some()) {
            let has_cubes = exchange.ok.get("cubes").or(exchange.ok.get("shapes")).is_some();
            untextured = self.own_images.shown_by(exchange) || untextured && !has_cubes;
        }
        self.pictures = Pictures::Exact;
        if let Some(tape) = self.session.far_end.tape() {
            let order = match self.mode {
                _ if calls > 1 => Order::ByKind,
                Mode::Exact => Order::AsRecorded,
                Mode::Substance | Mode::Update => Order::ChangesOnly,
            };
            if let Some(asked) = asked.filter(|_| order == Order::AsRecorded) {
                wire = asked.iter().filter_map(|at| wire.get(*at).copied()).collect();
            }
            tape.cue(&self.names, wire.into_iter().cloned().collect(), order);
        } else if wire.iter().any(|exchange| exchange.command() == "render") {
            let own_pattern = !self.same_renderer && untextured;
            self.pictures = if own_pattern { Pictures::Coverage } else { Pictures::Rendered };
        }
        Ok(())
    }

    async fn finish(&mut self, recorded: &mut Observed) -> Result<()> {
        let Call { title, tool, pending } = self.pending.pop().context("A reply to no call.")?;
        let mut reply = self.session.finish(pending).await?;
        if let Some(tape) = self.session.far_end.tape() {
            tape.check(self.pending.is_empty())?;
            if reply.error_code() == Some(ErrorCode::ProtocolMismatch.as_str()) {
                return Err(anyhow!("{}", reply.envelope["error"]["message"]).context(Uncovered));
            }
            recorded.asked = tape.asked();
            // A tape writes nothing: the commands it has just checked hold what would be written.
            reply.files = self.put(&recorded.changed)?;
        }
        let observed = unwrap_base64(&self.session.observe(&tool, &reply));
        let (mut expected, mut actual) = (json!(recorded), observed.clone());
        parse_projects(&mut actual);
        parse_projects(&mut expected);
        if self.mode == Mode::Substance {
            keep_substance(&mut expected, &mut actual);
        }
        let actual = locked(&self.names).normalise(&actual, Some(&expected));
        match self.comparer.values(&expected, &actual, self.pictures) {
            Err(difference) if self.mode == Mode::Update => {
                let now: Observed = serde_json::from_value(locked(&self.names).normalise(&observed, None))?;
                (recorded.reply, recorded.images) = (now.reply, now.images);
                self.diffs.push(format!("{title}\n{difference}"));
                Ok(())
            }
            outcome => outcome.context("The reply differs from the recording"),
        }
    }

    fn put(&mut self, files: &Files) -> Result<Files> {
        let files: Files = serde_json::from_value(self.realise(&files.clone().into()))?;
        self.session.sandbox.put(&files)?;
        Ok(files)
    }

    fn realise(&self, value: &Value) -> Value {
        locked(&self.names).realise(value)
    }
}

/// Follows the recorded reads, to tell when Blockbench drew a face with one of its own images.
#[derive(Default)]
struct OwnImages {
    /// The tabs that had a texture without an image, when their textures were last read.
    broken: HashSet<Uuid>,
}

impl OwnImages {
    fn shown_by(&mut self, exchange: &Exchange) -> bool {
        let Ok(snapshot) = Snapshot::deserialize(&exchange.ok) else { return false };
        if snapshot.textures.iter().any(|texture| texture.error.is_some()) {
            self.broken.insert(snapshot.tab.uuid.clone());
        } else if snapshot.textures.len() == snapshot.counts.textures as usize {
            self.broken.remove(&snapshot.tab.uuid);
        }
        let all_textured = snapshot.features.single_texture && snapshot.counts.textures > 0;
        let mut faces = snapshot.cubes.iter().filter(|cube| !cube.hidden).flat_map(|cube| &cube.faces);
        self.broken.contains(&snapshot.tab.uuid)
            || snapshot.shapes.iter().any(|shape| shape.untextured)
            || !all_textured && faces.any(|face| !face.disabled && face.texture.is_none())
    }
}
