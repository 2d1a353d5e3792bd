//! Eight clients each add numbered cubes to a project of their own, while whichever holds the port is killed in
//! the middle of a call. `BLOCKBENCH_MCP_TEST_EDITS` sets the edits of each.

use std::{
    cell::{Cell, RefCell},
    env,
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};
use bbmcp_scenarios::{Adapter, Reply, Session};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{create_project, cube, cube_names, join, ok, session};

const CLIENTS: usize = 8;
const EDITS_BETWEEN_KILLS: usize = 80;
const FEWEST_KILLS: usize = 3;
const RESUME_LIMIT: Duration = Duration::from_secs(2);

struct Run {
    session: Session,
    edits_since_kill: Cell<usize>,
    kills: RefCell<Vec<Kill>>,
    cut_off_but_applied: Cell<usize>,
    cut_off_and_not_applied: Cell<usize>,
}

struct Kill {
    at: Instant,
    /// Until the last client had Blockbench's answer to a later call.
    outage: Duration,
}

struct Client<'a> {
    run: &'a Run,
    project: String,
    adapter: Adapter,
    kills_survived: usize,
    /// Each cube's name, and whether it is certain to exist.
    sent: Vec<(String, bool)>,
}

impl Client<'_> {
    async fn edit(&mut self, count: usize) -> Result<()> {
        // A holder that has made its edits is no longer killed, so nobody stops before that has happened enough.
        let run = self.run;
        for number in (0..).take_while(|number| *number < count || run.kills.borrow().len() < FEWEST_KILLS) {
            let name = format!("{} {number}", self.project);
            let certain = if self.is_due_to_die().await? {
                self.die_adding(&name).await?
            } else {
                self.add(&name).await?
            };
            self.sent.push((name, certain));
            self.run.edits_since_kill.update(|edits| edits + 1);
        }
        Ok(())
    }

    async fn is_due_to_die(&mut self) -> Result<bool> {
        let is_due = || self.run.edits_since_kill.get() >= EDITS_BETWEEN_KILLS;
        // The holder may be killed, and this client succeed it, while `health` is under way.
        Ok(is_due() && ok(&mut self.adapter, "health", json!({})).await?["ws_listening"] == true && is_due())
    }

    /// The client comes back as a new process, which cannot know what became of the call.
    async fn die_adding(&mut self, name: &str) -> Result<bool> {
        let _unanswered = self.adapter.start("create_cubes", cube(name)).await?;
        let at = Instant::now();
        self.run.edits_since_kill.set(0);
        self.adapter.kill().await?;
        self.run.kills.borrow_mut().push(Kill { at, outage: Duration::ZERO });
        self.adapter = Adapter::spawn(self.run.session.adapter_command()).await?;
        self.insist("select_project", json!({ "project": self.project })).await?.result()?;
        Ok(false)
    }

    /// Repeats the call only when told that it did nothing, so a wrong or silent repeat makes a second cube.
    async fn add(&mut self, name: &str) -> Result<bool> {
        while !self.insist("create_cubes", cube(name)).await?.is_ok() {
            let outcome = loop {
                let status = self.insist("get_plugin_status", json!({})).await?;
                match &status.result()?["unanswered_call"]["outcome"] {
                    outcome if outcome == "running" => {}
                    outcome => break outcome.clone(),
                }
            };
            match outcome.as_str() {
                Some("not_applied") => self.run.cut_off_and_not_applied.update(|calls| calls + 1),
                Some("applied") => {
                    self.run.cut_off_but_applied.update(|calls| calls + 1);
                    break;
                }
                _ => bail!("The outcome of adding {name} is {outcome}."),
            }
        }
        Ok(true)
    }

    /// Calls until it succeeds, or fails with an unknown outcome.
    async fn insist(&mut self, tool: &str, arguments: Value) -> Result<Reply> {
        let start = Instant::now();
        loop {
            let kills_before = self.run.kills.borrow().len();
            let reply = self.adapter.call(tool, arguments.clone()).await?;
            if reply.is_ok() {
                for kill in &mut self.run.kills.borrow_mut()[self.kills_survived..kills_before] {
                    kill.outage = kill.at.elapsed();
                }
                self.kills_survived = kills_before;
                return Ok(reply);
            }
            let is_outage =
                reply.error_code() == Some("E_PLUGIN_NOT_CONNECTED") && start.elapsed() < 15 * RESUME_LIMIT;
            ensure!(is_outage, "{}: {}", self.project, reply.envelope);
            if reply.envelope["error"]["details"]["execution_state"] == "unknown" {
                return Ok(reply);
            }
            sleep(Duration::from_millis(10)).await;
        }
    }

    async fn check_project(&mut self) -> Result<()> {
        self.adapter.wait_for_editor().await?;
        let found = cube_names(&mut self.adapter).await?;
        let expected = self.sent.iter().filter(|(name, certain)| *certain || found.contains(name));
        assert_eq!(found, Vec::from_iter(expected.map(|(name, _)| name.clone())));
        Ok(())
    }
}

#[tokio::test]
async fn no_edit_strays_or_doubles_while_the_holder_is_killed() -> Result<()> {
    let measured = env::var("BLOCKBENCH_MCP_TEST_EDITS").ok();
    let edits = measured.as_deref().map_or(Ok(40), str::parse)?;
    let mut session = session().await?;
    session.adapter.kill().await?;
    let run = Run {
        session,
        edits_since_kill: Cell::default(),
        kills: RefCell::default(),
        cut_off_but_applied: Cell::default(),
        cut_off_and_not_applied: Cell::default(),
    };
    let mut clients = Vec::new();
    for number in 0..CLIENTS {
        let (mut adapter, project) = (join(&run.session).await?, format!("client{number}"));
        create_project(&mut adapter, &project).await?;
        clients.push(Client { run: &run, project, adapter, kills_survived: 0, sent: Vec::new() });
    }

    let start = Instant::now();
    try_join_all(clients.iter_mut().map(|client| client.edit(edits))).await?;
    let took = start.elapsed();
    for client in &mut clients {
        client.check_project().await?;
    }

    let mut outages = Vec::from_iter(run.kills.borrow().iter().map(|kill| kill.outage));
    outages.sort();
    let (median, longest) = (outages[outages.len() / 2], outages[outages.len() - 1]);
    println!(
        "{CLIENTS} x {edits} edits in {took:.1?}; {} kills; outage: median {median:.2?}, longest {longest:.2?}; \
         cut off: {} applied, {} not applied",
        outages.len(),
        run.cut_off_but_applied.get(),
        run.cut_off_and_not_applied.get(),
    );
    // Only a measuring run is held to the clock: the usual one shares the machine with other tests.
    assert!(measured.is_none() || longest < RESUME_LIMIT);
    Ok(())
}
