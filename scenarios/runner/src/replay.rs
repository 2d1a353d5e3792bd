//! Doing again what a recording did, and comparing.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
    time::Instant,
};

use anyhow::{Context, Result};
use bbmcp_protocol::{Snapshot, Uuid, json};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Files, Pending, Recording, Rig, Session, Verdict,
    compare::{Comparer, Pictures, shortened},
    locked,
    normalise::{Names, parse_projects, unwrap_base64},
    recording::{Event, Exchange, Observed},
};

/// Replays `recording` in a new session, up to the first step that differs.
pub async fn replay(rig: &Rig, recording: &Recording) -> Result<Verdict> {
    let start = Instant::now();
    let session = rig.session().await?;
    let mut replayer = Replayer {
        names: Arc::new(Mutex::new(Names::for_root(session.sandbox.root()))),
        same_renderer: rig.is_blockbench() == (recording.header.provenance.backend != "mock"),
        session,
        own_images: OwnImages::default(),
        comparer: Comparer::default(),
        pending: Vec::new(),
        pictures: Pictures::Exact,
    };
    let events = &recording.events;
    let mut steps = 0;
    for (at, event) in events.iter().enumerate() {
        steps += usize::from(!matches!(event, Event::Wire(_) | Event::Reply(_)));
        let call = replayer.pending.last().filter(|_| matches!(event, Event::Reply(_)));
        let step = call.map_or_else(|| format!("step {steps}"), |call| call.title.clone());
        if let Err(error) = replayer.event(&events[at..], steps).await {
            return Ok(Verdict::new(&events[..=at], Err(error.context(step)), start));
        }
    }
    Ok(Verdict::new(events, Ok(()), start))
}

struct Replayer {
    session: Session,
    names: Arc<Mutex<Names>>,
    same_renderer: bool,
    own_images: OwnImages,
    comparer: Comparer,
    pending: Vec<Call>,
    /// How the pictures of the outermost pending call are compared.
    pictures: Pictures,
}

struct Call {
    title: String,
    tool: String,
    pending: Pending,
}

impl Replayer {
    /// Plays the first of `events`.
    async fn event(&mut self, events: &[Event], step: usize) -> Result<()> {
        match &events[0] {
            Event::Call { call, args } => {
                if self.pending.is_empty() {
                    self.cue(events);
                }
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
    fn cue(&mut self, events: &[Event]) {
        let (mut open, mut calls, mut wire) = (0, 0, Vec::new());
        for event in events {
            match event {
                Event::Call { .. } => (open, calls) = (open + 1, calls + 1),
                Event::Wire(exchange) => wire.push(exchange),
                Event::Reply(_) if open == 1 => break,
                Event::Reply(_) => open -= 1,
                _ => {}
            }
        }
        // The last read of cubes tells what was drawn: an earlier one may precede the call's own edit.
        let mut untextured = false;
        for exchange in wire.iter().filter(|exchange| exchange.ok.get("features").is_some()) {
            let has_cubes = exchange.ok.get("cubes").or(exchange.ok.get("shapes")).is_some();
            untextured = self.own_images.shown_by(exchange) || untextured && !has_cubes;
        }
        self.pictures = Pictures::Exact;
        if let Some(tape) = self.session.far_end.tape() {
            tape.cue(&self.names, wire.into_iter().cloned().collect(), calls > 1);
        } else if wire.iter().any(|exchange| exchange.command() == "render") {
            let own_pattern = !self.same_renderer && untextured;
            self.pictures = if own_pattern { Pictures::Coverage } else { Pictures::Rendered };
        }
    }

    async fn finish(&mut self, expected: &Observed) -> Result<()> {
        let Call { tool, pending, .. } = self.pending.pop().context("A reply to no call.")?;
        let mut reply = self.session.finish(pending).await?;
        if let Some(tape) = self.session.far_end.tape() {
            tape.check(self.pending.is_empty())?;
            // A tape writes nothing: the commands it has just checked hold what would be written.
            reply.files = self.put(&expected.changed)?;
        }
        let mut actual = unwrap_base64(&self.session.observe(&tool, &reply));
        let mut expected = json!(expected);
        parse_projects(&mut actual);
        parse_projects(&mut expected);
        let actual = locked(&self.names).normalise(&actual, Some(&expected));
        self.comparer
            .values(&expected, &actual, self.pictures)
            .context("The reply differs from the recording")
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
