//! Counting what was played, so that a run of nothing but refusals cannot pass for a proof.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use bbmcp_scenarios::Step;

use crate::generator::{is_edit, list};

#[derive(Default)]
pub struct Tally {
    pub calls: usize,
    pub succeeded: usize,
    pub person_actions: usize,
    /// Successful calls of each editing tool, of each operation of `edit_model`, and of undo and redo.
    pub edits: BTreeMap<String, usize>,
}

impl Tally {
    pub fn count(&mut self, step: &Step, succeeded: bool) {
        self.person_actions += usize::from(step.person.is_some() && succeeded);
        let Some(tool) = &step.call else { return };
        self.calls += 1;
        self.succeeded += usize::from(succeeded);
        if !is_edit(step) && tool != "undo" && tool != "redo" {
            return;
        }
        *self.edits.entry(tool.clone()).or_default() += usize::from(succeeded);
        let edits = step.args.iter().filter(|_| succeeded).flat_map(|args| list(&args["edits"]));
        for operation in BTreeSet::from_iter(edits.filter_map(|edit| edit["op"].as_str())) {
            *self.edits.entry(format!("{tool} {operation}")).or_default() += 1;
        }
    }

    pub fn success_share(&self) -> f64 {
        self.succeeded as f64 / self.calls.max(1) as f64
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { calls, succeeded, person_actions, edits } = self;
        let percent = self.success_share() * 100.0;
        writeln!(
            formatter,
            "{calls} calls, {succeeded} successful ({percent:.1}%), and {person_actions} actions of a person."
        )?;
        writeln!(formatter, "Successful edits:")?;
        edits.iter().try_for_each(|(kind, count)| writeln!(formatter, "{count:>7}  {kind}"))
    }
}
