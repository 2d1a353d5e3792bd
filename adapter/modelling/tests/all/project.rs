//! A project that takes wire edits by the protocol's rules, and panics on any that an editor would refuse.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use bbmcp_modelling::batch::{Op, needs};
use bbmcp_modelling::paint::{Job, PaintReport, Stroke};
use bbmcp_modelling::reading::{Alone, Loaded, Whole};
use bbmcp_modelling::{Draft, Outcome, PackOptions, PackReport, Which};
use bbmcp_protocol::*;
use bbmcp_scene::glam::{DVec2, DVec3};
use bbmcp_scene::{Rig, decode_png, derive_box_uv, texture_frames};
use image::RgbaImage;
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    pub model: Snapshot,
    pub images: HashMap<Uuid, RgbaImage>,
}

impl Project {
    pub fn java() -> Self {
        Self::new(Format::Java, Features::JAVA)
    }

    pub fn geckolib() -> Self {
        Self::new(Format::GeckoLib, Features::GECKOLIB)
    }

    fn new(format: Format, features: Features) -> Self {
        let java_block_version = if features.bone_rig { "" } else { "1.21.11" }.to_owned();
        let settings = Settings {
            resolution: [16, 16],
            box_uv: features.box_uv,
            java_block_version,
            ..Settings::default()
        };
        let tab = Tab { format, name: "Thing".to_owned(), ..Tab::default() };
        Self { model: Snapshot { tab, features, settings, ..Snapshot::default() }, images: HashMap::new() }
    }

    pub fn with(mut self, edits: Value) -> Self {
        self.edit(edits).unwrap();
        self
    }

    pub fn draft(&self) -> Draft<Whole> {
        self.draft_of(self.model.clone())
    }

    /// Edits a draft that holds only what the edits say that they need.
    pub fn edit_in_part(&mut self, edits: Value) -> Result<(), Error> {
        let ops: Vec<Op> = serde_json::from_value(edits).unwrap();
        let (read, mut part) = (needs(&ops), self.model.clone());
        let picks = |pick: &Pick, uuid: &Uuid| {
            let Pick::Within(names) = pick else { return true };
            let node = |uuid: &Uuid| lookup::find(&self.model.outline, uuid).ok();
            std::iter::successors(node(uuid), |inner| node(inner.parent.as_ref()?))
                .any(|node| names.contains(&node.name))
        };
        part.outline.retain(|node| picks(&read.outline, &node.uuid));
        part.cubes.retain(|cube| picks(&read.cubes, &cube.uuid));
        let mut draft = self.draft_of(part);
        draft.run_batch(&ops)?;
        draft.finish()?.edits.into_iter().for_each(|edit| self.apply(edit));
        self.sort();
        Ok(())
    }

    fn draft_of(&self, snapshot: Snapshot) -> Draft<Whole> {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let mut draft = Draft::new(snapshot, || format!("uuid-{}", NEXT.fetch_add(1, Ordering::Relaxed)));
        for (uuid, image) in &self.images {
            draft.load(draft.want_pixels(uuid), vec![Some(image.clone())]);
        }
        draft
    }

    pub fn change<T>(
        &mut self,
        change: impl FnOnce(&mut Draft<Whole>) -> Result<T, Error>,
    ) -> Result<(T, Outcome), Error> {
        let mut draft = self.draft();
        let (result, outcome) = (change(&mut draft)?, draft.finish()?);
        outcome.edits.iter().for_each(|edit| self.apply(edit.clone()));
        self.sort();
        Ok((result, outcome))
    }

    pub fn edit(&mut self, edits: Value) -> Result<Outcome, Error> {
        let ops: Vec<Op> = serde_json::from_value(edits).unwrap();
        let run = |draft: &mut Draft<Whole>| {
            draft.run_batch(&ops)?;
            let Some(texture) = draft.outgrown_texture() else { return Ok(()) };
            let texture = draft.load(draft.want_layout(&texture), Vec::new());
            draft.refit_outgrown(&texture)
        };
        Ok(self.change(run)?.1)
    }

    pub fn paint(&mut self, strokes: Value) -> Result<PaintReport, Error> {
        self.paint_on(None, strokes)
    }

    pub fn paint_on(&mut self, texture: Option<&str>, strokes: Value) -> Result<PaintReport, Error> {
        let strokes: Vec<Stroke> = serde_json::from_value(strokes).unwrap();
        let palette =
            serde_json::from_value(json!({"r": "#f00", "g": "#0f0", "b": "#00f", "w": "#fff"})).unwrap();
        let job = Job { strokes, palette, ..Job::default() };
        let paint = |draft: &mut Draft<Whole>| {
            let texture = draft.choose_or_add_texture(texture, None)?;
            let texture = draft.load(Job::wants(draft, &texture), Vec::new());
            job.paint(draft, &texture)
        };
        Ok(self.change(paint)?.0)
    }

    pub fn pack(&mut self, which: &Which, options: PackOptions) -> Result<PackReport, Error> {
        let first = self.model.textures.first().map(|texture| texture.uuid.clone());
        let pack = |draft: &mut Draft<Whole>| {
            let texture = draft.choose_or_add_texture(first.as_deref(), None)?;
            let texture = draft.load(draft.want_layout(&texture), Vec::new());
            draft.ensure_pixels(&texture)?;
            draft.pack(&texture, which, options)
        };
        Ok(self.change(pack)?.0)
    }

    pub fn cube(&self, name: &str) -> &Cube {
        lookup::find(&self.model.cubes, name).unwrap()
    }

    pub fn group(&self, name: &str) -> &Group {
        lookup::find(&self.model.groups, name).unwrap()
    }

    pub fn rig(&self) -> Rig<'_> {
        Rig::rest(self.model.features, &self.model.groups)
    }

    /// Such as `body(body head(skull))`.
    pub fn tree(&self) -> String {
        self.branch(None)
    }

    fn branch(&self, parent: Option<&Uuid>) -> String {
        let children = self.model.outline.iter().filter(|node| node.parent.as_ref() == parent);
        let show = |node: &Node| match node.kind {
            NodeKind::Group => format!("{}({})", node.name, self.branch(Some(&node.uuid))),
            _ => node.name.clone(),
        };
        children.map(show).collect::<Vec<_>>().join(" ")
    }

    /// The colour that a face shows `at` a fraction of its width and height.
    pub fn colour(&self, cube: &Cube, side: Side, at: DVec2) -> [u8; 4] {
        let shown = self.model.textures.iter().find(|texture| texture.shown).map(|texture| &texture.uuid);
        let Some(image) = shown.or(cube.face(side).texture.as_ref()).and_then(|uuid| self.images.get(uuid))
        else {
            return [0; 4];
        };
        let resolution = self.model.settings.resolution;
        let frames = texture_frames(image.dimensions().into(), resolution);
        let size = DVec2::new(image.width().into(), (image.height() / frames).into());
        let pixel =
            self.rig().quads(cube)[side as usize].uv(at) * size / DVec2::from(resolution.map(f64::from));
        image.get_pixel(pixel.x as u32, pixel.y as u32).0
    }

    /// A face of whole units, as `r`, `g`, `b`, `w`, `.` for transparent and `?` for the rest.
    pub fn rows(&self, name: &str, side: Side) -> String {
        let cube = self.cube(name);
        let [origin, right, below, _] = self.rig().quads(cube)[side as usize].corners;
        let size = DVec2::new(origin.distance(right), origin.distance(below)).round();
        let cell =
            |x: u32, y: u32| match self.colour(cube, side, (DVec2::new(x.into(), y.into()) + 0.5) / size) {
                [_, _, _, 0] => '.',
                [255, 0, 0, _] => 'r',
                [0, 255, 0, _] => 'g',
                [0, 0, 255, _] => 'b',
                [255, 255, 255, _] => 'w',
                _ => '?',
            };
        let rows = (0..size.y as u32).map(|y| (0..size.x as u32).map(|x| cell(x, y)).collect::<String>());
        rows.collect::<Vec<_>>().join("/")
    }

    /// Points all over the cube's surface, with their colours.
    pub fn look(&self, cube: &Cube) -> Vec<(DVec3, [u8; 4])> {
        let quads = self.rig().quads(cube);
        let steps = [0.03, 0.21, 0.43, 0.57, 0.79, 0.97];
        let sides = Side::ALL
            .into_iter()
            .filter(|side| !cube.face(*side).disabled && quads[*side as usize].area() > 1e-9);
        let points = sides
            .flat_map(|side| steps.into_iter().flat_map(move |x| steps.map(|y| (side, DVec2::new(x, y)))));
        points.map(|(side, at)| (quads[side as usize].point(at), self.colour(cube, side, at))).collect()
    }

    /// Gives every pixel of every texture a colour of its own, so that any mistake in moving paint shows.
    pub fn scribble(&mut self) {
        for (number, texture) in self.model.textures.iter().enumerate() {
            for (x, y, pixel) in self.images.get_mut(&texture.uuid).unwrap().enumerate_pixels_mut() {
                pixel.0 = [x as u8, y as u8, number as u8, 255];
            }
        }
    }

    fn place(&mut self, node: Node, before: Option<&Uuid>) {
        let outline = &mut self.model.outline;
        let mut above = node.parent.clone();
        while let Some(uuid) = above {
            assert_ne!(uuid, node.uuid, "a group is put inside itself");
            above =
                outline.iter().find(|other| other.uuid == uuid).expect("the parent exists").parent.clone();
        }
        outline.retain(|other| other.uuid != node.uuid);
        let before =
            outline.iter().position(|other| Some(&other.uuid) == before && other.parent == node.parent);
        outline.insert(before.unwrap_or(outline.len()), node);
    }

    fn put(&mut self, uuid: &Uuid, name: &str, parent: &Option<Uuid>, kind: NodeKind) {
        let node = Node { uuid: uuid.clone(), name: name.to_owned(), kind, parent: parent.clone() };
        match self.model.outline.iter_mut().find(|old| old.uuid == *uuid && old.parent == *parent) {
            Some(old) => *old = node,
            None => self.place(node, None),
        }
    }

    fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::PutCube(mut cube) => {
                derive_box_uv(&mut cube);
                self.put(
                    &cube.uuid,
                    &cube.name,
                    &cube.parent,
                    if cube.stand_in { NodeKind::Other } else { NodeKind::Cube },
                );
                self.model.cubes.push(*cube);
            }
            Edit::PutGroup(group) => {
                self.put(&group.uuid, &group.name, &group.parent, NodeKind::Group);
                self.model.groups.push(group);
            }
            Edit::PutLocator(locator) => {
                self.put(&locator.uuid, &locator.name, &locator.parent, NodeKind::Locator);
                self.model.locators.push(locator);
            }
            Edit::Move { uuid, parent, before } => {
                let node = lookup::find(&self.model.outline, &uuid).unwrap().clone();
                self.place(Node { parent, ..node }, before.as_ref());
            }
            Edit::Remove(uuid) => {
                lookup::find(&self.model.outline, &uuid).unwrap();
                self.model.outline.retain(|node| node.uuid != uuid);
                self.sort();
            }
            Edit::PutTexture { mut texture, image } => {
                if let Some(TextureImage::Png(png)) = image {
                    self.images.insert(texture.uuid.clone(), decode_png(&png.decode().unwrap()).unwrap());
                }
                texture.size =
                    self.images.get(&texture.uuid).map_or([0; 2], |image| image.dimensions().into());
                texture.error = (texture.size == [0; 2]).then_some(TextureError::FailedToLoad);
                match self.model.textures.iter_mut().find(|old| old.uuid == texture.uuid) {
                    Some(old) => *old = texture,
                    None => self.model.textures.push(texture),
                }
            }
            Edit::RemoveTexture(uuid) => {
                self.sort();
                assert!(
                    self.model
                        .cubes
                        .iter()
                        .flat_map(|cube| &cube.faces)
                        .all(|face| face.texture != Some(uuid.clone()))
                );
                self.model.textures.retain(|texture| texture.uuid != uuid);
                self.images.remove(&uuid);
            }
            Edit::PutSettings(settings) => self.model.settings = *settings,
            Edit::PutClip(_) | Edit::RemoveClip(_) => unreachable!("a draft has no clips"),
        }
    }

    /// Leaves what hangs from the root, depth first, each element as it was last put.
    fn sort(&mut self) {
        let model = &mut self.model;
        let children = |parent: Option<&Uuid>| {
            model
                .outline
                .iter()
                .rev()
                .filter(|node| node.parent.as_ref() == parent)
                .cloned()
                .collect::<Vec<_>>()
        };
        let (mut outline, mut pending) = (Vec::new(), children(None));
        while let Some(node) = pending.pop() {
            pending.extend(children(Some(&node.uuid)));
            outline.push(node);
        }
        macro_rules! follow {
            ($list:ident: $kind:ident) => {
                model.$list = outline
                    .iter()
                    .filter_map(|node| {
                        let last = model.$list.iter().rfind(|it| it.uuid == node.uuid)?;
                        Some($kind { parent: node.parent.clone(), ..last.clone() })
                    })
                    .collect();
            };
        }
        follow!(cubes: Cube);
        follow!(groups: Group);
        follow!(locators: Locator);
        model.outline = outline;
        model.counts.cubes = model.cubes.iter().filter(|cube| !cube.stand_in).count() as u32;
        model.counts.groups = model.groups.len() as u32;
    }
}

/// A project's drafts have all its images already.
pub fn loaded(draft: &mut Draft<Whole>, texture: &Uuid) -> Loaded<Alone> {
    draft.load(draft.want_pixels(texture), Vec::new())
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, Error>, code: ErrorCode, words: &str) {
    let error = outcome.unwrap_err();
    assert!(error.code == code && error.message.contains(words), "{error}");
}
