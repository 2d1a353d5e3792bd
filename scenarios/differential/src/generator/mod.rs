//! Draws tool calls and a person's actions, valid and invalid. The same seed and answers give the same steps.

mod batch;
mod clips;
mod editing;
mod painting;
mod values;
mod workspace;
mod world;

use std::cell::RefCell;

use bbmcp_protocol::PersonAction;
use bbmcp_scenarios::{Reply, Step};
use serde_json::{Value, json};

use world::World;
pub(crate) use world::list;

/// How to draw the arguments of one tool.
struct Recipe {
    tool: &'static str,
    weight: usize,
    is_edit: bool,
    /// Gives none where the call would make no sense.
    arguments: fn(&Generator) -> Option<Value>,
}

impl Recipe {
    const fn edit(tool: &'static str, weight: usize, arguments: fn(&Generator) -> Option<Value>) -> Self {
        Self { tool, weight, is_edit: true, arguments }
    }

    const fn other(tool: &'static str, weight: usize, arguments: fn(&Generator) -> Option<Value>) -> Self {
        Self { tool, weight, is_edit: false, arguments }
    }
}

fn recipes() -> impl Iterator<Item = &'static Recipe> {
    [
        workspace::OPENING,
        workspace::RECIPES,
        editing::RECIPES,
        batch::RECIPES,
        painting::RECIPES,
        clips::RECIPES,
    ]
    .into_iter()
    .flatten()
}

/// Whether a successful call is one undo step.
pub fn is_edit(step: &Step) -> bool {
    let only_writes = step.args.as_ref().is_some_and(|args| args["action"] == "write");
    !only_writes && recipes().any(|recipe| recipe.is_edit && step.call.as_deref() == Some(recipe.tool))
}

pub struct Generator {
    dice: RefCell<fastrand::Rng>,
    world: World,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self {
            dice: fastrand::Rng::with_seed(seed).into(),
            world: World { lacks_scope: true, ..World::default() },
        }
    }

    /// Takes note of what a step gave, and of the selected tab after it.
    pub fn learn(&mut self, step: &Step, reply: Option<&Reply>, project: &Value) {
        self.world.learn(step, reply, project);
    }

    pub fn step(&self) -> Step {
        let world = &self.world;
        if world.files.is_empty() {
            return Step {
                files: serde_json::from_value(self.first_files()).unwrap_or_default(),
                ..Step::default()
            };
        }
        if self.chance(if world.lacks_scope { 80 } else { 0 }) || self.below(300) == 0 {
            return self.proposal();
        }
        if world.lacks_geckolib && self.chance(40) {
            return Step::person(&PersonAction::EnableGeckolib(true));
        }
        if world.must_look && self.chance(85) {
            return Step::call("get_project_state", json!({}));
        }
        match self.chance(8).then(|| self.person()).flatten() {
            Some(action) => Step::person(&action),
            None if !world.is_open() && self.chance(85) => self.call(&Vec::from_iter(workspace::OPENING)),
            None => self.call(&Vec::from_iter(recipes())),
        }
    }

    fn call(&self, recipes: &[&Recipe]) -> Step {
        let lots: Vec<_> =
            recipes.iter().flat_map(|recipe| std::iter::repeat_n(*recipe, recipe.weight)).collect();
        loop {
            let recipe = self.one_of(&lots);
            let Some(mut arguments) = (recipe.arguments)(self) else { continue };
            if self.chance(7) {
                self.spoil(&mut arguments);
            }
            return Step { may_fail: true, ..Step::call(recipe.tool, arguments) };
        }
    }
}
