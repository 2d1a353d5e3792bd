//! A model's parents, texture variables and textures.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use bbmcp_assets::{ResourceId, layout::SEPARATE_ITEM_ATLAS};
use bbmcp_formats::java::{built_in_variables, ends_lineage};
use indexmap::IndexMap;

use super::{Checker, Links, STRUCTURE, Usage, element_name, links};
use crate::{
    Check, Version,
    json::{Member, Node, Shape},
    report::{At, Effect, Rule, quote, suggestion},
};

/// More parents or aliases in a row than this count as a circle.
const MAX_CHAIN: usize = bbmcp_protocol::limits::MAX_PARENTS;
const ATLAS_FOLDERS: Version = Version(1, 19, 3);
const SPRITE_OBJECTS: Version = Version(26, 1, 0);

type Variables<'a> = HashMap<&'a str, &'a str>;

#[derive(Default)]
struct Lineage {
    ancestors: Vec<Arc<Links>>,
    /// The parent whose file is not here.
    beyond: Option<String>,
}

/// The faces that use one variable: the first of them, and their number.
struct Users<'a> {
    first: Option<(usize, &'a Member<'a>)>,
    count: usize,
}

impl Checker<'_> {
    pub(super) fn references(&mut self, root: &Node) {
        let lineage = links::parent(root)
            .map(|(id, node)| self.lineage(id, At::named("parent").on(node.span)))
            .unwrap_or_default();
        let inherited = lineage
            .ancestors
            .iter()
            .rev()
            .flat_map(|links| &links.textures)
            .map(|(key, value)| (key.as_str(), value.as_str()));
        let variables: Variables =
            inherited.chain(links::textures(root).map(|(key, value, _)| (key, value))).collect();

        let mut users = IndexMap::<&str, Users>::new();
        for (element, face, variable) in links::face_textures(root) {
            users.entry(variable).or_insert(Users { first: Some((element, face)), count: 0 }).count += 1;
        }
        if !links::has_elements(root) {
            let from_file = lineage.ancestors.iter().find_map(|links| links.faces.as_ref());
            let built_in =
                lineage.beyond.as_deref().filter(|_| from_file.is_none()).and_then(built_in_variables);
            let inherited = from_file
                .into_iter()
                .flatten()
                .map(String::as_str)
                .chain(built_in.into_iter().flatten().map(|name| name as &str));
            users.extend(inherited.map(|variable| (variable, Users { first: None, count: 1 })));
        }
        let has_loader =
            root.get("loader").is_some() || lineage.ancestors.iter().any(|links| links.has_loader);
        // Another mod's parent may define any variable. The game's own define none that a face of ours would use.
        let is_complete =
            lineage.beyond.as_deref().is_none_or(|id| ResourceId::new(id).namespace() == "minecraft");
        let shown: HashSet<_> =
            users.keys().filter_map(|variable| resolve(&variables, variable).ok()).collect();
        if is_complete && !has_loader {
            self.undefined_variables(root, &users, &variables, &shown);
        }

        let shape_is_known =
            !users.is_empty() && !has_loader && !lineage.beyond.as_deref().is_some_and(ends_lineage);
        self.textures(root, |key, id| !shape_is_known || key == "particle" || shown.contains(id));
        self.mixed_atlases(root, &shown);
    }

    fn lineage(&mut self, parent: &str, at: At) -> Lineage {
        let mut lineage = Lineage { ancestors: Vec::new(), beyond: Some(parent.to_owned()) };
        if !self.id_is_valid(parent, ".json", at) || ends_lineage(parent) {
            return lineage;
        }
        self.missing(
            parent,
            |id| id.model(),
            (Check::JavaMissingParent, Effect::Wrong),
            "the game shows the purple and black cube",
            at,
        );
        while let Some(id) = lineage.beyond.as_deref().filter(|id| !ends_lineage(id)) {
            let path = ResourceId::new(id).model();
            if lineage.ancestors.len() == MAX_CHAIN || self.path == Some(&path) {
                let problem =
                    "The model's parents form a circle, so the game shows the purple and black cube.";
                self.report.add((Check::JavaMissingParent, Effect::Wrong), at, problem, "Break the circle.");
                break;
            }
            let Some(links) = self.assets.links(&path) else { break };
            lineage.beyond.clone_from(&links.parent);
            lineage.ancestors.push(links);
        }
        lineage
    }

    fn id_is_valid(&mut self, id: &str, extension: &str, at: At) -> bool {
        if !ResourceId::new(id).is_valid() {
            let repair =
                "Use only a-z, 0-9, _, -, . and /, as in mymod:block/lamp, and rename the file to match.";
            self.report.add(
                (Check::JavaResourceId, Effect::Rejected),
                at,
                format!("{} is no valid id.", quote(id)),
                repair,
            );
        } else if id.ends_with(extension) {
            let problem = format!("The game adds {extension} to {} itself, and finds nothing.", quote(id));
            self.report.add(
                (Check::JavaResourceId, Effect::Wrong),
                at,
                problem,
                format!("Remove {extension}."),
            );
        } else {
            return true;
        }
        false
    }

    /// Reports a file that should be here and is not, and says whether it did.
    fn missing(
        &mut self,
        text: &str,
        file: fn(ResourceId) -> String,
        rule: Rule,
        consequence: &str,
        at: At,
    ) -> bool {
        let id = ResourceId::new(text);
        let path = file(id);
        if self.assets.exists(&path) {
            return false;
        }
        if id.namespace() != "minecraft" && self.assets.exists(id.namespace()) {
            let repair =
                "Add the file or correct the id. If another resource root holds it, give that root too.";
            self.report.add(
                rule,
                at,
                format!("There is no {}, so {consequence}.", quote(&format!("assets/{path}"))),
                repair,
            );
            return true;
        }
        // The game's own files may share a name with the mod's, so this is never certain.
        let own =
            self.path.and_then(|path| path.split('/').next()).filter(|_| id.written_namespace.is_none());
        let Some(own) =
            own.filter(|own| self.assets.exists(&file(ResourceId { written_namespace: Some(own), ..id })))
        else {
            return false;
        };
        let problem = format!(
            "{} has no namespace, so the game looks for it among its own files. If it is not one of them, {consequence}.",
            quote(text)
        );
        self.report.warn(
            rule.0,
            at,
            problem,
            format!("Write {}, or else begin with minecraft:.", quote(&format!("{own}:{}", id.path))),
        );
        true
    }

    fn undefined_variables(
        &mut self,
        root: &Node,
        users: &IndexMap<&str, Users>,
        variables: &Variables,
        shown: &HashSet<&str>,
    ) {
        let unresolved: Vec<_> = users
            .iter()
            .filter_map(|(variable, users)| Some((*variable, users, resolve(variables, variable).err()?)))
            .collect();
        if unresolved.is_empty() {
            return;
        }
        let usage = self.path.and_then(|path| self.assets.usage(path));
        let mut defined = variables
            .iter()
            .filter(|(key, value)| **key != "particle" && !value.starts_with('#'))
            .map(|(_, value)| *value)
            .peekable();
        let defines_none = defined.peek().is_none();
        // A template leaves variables open, but has no texture to spare.
        let may_be_template = usage != Some(Usage::Drawn) && defined.all(|id| shown.contains(id));
        for (variable, Users { first, count }, undefined) in unresolved {
            let element = first.map(|(index, _)| {
                element_name(&root.get("elements").map(Node::items).unwrap_or_default()[index], index)
            });
            let (at, subject) = match first.zip(element.as_deref()) {
                Some(((_, face), element)) => {
                    let others =
                        if *count > 1 { format!(", like {} more,", count - 1) } else { String::new() };
                    (
                        At::named(element).within(&face.key, face.key_span),
                        format!("The {} face of {}{others}", face.key.escape_debug(), quote(element)),
                    )
                }
                None => (
                    At::named("parent").on(root.get("parent").map_or(root.opening(), |parent| parent.span)),
                    "The parent's shape".into(),
                ),
            };
            let (fault, repair) = match undefined {
                _ if usage == Some(Usage::Parent) && undefined != Some("missing") => continue,
                None => (
                    format!("uses {}, whose aliases form a circle", quote(&format!("#{variable}"))),
                    "Give one of them a texture id.".into(),
                ),
                Some("missing") => {
                    ("has no texture (\"#missing\")".into(), "Give it a texture, or remove the face.".into())
                }
                Some(name) if name.contains([':', '/']) => (
                    format!("names {}, where a variable belongs", quote(name)),
                    "Put the id into `textures`, and use its key.".into(),
                ),
                // A model that defines no texture at all is a template, whoever fills it in.
                Some(_) if defines_none && may_be_template && first.is_some() => continue,
                Some(name) => {
                    let repair = format!(
                        "Define it in `textures`, here or in every child model.{}",
                        suggestion(name, links::textures(root).map(|(key, ..)| key))
                    );
                    (format!("uses {}, which is not defined", quote(&format!("#{name}"))), repair)
                }
            };
            let is_open = undefined.is_some_and(|name| {
                name != "missing" && !name.contains([':', '/']) && name.parse::<u32>().is_err()
            });
            let effect = if may_be_template && (defines_none || is_open) && undefined.is_some() {
                Effect::Doubtful
            } else {
                Effect::Wrong
            };
            self.report.add(
                (Check::JavaTextureVariable, effect),
                at,
                format!("{subject} {fault}, so the game draws it purple and black."),
                repair,
            );
        }
    }

    fn textures(&mut self, root: &Node, is_shown: impl Fn(&str, &str) -> bool) {
        let takes_sprites = self.game.version.is_none_or(|version| version >= SPRITE_OBJECTS);
        for member in root.get("textures").map(Node::members).unwrap_or_default() {
            let value = member.node.get("sprite").filter(|_| takes_sprites).unwrap_or(&member.node);
            self.report.expect(
                STRUCTURE,
                At::named("textures").within(&member.key, value.span),
                value,
                "A texture",
                Shape::Text,
            );
        }
        for (key, text, node) in links::textures(root).filter(|(_, text, _)| !text.starts_with('#')) {
            let at = At::named("textures").within(key, node.span);
            let (effect, consequence) = match is_shown(key, text) {
                true => (Effect::Wrong, "the game draws it purple and black"),
                false => (Effect::Doubtful, "the game logs a warning, though no face uses it"),
            };
            if self.id_is_valid(text, ".png", at)
                && !self.missing(
                    text,
                    |id| id.texture(),
                    (Check::JavaMissingTexture, effect),
                    consequence,
                    at,
                )
            {
                self.outside_atlas(text, at);
            }
        }
    }

    fn outside_atlas(&mut self, text: &str, at: At) {
        let id = ResourceId::new(text);
        let folder = id.path.split_once('/').map(|(folder, _)| folder);
        let matters = self.game.version.map_or(folder.is_none(), |version| version >= ATLAS_FOLDERS);
        let is_the_games = id.namespace() == "minecraft" && (folder.is_some() || id.path == "missingno");
        if matters
            && !is_the_games
            && !matches!(folder, Some("block" | "item"))
            && !self.assets.exists("minecraft/atlases/blocks.json")
        {
            let problem = format!(
                "{} lies outside block/ and item/. From Minecraft {ATLAS_FOLDERS} it is purple and black unless an atlas lists it.",
                quote(text)
            );
            self.report.warn(
                Check::JavaResourceId,
                at,
                problem,
                "Move it there, and name it like mymod:block/lamp.",
            );
        }
    }

    fn mixed_atlases(&mut self, root: &Node, shown: &HashSet<&str>) {
        let uses = |folder| shown.iter().any(|id| ResourceId::new(id).path.starts_with(folder));
        if self.game.is_at_least(SEPARATE_ITEM_ATLAS) && uses("block/") && uses("item/") {
            let at = At::named("textures")
                .on(root.member("textures").map_or(root.opening(), |textures| textures.key_span));
            let problem = format!(
                "The model mixes block/ and item/ textures, which fails as an item from Minecraft {SEPARATE_ITEM_ATLAS}."
            );
            self.report.warn(
                Check::JavaResourceId,
                at,
                problem,
                "Copy the textures into one of the two folders.",
            );
        }
    }
}

/// The texture id that a variable leads to; else the variable that is undefined, or none for a circle.
fn resolve<'a>(variables: &Variables<'a>, mut variable: &'a str) -> Result<&'a str, Option<&'a str>> {
    for _ in 0..MAX_CHAIN {
        let value = variables.get(variable).ok_or(Some(variable))?;
        match value.strip_prefix('#') {
            Some(alias) => variable = alias,
            None => return Ok(value),
        }
    }
    Err(None)
}
