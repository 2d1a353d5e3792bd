//! A long run of edits and writes on the mock, with faults among them, checked against a ledger of its own.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bbmcp_scenarios::{Content, Reply, Rig, Session};
use mock_blockbench::{Fault, Mock};
use serde_json::{Value, json};

use crate::generator::list;

/// How long a call may take. A stall costs this much, and a busy machine may overrun it without any fault.
const TIMEOUT: Duration = Duration::from_millis(400);
/// The model stays about this large, so that memory should stay flat.
const CUBES: usize = 40;
const FILES: [&str; 2] = ["first.txt", "inner/second.txt"];

const FAULTS: [Fault; 11] = [
    Fault::Stall,
    Fault::DropBefore,
    Fault::DropAfter,
    Fault::LateReply,
    Fault::DuplicateReply,
    Fault::DuplicateRequest,
    Fault::MalformedReply,
    Fault::OversizedReply,
    Fault::VersionSkew,
    Fault::DiskFull { after_files: 1 },
    Fault::ReadOnly { after_files: 0 },
];

#[derive(Debug, Default)]
pub struct SoakReport {
    pub calls: usize,
    pub faults: usize,
    /// Calls that ended without saying whether they took effect, and for which `get_plugin_status` then did.
    pub reconciled: usize,
}

pub struct Soak {
    pub session: Session,
    pub report: SoakReport,
    mock: Mock,
    dice: fastrand::Rng,
    /// What the acknowledged calls have made.
    cubes: BTreeSet<String>,
    content: Option<String>,
}

impl Soak {
    pub async fn start(rig: Rig, seed: u64) -> Result<Self> {
        let rig = rig
            .env("BLOCKBENCH_MCP_REQUEST_TIMEOUT_MS", TIMEOUT.as_millis())
            .env("BLOCKBENCH_MCP_MAX_MESSAGE_BYTES", 1 << 20);
        let mut session = rig.session().await?;
        session.grant_scope().await?;
        let mock = session.mock().context("Only the mock takes faults.")?.clone();
        let dice = fastrand::Rng::with_seed(seed);
        let mut soak = Self {
            session,
            report: SoakReport::default(),
            mock,
            dice,
            cubes: BTreeSet::new(),
            content: None,
        };
        while !soak.attempt("create_project", json!({"format": "java_block"}), None).await? {}
        Ok(soak)
    }

    /// Makes `calls` more calls, of which every `period`th meets a fault.
    pub async fn run(&mut self, calls: usize, period: usize) -> Result<()> {
        for _ in 0..calls {
            self.report.calls += 1;
            let fault =
                self.report.calls.is_multiple_of(period).then(|| FAULTS[self.report.faults % FAULTS.len()]);
            self.report.faults += usize::from(fault.is_some());
            let number = self.report.calls;
            self.change(number, fault)
                .await
                .with_context(|| format!("Call {number}, with the fault {fault:?}"))?;
        }
        self.audit().await
    }

    async fn change(&mut self, number: usize, fault: Option<Fault>) -> Result<()> {
        let name = format!("call{number}");
        if matches!(fault, Some(Fault::DiskFull { .. } | Fault::ReadOnly { .. })) || self.dice.usize(..8) == 0
        {
            let files = FILES.map(|path| json!({"path": path, "content": name, "overwrite": true}));
            if self
                .attempt("write_files", json!({"files": files}), fault.map(|fault| ("write_files", fault)))
                .await?
            {
                self.content = Some(name);
            }
        } else if self.cubes.len() > self.dice.usize(..2 * CUBES) {
            let doomed = self.dice.choice(self.cubes.iter()).cloned().unwrap_or_default();
            if self
                .attempt("delete_cubes", json!({"uuids": [doomed]}), fault.map(|fault| ("apply", fault)))
                .await?
            {
                self.cubes.remove(&doomed);
            }
        } else {
            let cubes = json!({"cubes": [{"name": name, "from": [0, 0, 0], "to": [1, 2, 3]}]});
            if self.attempt("create_cubes", cubes, fault.map(|fault| ("apply", fault))).await? {
                self.cubes.insert(name);
            }
        }
        if fault.is_some() { self.audit().await } else { Ok(()) }
    }

    /// Whether the call took effect, as far as a client can find out.
    async fn attempt(&mut self, tool: &str, args: Value, fault: Option<(&str, Fault)>) -> Result<bool> {
        fault.into_iter().for_each(|(command, fault)| self.mock.arm(command, fault));
        let reply = self.session.adapter.call(tool, args).await?;
        self.mock.resume();
        let is_unknown = reply.envelope["error"]["details"]["execution_state"] == "unknown";
        if !is_unknown && reply.error_code() != Some("E_PROTOCOL_MISMATCH") {
            let is_explained = reply
                .error_code()
                .is_none_or(|code| code == "E_TIMEOUT" || fault.is_some() && code == "E_BLOCKBENCH_ERROR");
            ensure!(is_explained, "{tool} failed: {}", reply.envelope);
            return Ok(reply.is_ok());
        }
        let status = self.insist("get_plugin_status", json!({})).await?;
        let outcome = &status.result()?["unanswered_call"]["outcome"];
        ensure!(outcome == "applied" || outcome == "not_applied", "What became of {tool} is {outcome}.");
        self.report.reconciled += 1;
        Ok(outcome == "applied")
    }

    /// Repeats a call that changes nothing until it is answered.
    async fn insist(&mut self, tool: &str, args: Value) -> Result<Reply> {
        loop {
            self.session.adapter.wait_for_editor().await?;
            let reply = self.session.call(tool, args.clone()).await?;
            if reply.error_code() != Some("E_TIMEOUT") {
                return Ok(reply);
            }
        }
    }

    /// The model and the folder hold what was acknowledged, once, and nothing else.
    async fn audit(&mut self) -> Result<()> {
        let state = self.insist("get_project_state", json!({})).await?;
        let mut names: Vec<_> =
            list(&state.result()?["cubes"]).iter().filter_map(|cube| cube["name"].as_str()).collect();
        names.sort_unstable();
        ensure!(names.iter().eq(&self.cubes), "The model holds {names:?}, and the ledger {:?}.", self.cubes);
        let expected = self.content.clone().map_or(Content::Absent, |content| Content::File(content.into()));
        ensure!(
            FILES.iter().all(|path| *self.session.sandbox.get(path) == expected),
            "The files do not both hold {:?}.",
            self.content
        );
        let entries = walkdir::WalkDir::new(self.session.sandbox.scope()).min_depth(1).into_iter().count();
        ensure!(entries == if self.content.is_some() { 3 } else { 0 }, "The folder has {entries} entries.");
        Ok(())
    }
}
