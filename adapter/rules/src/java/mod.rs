//! Java block and item models. These rules were read in the game's deserialisers, not run.

mod display;
mod element;
mod links;
mod needs;
mod references;

pub use bbmcp_assets::index::Usage;
pub use links::{Assets, Links, NoAssets};
pub use needs::{
    COORDINATE_RANGE, Need, block_version, cube_need, light_need, rotation_need, set_shade, shade_key,
    shade_need,
};

use crate::{
    Check, Game, Report, Version,
    json::{self, Node, Shape},
    report::{At, Effect, Rule},
};

const STRUCTURE: Rule = (Check::JavaStructure, Effect::Rejected);
const ITEM_DEFINITIONS: Version = Version(1, 21, 4);

/// Checks a model. `path` is where it lies below `assets/`, if it does. Without a Minecraft version, whatever
/// the newest game loads passes.
pub fn check(text: &str, game: Game, path: Option<&str>, assets: &dyn Assets) -> Report {
    let mut report = Report::new("The game refuses the model and shows the purple and black cube.");
    if let Some(root) = json::read(text, game, &mut report)
        && report.expect(STRUCTURE, At::default(), &root, "The file", Shape::Object)
    {
        Checker { game, path, assets, report: &mut report }.model(&root);
    }
    report
}

struct Checker<'a> {
    game: Game,
    path: Option<&'a str>,
    assets: &'a dyn Assets,
    report: &'a mut Report,
}

impl Checker<'_> {
    fn model(&mut self, root: &Node) {
        let at = At::default();
        self.report.optional(STRUCTURE, at, root, "parent", Shape::Text);
        self.report.optional(STRUCTURE, at, root, "textures", Shape::Object);
        self.report.optional(STRUCTURE, at, root, "ambientocclusion", Shape::Flag);
        if let Some(light) =
            root.get("gui_light").filter(|light| !matches!(light.text(), Some("front" | "side")))
        {
            self.report.add(
                STRUCTURE,
                at.on(light.span),
                format!("`gui_light` is {}.", light.describe()),
                "Use \"front\" or \"side\".",
            );
        }
        // A mod's own loader may read elements in any way.
        if root.get("loader").is_none() {
            let elements = self.report.optional(STRUCTURE, at, root, "elements", Shape::Array);
            elements
                .map(Node::items)
                .unwrap_or_default()
                .iter()
                .enumerate()
                .for_each(|(index, element)| self.element(element, index));
        }
        self.display(root);
        self.references(root);
        if self.game.is_at_least(ITEM_DEFINITIONS) {
            self.retired(root);
        }
    }

    fn retired(&mut self, root: &Node) {
        if let Some(overrides) = root.member("overrides") {
            let problem = format!("From Minecraft {ITEM_DEFINITIONS} the game ignores `overrides`.");
            self.report.warn(
                Check::JavaVersion,
                At::default().on(overrides.key_span),
                problem,
                "Choose the model in items/<id>.json.",
            );
        }
        if let Some(parent) = root
            .get("parent")
            .filter(|parent| matches!(parent.text(), Some("builtin/entity" | "minecraft:builtin/entity")))
        {
            let problem = format!("From Minecraft {ITEM_DEFINITIONS} there is no builtin/entity.");
            let repair =
                "Remove the parent, and name a special model, such as geckolib:geckolib, in items/<id>.json.";
            self.report.warn(Check::JavaVersion, At::default().on(parent.span), problem, repair);
        }
    }
}

/// An element's name, or else its place in the list.
fn element_name<'a>(element: &'a Node, index: usize) -> std::borrow::Cow<'a, str> {
    element.get("name").and_then(Node::text).map_or_else(|| format!("elements[{index}]").into(), Into::into)
}
