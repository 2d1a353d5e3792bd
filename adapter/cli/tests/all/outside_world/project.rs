//! A client's edits to an open model, and the rule for what exporting them must do.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use super::{
    facts::{self, Facts, Part, Reading},
    generated::{Model, SIDES, TIMES, corner},
    outsiders::height,
};

/// Each carries a number that nothing had before, so that a value tells who wrote it.
#[derive(Clone, Debug)]
pub enum Edit {
    Move(String, u32),
    Paint(String, &'static str, u32),
    AddCube(u32),
    Repack,
    Turn(String, &'static str, u32),
    AddClip(u32),
    DeleteClip(String),
}

/// A part's value, or its absence.
type State = Option<String>;

impl Edit {
    pub fn invent(view: &Facts, fresh: u32, dice: &mut Rng) -> Self {
        let cube = dice.choice(cubes(view)).expect("no edit removes a cube");
        let (clips, side) = (clips(view), SIDES[dice.usize(..6)]);
        match (dice.u8(..20), dice.choice(clips.clone())) {
            (0..2, _) => Self::Repack,
            (2..4, _) => Self::AddCube(fresh),
            (4..8, Some(clip)) => Self::Turn(clip, TIMES[dice.usize(..2)], fresh),
            (8, Some(_)) => Self::AddClip(fresh),
            (9, Some(clip)) if clips.len() > 1 => Self::DeleteClip(clip),
            (roll, _) if roll % 2 == 0 => Self::Move(cube, fresh),
            _ => Self::Paint(cube, side, fresh),
        }
    }

    /// Whether what it edits is there.
    pub fn suits(&self, view: &Facts) -> bool {
        match self {
            Self::Move(cube, _) | Self::Paint(cube, ..) => cubes(view).contains(cube),
            Self::Turn(clip, ..) => clips(view).contains(clip),
            Self::DeleteClip(clip) => clips(view).contains(clip) && clips(view).len() > 1,
            Self::AddCube(_) | Self::Repack | Self::AddClip(_) => true,
        }
    }

    pub fn calls(&self, model: &Model) -> Vec<(&'static str, Value)> {
        let target = |cube: &str| if model.mob.is_some() { format!("{cube}/0") } else { cube.to_owned() };
        let shape = |mut edit: Value, cube: &str, fresh: u32| {
            let from = corner(model, cube, height(fresh));
            (edit["from"], edit["to"]) = (json!(from), json!(from.map(|least| least + 2.0)));
            ("edit_model", json!({"edits": [edit]}))
        };
        let paint = |cube: &str, sides: &[&str], fresh: u32| {
            let stroke = json!({"op": "rect", "target": target(cube), "faces": sides, "color": format!("#cc{fresh:02x}00")});
            ("paint_texture", json!({"strokes": [stroke]}))
        };
        let keys = |times: &[&str], fresh: u32| {
            let key = |time: &&str| json!({"time": time.parse::<f64>().unwrap(), "value": [fresh, 0, 0]});
            json!({"c0": {"rotation": Vec::from_iter(times.iter().map(key))}})
        };
        let upsert = "upsert_geckolib_animation";
        match self {
            Self::Move(cube, fresh) => {
                vec![shape(json!({"op": "cube", "target": target(cube)}), cube, *fresh)]
            }
            Self::Paint(cube, side, fresh) => vec![paint(cube, &[side], *fresh)],
            Self::AddCube(fresh) => {
                let (cube, op) = (format!("n{fresh}"), if model.mob.is_some() { "bone" } else { "cube" });
                let mut painting = paint(&cube, &SIDES, *fresh);
                if model.mob.is_none() {
                    painting.1["texture"] = "#all".into();
                }
                vec![shape(json!({"op": op, "name": cube}), &cube, *fresh), painting]
            }
            Self::Repack if model.mob.is_some() => vec![("pack_uv", json!({"share": false}))],
            Self::Repack => vec![("pack_uv", json!({"share": false, "texture": "#all"}))],
            Self::Turn(clip, time, fresh) => {
                vec![(upsert, json!({"name": clip, "merge": "keyframes", "bones": keys(&[time], *fresh)}))]
            }
            Self::AddClip(fresh) => {
                vec![(
                    upsert,
                    json!({"name": format!("made_{fresh}"), "length": 1, "bones": keys(&TIMES, *fresh)}),
                )]
            }
            Self::DeleteClip(clip) => vec![("delete_geckolib_animation", json!({"name": clip}))],
        }
    }

    fn effects(&self, model: &Model) -> Vec<(Part, State)> {
        let place = |cube: &str, fresh: u32| {
            (Part::Place { cube: cube.into() }, Some(facts::place(corner(model, cube, height(fresh)))))
        };
        let face = |cube: &str, side, fresh: u32| {
            (Part::Face { cube: cube.into(), side }, Some(facts::look([[0xcc, fresh as u8, 0, 255]; 4])))
        };
        let key = |clip: &str, time: &str, fresh: Option<u32>| {
            (
                Part::Keyframe { clip: clip.into(), time: time.into() },
                fresh.map(|fresh| facts::turn(fresh.into())),
            )
        };
        match self {
            Self::Move(cube, fresh) => vec![place(cube, *fresh)],
            Self::Paint(cube, side, fresh) => vec![face(cube, *side, *fresh)],
            Self::AddCube(fresh) => {
                let cube = format!("n{fresh}");
                SIDES
                    .map(|side| face(&cube, side, *fresh))
                    .into_iter()
                    .chain([place(&cube, *fresh)])
                    .collect()
            }
            Self::Repack => Vec::new(),
            Self::Turn(clip, time, fresh) => vec![key(clip, time, Some(*fresh))],
            Self::AddClip(fresh) => {
                TIMES.map(|time| key(&format!("made_{fresh}"), time, Some(*fresh))).into()
            }
            Self::DeleteClip(clip) => TIMES.map(|time| key(clip, time, None)).into(),
        }
    }
}

fn cubes(view: &Facts) -> Vec<String> {
    view.keys()
        .filter_map(|part| if let Part::Place { cube } = part { Some(cube.clone()) } else { None })
        .collect()
}

fn clips(view: &Facts) -> Vec<String> {
    let names =
        view.keys().filter_map(|part| if let Part::Keyframe { clip, .. } = part { Some(clip) } else { None });
    BTreeSet::from_iter(names.cloned()).into_iter().collect()
}

pub struct Project {
    /// Its place among the mod's models.
    pub model: usize,
    pub tab: Value,
    /// What the tab holds.
    pub view: Facts,
    /// Since the last export.
    pub edits: Vec<Edit>,
    /// What the tab held at its opening and at each export.
    earlier_views: Vec<Facts>,
    /// The disk after the last of those.
    base: Reading,
    /// The disk at moments when the editor may have loaded its textures again.
    glimpses: Vec<Reading>,
    /// The disk's layout or pixels have been others than the tab's.
    has_other_layout: bool,
    has_other_pixels: bool,
    has_touched_texture: bool,
    has_moved_faces: bool,
}

/// What an export may do.
#[derive(Default)]
pub struct Rule {
    /// What each of the project's own parts may be afterwards. Every other part stays as it is.
    pub outcomes: BTreeMap<Part, Vec<State>>,
    /// A part that both sides have changed since the base.
    pub conflict: Option<Part>,
    pub may_refuse: bool,
    pub meets_outside_changes: bool,
}

impl Project {
    pub fn opened(model: usize, tab: Value, disk: &Reading) -> Self {
        Self {
            model,
            tab,
            view: disk.facts.clone(),
            edits: Vec::new(),
            earlier_views: vec![disk.facts.clone()],
            base: disk.clone(),
            glimpses: Vec::new(),
            has_other_layout: false,
            has_other_pixels: false,
            has_touched_texture: false,
            has_moved_faces: false,
        }
    }

    pub fn note(&mut self, edit: Edit, model: &Model) {
        for (part, state) in edit.effects(model) {
            match state {
                Some(value) => self.view.insert(part, value),
                None => self.view.remove(&part),
            };
        }
        self.has_moved_faces |= matches!(edit, Edit::Repack | Edit::AddCube(_));
        self.has_touched_texture |= self.has_moved_faces || matches!(edit, Edit::Paint(..));
        self.edits.push(edit);
    }

    pub fn glimpse(&mut self, disk: Reading) {
        self.has_other_layout |= disk.layout != self.base.layout;
        self.has_other_pixels |= disk.images != self.base.images;
        self.glimpses.push(disk);
    }

    pub fn rule(&self, disk: &Reading) -> Rule {
        let (opened, exported) = (&self.earlier_views[0], &self.earlier_views[self.earlier_views.len() - 1]);
        let mut rule = Rule { meets_outside_changes: disk.facts != self.base.facts, ..Rule::default() };
        for part in BTreeSet::from_iter(self.earlier_views.iter().chain([&self.view]).flat_map(Facts::keys)) {
            let (mine, theirs) = (self.view.get(part), disk.facts.get(part));
            let is_edited = mine != exported.get(part);
            let was_mine = self.earlier_views.iter().any(|view| view.get(part) == theirs);
            let outcomes = match () {
                () if mine == theirs => continue,
                () if is_edited => {
                    rule.may_refuse |= theirs != exported.get(part);
                    let glimpses = self.glimpses.iter().filter(|_| matches!(part, Part::Face { .. }));
                    let mut known = glimpses.map(|glimpse| glimpse.facts.get(part));
                    rule.may_refuse |= known.clone().any(|state| state != theirs);
                    if !was_mine && theirs != self.base.facts.get(part) && known.all(|state| state != theirs)
                    {
                        rule.conflict = Some(part.clone());
                    }
                    vec![mine]
                }
                // A deleted clip that has come back with somebody's changes is theirs.
                () if mine.is_none() && self.has_changed_sibling(part, disk) => vec![mine, theirs],
                // A checkout has taken back what was exported. Success must mean that it is there again.
                () if theirs == opened.get(part) => vec![mine],
                // It went back to an export in between, which may as well have been meant.
                () if was_mine => vec![mine, theirs],
                () => continue,
            };
            rule.may_refuse |= !is_edited;
            rule.outcomes.insert(part.clone(), outcomes.into_iter().map(|state| state.cloned()).collect());
        }
        // Pixels that one side painted cannot always follow faces that the other side moved.
        rule.may_refuse |=
            self.has_touched_texture && (self.has_other_layout || disk.layout != self.base.layout);
        rule.may_refuse |= self.has_moved_faces && (self.has_other_pixels || disk.images != self.base.images);
        rule
    }

    fn has_changed_sibling(&self, part: &Part, disk: &Reading) -> bool {
        let Part::Keyframe { clip, .. } = part else { return false };
        TIMES.iter().map(|time| Part::Keyframe { clip: clip.clone(), time: time.to_string() }).any(
            |sibling| self.earlier_views.iter().all(|view| view.get(&sibling) != disk.facts.get(&sibling)),
        )
    }

    pub fn parts_ever_edited(&self) -> BTreeSet<Part> {
        let views = || self.earlier_views.iter().chain([&self.view]);
        let varies = |part: &&Part| views().any(|view| view.get(part) != self.view.get(part));
        views().flat_map(Facts::keys).filter(varies).cloned().collect()
    }

    /// After a race, `after` holds the other export too.
    pub fn note_export(&mut self, before: &Reading, after: &Reading, was_race: bool) {
        self.has_other_layout |=
            before.layout != self.base.layout || was_race && before.layout != after.layout;
        self.has_other_pixels |=
            before.images != self.base.images || was_race && before.images != after.images;
        self.earlier_views.push(self.view.clone());
        self.edits.clear();
        self.base = after.clone();
    }
}
