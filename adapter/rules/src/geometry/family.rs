//! How bones hang together.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use super::Loader;
use crate::{
    Check, Report,
    json::Node,
    report::{At, Effect, Span, quote, suggestion},
};

struct Link<'a> {
    name: Option<Cow<'a, str>>,
    parent: Option<Cow<'a, str>>,
    name_span: Span,
    parent_span: Span,
}

impl Link<'_> {
    fn at(&self) -> At<'_> {
        self.name.as_deref().map_or_else(At::default, At::named).on(self.parent_span)
    }
}

impl Loader {
    /// Reports on names and parents, and says which bones the game builds.
    pub(super) fn family(&mut self, bones: &[&Node]) -> Vec<bool> {
        let links: Vec<_> = bones
            .iter()
            .map(|bone| {
                let [name, parent] = ["name", "parent"].map(|key| bone.get(key));
                let [name_span, parent_span] =
                    [name, parent].map(|node| node.map_or(bone.opening(), |node| node.span));
                Link {
                    name: name.and_then(Node::scalar),
                    parent: parent.and_then(Node::scalar),
                    name_span,
                    parent_span,
                }
            })
            .collect();
        let gl5 = self.gl5;
        report_repeated_names(
            links.iter().filter_map(|link| Some((link.name.as_deref()?, link.name_span))),
            gl5,
            self.report(),
        );

        let last: HashMap<_, _> =
            links.iter().enumerate().map(|(index, link)| (link.name.as_deref(), index)).collect();
        let mut orphans = false;
        for link in &links {
            let Some(parent) = link.parent.as_deref() else { continue };
            let name = quote(link.name.as_deref().unwrap_or_default());
            let (problem, hint) = match last.get(&Some(parent)) {
                Some(_) if link.name == link.parent => {
                    (format!("The bone {name} is its own parent."), String::new())
                }
                Some(_) => continue,
                None => {
                    let hint = if orphans {
                        String::new()
                    } else {
                        suggestion(parent, links.iter().filter_map(|link| link.name.as_deref()))
                    };
                    (
                        format!(
                            "The bone {name} has the parent {}, and no bone has that name.",
                            quote(parent)
                        ),
                        hint,
                    )
                }
            };
            orphans = true;
            let repair = format!("Name an existing bone, or remove `parent`.{hint}");
            self.report().add((Check::MissingBoneParent, Effect::Rejected), link.at(), problem, repair);
        }
        if orphans {
            return vec![true; bones.len()];
        }
        match built(&links, &last, gl5) {
            Ok(built) => {
                let lost =
                    |(index, link): &(usize, &Link)| !built[*index] && last[&link.name.as_deref()] == *index;
                for (_, link) in links.iter().enumerate().filter(lost) {
                    let problem =
                        "Following this bone's parents never leads to a root, so the game leaves it out.";
                    self.report().add(
                        (Check::MissingBoneParent, Effect::Wrong),
                        link.at(),
                        problem,
                        "Break the circle of parents.",
                    );
                }
                built
            }
            Err(index) => {
                let problem = "Through a repeated name, this bone lies inside itself.";
                self.report().add(
                    (Check::MissingBoneParent, Effect::Rejected),
                    links[index].at(),
                    problem,
                    "Give each bone its own name.",
                );
                vec![true; bones.len()]
            }
        }
    }
}

/// Which bones hang from a root, or the one at which the game would descend for ever. In GeckoLib 4 a name stands
/// for the last bone that has it; in GeckoLib 5, for all of them.
fn built(links: &[Link], last: &HashMap<Option<&str>, usize>, gl5: bool) -> Result<Vec<bool>, usize> {
    let mut children = HashMap::<_, Vec<_>>::new();
    let mut roots = HashMap::new();
    for (index, link) in links.iter().enumerate() {
        let name = link.name.as_deref();
        match link.parent.as_deref() {
            Some(parent) => children.entry(parent).or_default().push(if gl5 { index } else { last[&name] }),
            None => drop(roots.insert((name, gl5.then_some(index)), index)),
        }
    }
    let mut roots: Vec<_> = roots.into_values().collect();
    roots.sort_unstable();

    let mut built = vec![false; links.len()];
    let mut open = HashSet::new();
    let mut pending: Vec<_> = roots.into_iter().map(|root| (root, true)).collect();
    while let Some((index, entering)) = pending.pop() {
        built[index] = true;
        let Some(name) = links[index].name.as_deref().filter(|name| gl5 || last[&Some(*name)] == index)
        else {
            continue;
        };
        if !entering {
            open.remove(name);
        } else if !open.insert(name) {
            return Err(index);
        } else {
            pending.push((index, false));
            pending.extend(children.remove(name).into_iter().flatten().map(|child| (child, true)));
        }
    }
    Ok(built)
}

pub(crate) fn report_repeated_names<'a>(
    names: impl Iterator<Item = (&'a str, Span)>,
    gl5: bool,
    report: &mut Report,
) {
    let (mut exact, mut folded) = (HashSet::new(), HashMap::new());
    for (name, span) in names {
        let (at, repair) = (At::named(name).on(span), "Give each bone its own name.");
        let earlier = *folded.entry(name.to_lowercase()).or_insert(name);
        if !exact.insert(name) {
            let effect = if gl5 {
                "The game draws all of them and animates only one."
            } else {
                "The game puts the last in place of the others."
            };
            report.add(
                (Check::DuplicateBoneNames, Effect::Wrong),
                at,
                format!("Several bones are named {}. {effect}", quote(name)),
                repair,
            );
        } else if earlier != name {
            let problem = format!(
                "The bones {} and {} differ only in case. The game tells them apart, but Blockbench mixes up their animations.",
                quote(earlier),
                quote(name)
            );
            report.warn(Check::DuplicateBoneNames, at, problem, repair);
        }
    }
}
