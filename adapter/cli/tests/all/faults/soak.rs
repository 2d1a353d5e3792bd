//! A long run of calls with faults among them, on either back end, held to a ledger.

use std::{collections::BTreeMap, fmt, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use bbmcp_protocol::{Format, PersonAction};
use bbmcp_scenarios::{Reply, Rig, Session};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};

use super::{
    ledger::{BATCH, Ledger, PROJECT, TORSO},
    real::{self, Real},
    step::Step,
    strike::{Fault, Strike},
};

/// Many clients give up after this long.
const HANG: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Report {
    /// Without those that check and recover.
    pub calls: usize,
    tools: BTreeMap<&'static str, usize>,
    pub faults: BTreeMap<String, usize>,
    errors: BTreeMap<String, usize>,
    /// What `get_plugin_status` said of the calls that lost their answers.
    pub recalled: BTreeMap<String, usize>,
    pub timeouts_without_a_fault: BTreeMap<String, usize>,
    /// By kills, until the folder is used again.
    pub scratch_files_left: usize,
    pub half_batches: usize,
    longest_without_a_fault: Duration,
    took: Duration,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let faults: usize = self.faults.values().sum();
        writeln!(out, "{} calls and {faults} faults in {:.0?}", self.calls, self.took)?;
        writeln!(out, "Calls: {:?}\nFaults: {:?}", self.tools, self.faults)?;
        writeln!(out, "Errors: {:?}\nLost answers: {:?}", self.errors, self.recalled)?;
        let (files, batches) = (self.scratch_files_left, self.half_batches);
        writeln!(out, "Left by kills until the next command: {files} scratch files, {batches} half batches")?;
        let (timeouts, longest) = (&self.timeouts_without_a_fault, self.longest_without_a_fault);
        write!(out, "Without a fault: the longest call took {longest:.2?}; timeouts: {timeouts:?}")
    }
}

/// How a call ended, as far as a client can find out.
#[derive(Debug)]
pub struct Ending {
    pub code: Option<String>,
    /// As `get_plugin_status` spells it, whether the reply told or that did.
    pub outcome: String,
}

impl Ending {
    pub fn is_applied(&self) -> bool {
        self.outcome == "applied"
    }
}

pub struct Soak {
    pub session: Session,
    pub report: Report,
    ledger: Ledger,
    dice: fastrand::Rng,
    steps_drawn: u32,
    /// The step that must come next.
    sequel: Option<Step>,
}

impl Soak {
    pub async fn start(rig: Rig, call_timeout: Duration, seed: u64) -> Result<Self> {
        let rig = rig.env("BLOCKBENCH_MCP_REQUEST_TIMEOUT_MS", call_timeout.as_millis());
        // An oversized reply is as large as this.
        let session = rig.env("BLOCKBENCH_MCP_MAX_MESSAGE_BYTES", 1 << 18).session().await?;
        let (ledger, dice) = (Ledger::new(session.sandbox.scope().into()), fastrand::Rng::with_seed(seed));
        let mut soak =
            Self { session, report: Report::default(), ledger, dice, steps_drawn: 0, sequel: None };
        soak.session.grant_scope().await?;
        soak.open_persons_tab().await?;
        let project = json!({"modid": "zoo", "identifier": "soak", "model_type": "Entity", "name": "soak"});
        soak.insist_on("create_geckolib_project", project).await?;
        let torso =
            json!({"op": "cube", "name": TORSO, "parent": "root", "from": [0, 0, 0], "to": [2, 2, 2]});
        soak.insist_on("edit_model", json!({"edits": [{"op": "bone", "name": "root"}, torso]})).await?;
        for step in [Step::Key(0), Step::Paint(0), Step::WriteBatch(1), Step::Export, Step::Save] {
            soak.insist(step).await?;
        }
        soak.ledger.forget_history();
        Ok(soak)
    }

    /// Of the same format, so that an edit could stray into it.
    async fn open_persons_tab(&mut self) -> Result<()> {
        self.session
            .act(&PersonAction::NewTab { format: Format::GeckoLib.into(), name: "person".into() })
            .await
    }

    /// Makes about `calls` more calls, `faults` of which meet one of `kinds` in turn.
    pub async fn run(&mut self, calls: usize, faults: usize, kinds: &[Fault]) -> Result<()> {
        let (start, mut made, mut struck) = (Instant::now(), 0, 0);
        while made < calls || struck < faults || self.sequel.is_some() {
            ensure!(made < 2 * calls, "Only {struck} of {faults} faults struck.");
            let is_due = struck < faults && made >= struck * calls / faults;
            let fault = is_due.then(|| kinds[self.report.faults.values().sum::<usize>() % kinds.len()]);
            let (step, strike) = self.draw(fault);
            made += 1;
            self.report.calls += 1;
            *self.report.tools.entry(step.call().0).or_default() += 1;
            let played = match strike {
                Some(strike) => self.meet(step.clone(), strike).await.map(|ending| ending.is_some()),
                None => self.play(&step).await.map(|_| false),
            };
            let place = || format!("Call {}: {step:?} with {strike:?}", self.report.calls);
            struck += usize::from(played.with_context(place)?);
        }
        self.report.took += start.elapsed();
        self.audit().await
    }

    fn draw(&mut self, fault: Option<Fault>) -> (Step, Option<Strike>) {
        loop {
            self.steps_drawn += 1;
            let step = self
                .sequel
                .clone()
                .unwrap_or_else(|| Step::draw(&mut self.dice, &self.ledger, self.steps_drawn));
            let strike = fault.and_then(|fault| fault.aim(&step, &mut self.dice));
            if strike.is_some() || fault.is_none() || self.sequel.is_some() {
                return (step, strike);
            }
        }
    }

    /// Plays a step under a fault, recovers as a client would, and audits. None if the call ended before the
    /// fault could strike.
    pub async fn meet(&mut self, step: Step, strike: Strike) -> Result<Option<Ending>> {
        let fault = strike.fault;
        if fault.loses_project() {
            self.insist(Step::Save).await?;
        }
        let (reply, has_struck) = match fault {
            Fault::Real(real) => real.strike(strike, &step, &mut self.session, &mut self.ledger).await?,
            Fault::Scripted(scripted) => {
                let mock = self.session.mock().context("Only the mock takes scripted faults.")?.clone();
                mock.arm(strike.command, scripted);
                let (tool, args) = step.call();
                let reply = self.call(tool, args).await?;
                let has_struck = timeout(Duration::ZERO, mock.struck()).await.is_ok();
                mock.resume();
                (reply, has_struck)
            }
        };
        self.session.adapter.wait_for_editor().await?;
        let ending = self.settle(&step, &reply, Some(fault)).await?;
        if has_struck {
            *self.report.faults.entry(fault.name()).or_default() += 1;
            self.recover(&step, fault).await?;
        }
        while let Some(sequel) = self.sequel.clone() {
            self.insist(sequel).await?;
        }
        self.audit().await?;
        Ok(has_struck.then_some(ending))
    }

    async fn recover(&mut self, step: &Step, fault: Fault) -> Result<()> {
        if let (true, Step::WriteBatch(number)) = (fault.kills(), step) {
            self.report.scratch_files_left += self.ledger.strays().len();
            self.report.half_batches +=
                usize::from((1..BATCH.len()).contains(&self.ledger.replaced_by(*number)));
        }
        if fault.kills() || fault == Fault::Real(Real::PluginReloaded) {
            self.session.grant_scope().await?;
        }
        if fault == Fault::Real(Real::EditingDialog) {
            // Blockbench leaves the dialog's edit open, until a call that edits or saves ends it.
            self.insist(Step::Save).await?;
        }
        if fault.kills() {
            self.open_persons_tab().await?;
        }
        if fault.loses_project() {
            self.insist_on("open_geckolib_model", json!({"path": PROJECT})).await?;
            self.ledger.revert_to_saved();
        }
        if let (true, Step::WriteBatch(number)) = (fault.kills(), step) {
            self.insist_on("list_files", json!({})).await?;
            if self.ledger.replaced_by(*number) > 0 {
                self.ledger.enter(step)?;
            }
            self.ledger.check_files().context("The batch is not whole")?;
        }
        Ok(())
    }

    async fn call(&mut self, tool: &str, args: Value) -> Result<Reply> {
        timeout(HANG, self.session.adapter.call(tool, args))
            .await
            .with_context(|| format!("{tool} hangs."))?
    }

    /// Plays a step with no fault. Gives whether it took effect.
    async fn play(&mut self, step: &Step) -> Result<bool> {
        let ((tool, args), start) = (step.call(), Instant::now());
        let reply = self.call(tool, args).await?;
        self.report.longest_without_a_fault = self.report.longest_without_a_fault.max(start.elapsed());
        Ok(self.settle(step, &reply, None).await?.is_applied())
    }

    /// Finds out what became of the step, and enters that in the ledger.
    async fn settle(&mut self, step: &Step, reply: &Reply, fault: Option<Fault>) -> Result<Ending> {
        let ending = self.ending(reply, fault).await?;
        if reply.is_ok() {
            self.ledger.check_answer(step, reply)?;
        }
        if ending.is_applied() {
            self.ledger.enter(step)?;
        }
        if step.writes() && !fault.is_some_and(Fault::kills) {
            self.ledger.check_files()?;
        }
        self.sequel = match (step, ending.is_applied()) {
            (Step::Open, true) | (Step::Close, false) => Some(Step::Close),
            (Step::Open, false) | (Step::Close, true) | (Step::Return, false) => Some(Step::Return),
            _ => None,
        };
        Ok(ending)
    }

    async fn ending(&mut self, reply: &Reply, fault: Option<Fault>) -> Result<Ending> {
        let Some(code) = reply.error_code() else {
            reply.result()?;
            return Ok(Ending { code: None, outcome: "applied".into() });
        };
        let error = &reply.envelope["error"];
        ensure!(code == "E_TIMEOUT" || fault.is_some_and(|fault| fault.explains(code)), "{}", reply.envelope);
        *self.report.errors.entry(code.into()).or_default() += 1;
        if fault.is_none() {
            let tool = reply.envelope["command"].as_str().unwrap_or_default();
            *self.report.timeouts_without_a_fault.entry(tool.into()).or_default() += 1;
        }
        let is_in_doubt = error["details"]["execution_state"] == "unknown"
            || error["message"].as_str().is_some_and(|message| message.contains("get_plugin_status"));
        let recalled = if is_in_doubt { Some(self.recall(&reply.envelope["command"]).await?) } else { None };
        if let Some(outcome) = &recalled {
            ensure!(
                outcome != "unknown" || fault.is_some_and(Fault::kills),
                "Nobody knows what became of it."
            );
            *self.report.recalled.entry(outcome.clone()).or_default() += 1;
        }
        Ok(Ending { code: Some(code.into()), outcome: recalled.unwrap_or_else(|| "not_applied".into()) })
    }

    async fn recall(&mut self, tool: &Value) -> Result<String> {
        let start = Instant::now();
        while start.elapsed() < HANG {
            let status = self.call("get_plugin_status", json!({})).await?;
            let call = &status.envelope["result"]["unanswered_call"];
            if status.is_ok() && call["outcome"] != "running" {
                ensure!(call["command"] == *tool, "The status tells of {call}.");
                return Ok(call["outcome"].as_str().context("There is no outcome.")?.to_owned());
            }
            sleep(Duration::from_millis(10)).await;
        }
        bail!("The call never ends.")
    }

    /// Repeats a step until it has taken effect.
    pub async fn insist(&mut self, step: Step) -> Result<()> {
        let start = Instant::now();
        while !self.play(&step).await? {
            ensure!(start.elapsed() < HANG, "{step:?} never succeeds.");
        }
        Ok(())
    }

    /// The same for a call that the ledger does not follow.
    async fn insist_on(&mut self, tool: &str, args: Value) -> Result<()> {
        let start = Instant::now();
        loop {
            let reply = self.call(tool, args.clone()).await?;
            if self.ending(&reply, None).await?.is_applied() {
                return Ok(());
            }
            ensure!(start.elapsed() < HANG, "{tool} never succeeds.");
        }
    }

    /// The project and the folder hold what was acknowledged, once, and the last edit is one whole undo step.
    pub async fn audit(&mut self) -> Result<()> {
        self.read_model().await?;
        if self.ledger.can_undo() {
            self.insist(Step::Undo).await?;
            self.read_model().await.context("After an undo")?;
            self.insist(Step::Redo).await?;
        }
        if self.session.mock().is_none() {
            real::check_at_rest(&self.session).await?;
        }
        self.ledger.check_files()
    }

    async fn read_model(&mut self) -> Result<()> {
        for step in [Step::ReadCubes, Step::ReadClip, Step::ReadPaint] {
            self.insist(step).await?;
        }
        Ok(())
    }
}
