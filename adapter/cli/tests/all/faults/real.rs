//! Faults of real Blockbench, brought about over DevTools.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bbmcp_protocol::PersonAction;
use bbmcp_scenarios::{Reply, Session};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};

use super::{
    ledger::{BATCH, Ledger, TORSO},
    step::Step,
    strike::Strike,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Real {
    Killed,
    /// Killed while a batch is written: the step's number says after how many files.
    KilledWriting,
    /// The page stands still until the call has timed out.
    Frozen,
    PluginReloaded,
    GeckolibDisabled,
    Dialog,
    /// A dialog that has an edit under way.
    EditingDialog,
    /// The person drags a cube by the move tool's arrow, and lets go while the call waits.
    Drag,
    /// They let go only after the call has timed out.
    EndlessDrag,
    /// The window is minimised, and stays so until the next fault.
    Hidden,
    TabClosed,
}

/// Long enough for an edit that does not wait to show itself.
const HOLD: Duration = Duration::from_millis(200);

impl Real {
    /// Those under which the heap should stay flat.
    #[cfg(target_os = "linux")]
    pub const SAMPLED: [Self; 8] = [
        Self::Frozen,
        Self::PluginReloaded,
        Self::Dialog,
        Self::EditingDialog,
        Self::Drag,
        Self::EndlessDrag,
        Self::Hidden,
        Self::TabClosed,
    ];

    /// Its name among the `strikes` of `real.js`.
    fn in_page(self) -> &'static str {
        match self {
            Self::Killed | Self::KilledWriting | Self::Frozen => "halt",
            Self::PluginReloaded => "reload_plugin",
            Self::GeckolibDisabled => "disable_geckolib",
            Self::Dialog => "open_settings",
            Self::EditingDialog => "open_scaling",
            Self::TabClosed => "close_tab",
            Self::Drag | Self::EndlessDrag | Self::Hidden => "nothing",
        }
    }

    /// Makes the step's call under the fault, and ends the fault. Gives the reply, and whether the fault struck.
    pub async fn strike(
        self,
        Strike { command, is_after, .. }: Strike,
        step: &Step,
        session: &mut Session,
        ledger: &mut Ledger,
    ) -> Result<(Reply, bool)> {
        set_hidden(session, self == Self::Hidden).await?;
        let mut drag = match self {
            Self::Drag | Self::EndlessDrag => Some(Drag::begin(session).await?),
            _ => None,
        };
        run(session, "arm", json!({"command": command, "after": is_after, "strike": self.in_page()})).await?;
        if self.in_page() == "halt" {
            session.devtools("Debugger.enable", json!({})).await?;
        }

        let (tool, args) = step.call();
        let pending = session.adapter.start(tool, args).await?;
        if matches!(self, Self::Killed | Self::KilledWriting) {
            let is_midway = || match *step {
                Step::WriteBatch(number) if self == Self::KilledWriting => {
                    !ledger.strays().is_empty() && ledger.replaced_by(number) >= number as usize % BATCH.len()
                }
                _ => false,
            };
            await_strike(session, is_midway).await?;
            // The page has a process of its own, which would outlive the main one for a moment and answer.
            let _never_answered = timeout(HOLD, session.devtools("Page.crash", json!({}))).await;
            let reply = session.adapter.finish(pending).await?;
            session.kill_blockbench()?;
            session.restart_blockbench().await?;
            return Ok((reply, true));
        }
        if let Some(drag) = drag.take_if(|_| self == Self::Drag) {
            await_strike(session, || false).await?;
            sleep(HOLD).await;
            drag.end(session, ledger).await?;
        }
        let reply = session.adapter.finish(pending).await?;

        if self == Self::Frozen {
            session.devtools("Debugger.disable", json!({})).await?;
        }
        let has_struck = run(session, "disarm", Value::Null).await? == true;
        match (self, drag) {
            (_, Some(drag)) => drag.end(session, ledger).await?,
            (Self::Dialog | Self::EditingDialog, _) if has_struck => {
                run(session, "cancel_dialog", Value::Null).await?;
            }
            (Self::GeckolibDisabled, _) => session.act(&PersonAction::EnableGeckolib(true)).await?,
            _ => {}
        }
        Ok((reply, has_struck))
    }
}

async fn run(session: &Session, action: &str, argument: Value) -> Result<Value> {
    session.run_script(include_str!("real.js"), &json!([action, argument])).await
}

/// A halted page runs no script of ours, but still evaluates an expression.
async fn await_strike(session: &Session, is_enough: impl Fn() -> bool) -> Result<()> {
    let start = Instant::now();
    let has_struck = async {
        let ask = json!({"expression": "fault.struck"});
        while session.devtools("Runtime.evaluate", ask.clone()).await?["result"]["value"] != true {
            ensure!(start.elapsed() < Duration::from_secs(60), "The command never came.");
            sleep(Duration::from_millis(10)).await;
        }
        Ok(())
    };
    let enough = async {
        while !is_enough() {
            sleep(Duration::from_millis(1)).await;
        }
    };
    tokio::select! { struck = has_struck => struck, () = enough => Ok(()) }
}

async fn set_hidden(session: &Session, hidden: bool) -> Result<()> {
    let start = Instant::now();
    while run(session, "look", Value::Null).await?["hidden"] != hidden {
        ensure!(start.elapsed() < Duration::from_secs(60), "The window does not follow.");
        let window = session.devtools("Browser.getWindowForTarget", json!({})).await?["windowId"].take();
        let bounds = json!({"windowState": if hidden { "minimized" } else { "normal" }});
        session.devtools("Browser.setWindowBounds", json!({"windowId": window, "bounds": bounds})).await?;
    }
    Ok(())
}

/// No edit has been left open, and no dialog.
pub async fn check_at_rest(session: &Session) -> Result<()> {
    let seen = run(session, "look", Value::Null).await?;
    ensure!(seen["editing"] == false && seen["dialog"] == false, "Blockbench is not at rest: {seen}");
    ensure!(seen["persons_cubes"] == 0, "An edit landed in the person's tab.");
    Ok(())
}

/// What the page keeps alive: Blockbench's, GeckoLib's and the plugin's together.
#[cfg(target_os = "linux")]
pub async fn heap_kb(session: &Session) -> Result<u64> {
    session.devtools("HeapProfiler.collectGarbage", json!({})).await?;
    let usage = session.devtools("Runtime.getHeapUsage", json!({})).await?;
    Ok(usage["usedSize"].as_f64().context("no usedSize")? as u64 / 1024)
}

/// The mouse, held down on the move tool's arrow.
struct Drag {
    at: [f64; 2],
    height: Value,
}

impl Drag {
    async fn begin(session: &Session) -> Result<Self> {
        let at = serde_json::from_value(run(session, "find_arrow", TORSO.into()).await?)?;
        let start = run(session, "height_of", TORSO.into()).await?;
        // To and fro, so that the cube stays in sight.
        let pixels = if start.as_f64() > Some(0.0) { 8.0 } else { -8.0 };
        let mut drag = Self { at, height: start.clone() };
        drag.send(session, "mousePressed", 1).await?;
        for _ in 0..20 {
            drag.at[1] += pixels;
            drag.send(session, "mouseMoved", 1).await?;
            drag.height = run(session, "height_of", TORSO.into()).await?;
            if drag.height != start {
                return Ok(drag);
            }
        }
        anyhow::bail!("The cube does not follow the mouse.")
    }

    async fn end(self, session: &Session, ledger: &mut Ledger) -> Result<()> {
        let is_under_way = run(session, "look", Value::Null).await?["editing"] == true;
        let is_untouched = run(session, "height_of", TORSO.into()).await? == self.height;
        ensure!(is_untouched && is_under_way, "The call did not wait for the drag.");
        self.send(session, "mouseReleased", 0).await?;
        ledger.model.cubes.insert(TORSO.into(), self.height.as_i64().context("The cube is off the grid.")?);
        ledger.forget_history();
        Ok(())
    }

    async fn send(&self, session: &Session, kind: &str, buttons: u8) -> Result<()> {
        let [x, y] = self.at;
        let event =
            json!({"type": kind, "x": x, "y": y, "button": "left", "buttons": buttons, "clickCount": 1});
        session.devtools("Input.dispatchMouseEvent", event).await.map(drop)
    }
}
