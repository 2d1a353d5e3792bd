//! One mod, its clients and its outsiders, a step at a time.

use std::{collections::BTreeSet, fs, path::Path, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use bbmcp_scenarios::{Reply, Rig, Session};
use fastrand::Rng;
use serde_json::json;
use walkdir::WalkDir;

use super::{
    Tally,
    client::Client,
    facts::{self, Reading},
    generated::{Model, Tree, generate},
    outsiders,
    project::{Edit, Project, Rule},
};
use crate::suites::command;

pub struct World<'a> {
    /// Two share the session's editor, and the last is headless.
    clients: Vec<Client>,
    session: Session,
    dice: Rng,
    models: Vec<Model>,
    /// What must be on disk.
    tree: Tree,
    commits: Vec<Tree>,
    numbers_used: u32,
    pub story: Vec<String>,
    tally: &'a mut Tally,
}

/// An export that is under way.
struct Attempt {
    client: usize,
    model: usize,
    rule: Rule,
}

const EXPORT: &str = "export_assets";

impl<'a> World<'a> {
    pub async fn start(rig: &Rig, seed: u64, tally: &'a mut Tally) -> Result<Self> {
        let mut dice = Rng::with_seed(seed);
        let (models, tree) = generate(&mut dice);
        let mut session = rig.session().await?;
        write(&tree, &Tree::new(), session.sandbox.scope().as_ref())?;
        let mut clients = Vec::new();
        for is_headless in [false, false, true] {
            clients.push(Client::start(&mut session, is_headless).await?);
        }
        let commits = vec![tree.clone()];
        Ok(Self { clients, session, dice, models, tree, commits, numbers_used: 0, story: Vec::new(), tally })
    }

    pub async fn step(&mut self) -> Result<()> {
        let client = self.dice.usize(..self.clients.len());
        // Most of the work meets on the first model and on those that share its texture.
        let model = self.dice.usize(..self.models.len() + 2).saturating_sub(2);
        let is_open = self.clients[client].project.is_some();
        match self.dice.u8(..100) {
            0..3 => self.commit(),
            3..8 => self.check_out()?,
            8..17 => self.change_outside("pull", model, outsiders::pull)?,
            17..24 => self.change_outside("artist's save", model, outsiders::repaint)?,
            _ if !is_open => self.open(client, model).await?,
            24..28 => self.open(client, model).await?,
            28..31 => self.restart(client).await?,
            31..34 => self.save_and_reopen(client).await?,
            34..38 => self.kill_exporting(client).await?,
            38..42 => self.export(&[client, (client + 1) % self.clients.len()]).await?,
            42..62 => self.export(&[client]).await?,
            _ => {
                let fresh = self.fresh();
                let view = &self.clients[client].project.as_ref().context("no project")?.view;
                let edit = Edit::invent(view, fresh, &mut self.dice);
                self.edit(client, edit).await?;
            }
        }
        let on_disk = self.read_disk()?;
        ensure!(on_disk == self.tree, "These changed with no export: {:?}", differing(&self.tree, &on_disk));
        self.count("step");
        Ok(())
    }

    fn fresh(&mut self) -> u32 {
        self.numbers_used += 1;
        self.numbers_used
    }

    fn count(&mut self, event: &str) {
        *self.tally.entry(event.to_owned()).or_default() += 1;
    }

    fn tell(&mut self, event: &str, details: String) {
        self.count(event);
        self.story.push(format!("{event}: {details}"));
    }

    fn project(&mut self, client: usize) -> Result<&mut Project> {
        self.clients[client].project.as_mut().context("The client has no project.")
    }

    fn reading(&self, model: usize, tree: &Tree) -> Result<Reading> {
        let (model, text) = (&self.models[model], |file| facts::json_in(tree, file).unwrap_or_default());
        facts::read(model, tree).with_context(|| format!("{} {}", model.file, text(&model.file)))
    }

    /// The mod's own files: no scratch file, and no `.bbmodel`.
    fn read_disk(&self) -> Result<Tree> {
        let root = self.session.sandbox.scope();
        let mut tree = Tree::new();
        let entries = WalkDir::new(format!("{root}/src")).into_iter();
        for entry in entries.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
            let path = entry?.into_path();
            if path.is_file() {
                tree.insert(path.strip_prefix(&root)?.to_string_lossy().replace('\\', "/"), fs::read(&path)?);
            }
        }
        Ok(tree)
    }

    fn put(&mut self, tree: Tree) -> Result<()> {
        write(&tree, &self.tree, self.session.sandbox.scope().as_ref())?;
        self.tree = tree;
        Ok(())
    }

    fn commit(&mut self) {
        self.tell("commit", self.commits.len().to_string());
        self.commits.push(self.tree.clone());
    }

    /// As with git, files that the commit does not know stay.
    fn check_out(&mut self) -> Result<()> {
        let commit = self.dice.usize(self.commits.len().saturating_sub(2)..self.commits.len());
        self.tell("checkout", format!("commit {commit}"));
        let mut tree = self.tree.clone();
        tree.extend(self.commits[commit].clone());
        self.put(tree)
    }

    fn change_outside(
        &mut self,
        event: &str,
        model: usize,
        change: impl Fn(&Model, &Reading, u32, &mut Rng, &mut Tree) -> Result<String>,
    ) -> Result<()> {
        let (now, fresh, mut tree) = (self.reading(model, &self.tree)?, self.fresh(), self.tree.clone());
        let details = change(&self.models[model], &now, fresh, &mut self.dice, &mut tree)?;
        self.tell(event, details);
        self.put(tree)
    }

    async fn open(&mut self, client: usize, model: usize) -> Result<()> {
        let Model { name, file, mob } = self.models[model].clone();
        self.tell("open", format!("client {client}, {name}"));
        if self.clients[client].project.take().is_some() {
            self.clients[client].close().await?;
        }
        let mut args = json!({"path": file});
        mob.iter().for_each(|mob| args["texture_path"] = json!(mob.texture));
        let tab = self.clients[client].open(mob.is_some(), args).await?;
        self.clients[client].project = Some(Project::opened(model, tab, &self.reading(model, &self.tree)?));
        Ok(())
    }

    async fn edit(&mut self, client: usize, edit: Edit) -> Result<()> {
        self.tell("edit", format!("client {client}, {edit:?}"));
        let model = self.project(client)?.model;
        let model = self.models[model].clone();
        for (tool, args) in edit.calls(&model) {
            self.clients[client].call(tool, args).await?;
        }
        self.project(client)?.note(edit, &model);
        Ok(())
    }

    /// The project goes on from its `.bbmodel` as if nothing had happened.
    async fn save_and_reopen(&mut self, client: usize) -> Result<()> {
        let path = json!({"path": format!("projects/{}.bbmodel", self.fresh())});
        self.tell("save and reopen", format!("client {client}"));
        self.clients[client].call("save_project", path.clone()).await?;
        self.clients[client].close().await?;
        self.project(client)?.tab = self.clients[client].open(self.models[0].mob.is_some(), path).await?;
        self.may_reload_textures(client)
    }

    /// Opening a `.bbmodel` loads its linked textures afresh.
    fn may_reload_textures(&mut self, client: usize) -> Result<()> {
        let model = self.project(client)?.model;
        let disk = self.reading(model, &self.tree)?;
        self.project(client)?.glimpse(disk);
        Ok(())
    }

    async fn restart(&mut self, client: usize) -> Result<()> {
        self.tell("restart", format!("client {client}"));
        self.clients[client].adapter.kill().await?;
        let (is_headless, project) = (self.clients[client].is_headless, self.clients[client].project.take());
        self.clients[client] = Client::start(&mut self.session, is_headless).await?;
        // A batch that was cut short is whole once the folder is used again.
        self.clients[client].call("list_files", json!({})).await?;
        if let Some(project) = project.filter(|_| !is_headless) {
            self.clients[client].call("select_project", json!({"project": project.tab})).await?;
            self.clients[client].project = Some(project);
        }
        Ok(())
    }

    fn attempt(&mut self, client: usize) -> Result<Attempt> {
        let model = self.project(client)?.model;
        let disk = self.reading(model, &self.tree)?;
        Ok(Attempt { client, model, rule: self.project(client)?.rule(&disk) })
    }

    /// Has these clients export at the same moment.
    async fn export(&mut self, clients: &[usize]) -> Result<()> {
        let mut attempts: Vec<Attempt> = Vec::new();
        for &client in clients {
            if self.clients[client].project.is_some() {
                attempts.push(self.attempt(client)?);
            }
        }
        // Where both write one part, what is right depends on who came first. Single exports try that.
        if let [first, second] = &attempts[..]
            && first.model == second.model
            && self.touched_by(first).intersection(&self.touched_by(second)).next().is_some()
        {
            attempts.pop();
        }
        let is_race = attempts.len() > 1;
        let mut calls = Vec::new();
        for Attempt { client, .. } in &attempts {
            self.tell(if is_race { "export in a race" } else { "export" }, format!("client {client}"));
            calls.push(self.clients[*client].adapter.start(EXPORT, json!({"overwrite": true})).await?);
        }
        let (mut acknowledged, mut refused) = (Vec::new(), Vec::new());
        for (attempt, call) in attempts.into_iter().zip(calls) {
            let reply = self.clients[attempt.client].adapter.finish(call).await?;
            if reply.is_ok() {
                let warnings = reply.envelope["result"]["warnings"].as_array().into_iter().flatten();
                self.story.extend(warnings.map(|warning| format!("  {warning}")));
                acknowledged.push(attempt);
            } else {
                self.note_refusal(&reply, attempt.rule.may_refuse || is_race)?;
                refused.push(attempt.client);
            }
        }
        self.settle(&acknowledged)?;
        for client in refused {
            self.start_over(client).await?;
        }
        Ok(())
    }

    fn touched_by(&self, attempt: &Attempt) -> BTreeSet<facts::Part> {
        self.clients[attempt.client].project.iter().flat_map(Project::parts_ever_edited).collect()
    }

    fn note_refusal(&mut self, reply: &Reply, is_justified: bool) -> Result<()> {
        let error = &reply.envelope["error"];
        self.tell("refusal", error["message"].to_string());
        ensure!(is_justified, "The export was refused, though nothing is in conflict: {error}");
        ensure!(reply.error_code() == Some("E_FILE_EXISTS"), "That is no refusal of a conflict: {error}");
        Ok(())
    }

    /// The way forward after a refusal: open the files as they are now, edit them again, and export.
    async fn start_over(&mut self, client: usize) -> Result<()> {
        let (model, edits) = (self.project(client)?.model, self.project(client)?.edits.clone());
        self.open(client, model).await?;
        for edit in edits {
            if edit.suits(&self.project(client)?.view) {
                self.edit(client, edit).await?;
            }
        }
        let attempt = self.attempt(client)?;
        self.tell("export", format!("client {client}, once more"));
        self.clients[client].call(EXPORT, json!({"overwrite": true})).await?;
        self.settle(&[attempt])
    }

    /// Kills a client in the middle of an export. A headless one dies with its editor, as that begins to write.
    async fn kill_exporting(&mut self, client: usize) -> Result<()> {
        let attempt = self.attempt(client)?;
        let kills_blockbench =
            self.dice.u8(..6) == 0 && self.session.mock().is_none() && !self.clients[client].is_headless;
        self.tell(
            if kills_blockbench { "kill of Blockbench" } else { "kill" },
            format!("client {client}, exporting"),
        );
        let (root, tree) = (self.session.sandbox.scope(), &self.tree);
        let has_written =
            || tree.iter().any(|(path, old)| fs::read(format!("{root}/{path}")).is_ok_and(|new| new != *old));
        let adapter = &mut self.clients[client].adapter;
        let call = adapter.start(EXPORT, json!({"overwrite": true})).await?;
        let first_write = async {
            // Renames follow each other within microseconds, so it watches closely once scratch files appear.
            let is_hidden = |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with('.');
            while !has_written() {
                match fs::read_dir(&root).into_iter().flatten().flatten().any(is_hidden) {
                    true => tokio::task::yield_now().await,
                    false => tokio::time::sleep(Duration::from_millis(1)).await,
                }
            }
        };
        let delay =
            if self.dice.u8(..3) == 0 { Duration::from_millis(self.dice.u64(..30)) } else { Duration::MAX };
        let is_acknowledged = tokio::select! {
            reply = adapter.finish(call) => reply?.is_ok(),
            _ = tokio::time::timeout(delay, first_write) => false,
        };
        if kills_blockbench {
            self.restart_blockbench().await?;
        }
        self.restart(client).await?;
        if is_acknowledged || self.read_disk()? != self.tree {
            return self.settle(&[attempt]);
        }
        // An export with nothing to write may have gone through, too.
        if self.clients[client].project.is_some() { self.export(&[client]).await } else { Ok(()) }
    }

    async fn restart_blockbench(&mut self) -> Result<()> {
        self.session.kill_blockbench()?;
        self.session.restart_blockbench().await?;
        for client in 0..self.clients.len() {
            if !self.clients[client].is_headless {
                self.clients[client] = Client::start(&mut self.session, false).await?;
            }
        }
        Ok(())
    }

    /// Holds the disk to what these exports, and nothing else, must have made of it.
    fn settle(&mut self, exports: &[Attempt]) -> Result<()> {
        let after = self.read_disk()?;
        let mut allowed = BTreeSet::new();
        for Attempt { model, rule, .. } in exports {
            if let Some(part) = &rule.conflict {
                bail!("The export succeeded, though both sides had changed {part:?}.");
            }
            if rule.meets_outside_changes {
                self.count("export over outside changes");
            }
            // Those who share its texture may be carried along.
            let textures = self.reading(*model, &self.tree)?.images;
            for (other, Model { file, .. }) in self.models.iter().enumerate() {
                let shares =
                    self.reading(other, &self.tree)?.images.keys().any(|it| textures.contains_key(it));
                allowed.extend(shares.then(|| file.clone()));
            }
            allowed.extend(self.models[*model].mob.iter().map(|mob| mob.animations.clone()));
            allowed.extend(textures.into_keys());
        }
        for model in 0..self.models.len() {
            let own: Vec<_> = exports.iter().filter(|export| export.model == model).collect();
            let (old, new) = (self.reading(model, &self.tree)?, self.reading(model, &after)?);
            check_facts(&old, &new, &own).with_context(|| format!("In {}", self.models[model].name))?;
            if own.is_empty() && (old.layout != new.layout || old.images != new.images) {
                self.count("unedited model rendered");
                let [was, is] = [&self.tree, &after].map(|tree| render(&self.models[model], tree));
                ensure!(was? == is?, "{} was not edited, and renders otherwise.", self.models[model].name);
            }
            for export in own {
                self.clients[export.client]
                    .project
                    .iter_mut()
                    .for_each(|it| it.note_export(&old, &new, exports.len() > 1));
            }
            // An exported texture that a checkout has left to nobody may come into use again.
            allowed.extend(new.images.into_keys().filter(|file| !self.commits[0].contains_key(file)));
        }
        let changed = differing(&self.tree, &after);
        let strays: Vec<_> = changed
            .iter()
            .filter(|path| self.tree.contains_key(**path) && !allowed.contains(**path))
            .collect();
        ensure!(strays.is_empty(), "Files were replaced that belong to no exported model: {strays:?}");
        self.tree = after;
        Ok(())
    }
}

fn check_facts(old: &Reading, new: &Reading, exports: &[&Attempt]) -> Result<()> {
    let edited = exports.iter().flat_map(|export| export.rule.outcomes.keys());
    for part in BTreeSet::from_iter(old.facts.keys().chain(new.facts.keys()).chain(edited)) {
        let (was, is) = (old.facts.get(part), new.facts.get(part).cloned());
        match exports.iter().find_map(|export| export.rule.outcomes.get(part)) {
            Some(wanted) => {
                ensure!(wanted.contains(&is), "An acknowledged export left {part:?} {is:?}, not {wanted:?}.")
            }
            None => ensure!(was == is.as_ref(), "{part:?} was not edited, and went from {was:?} to {is:?}."),
        }
    }
    Ok(())
}

fn differing<'a>(old: &'a Tree, new: &'a Tree) -> BTreeSet<&'a String> {
    old.keys().chain(new.keys()).filter(|path| old.get(*path) != new.get(*path)).collect()
}

/// Writes the files of `tree` that differ from `old`.
fn write(tree: &Tree, old: &Tree, root: &Path) -> Result<()> {
    for path in differing(old, tree) {
        fs::create_dir_all(root.join(path).parent().context("no folder")?)?;
        fs::write(root.join(path), &tree[path])?;
    }
    Ok(())
}

/// What the `render` command draws.
fn render(model: &Model, tree: &Tree) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    write(tree, &Tree::new(), folder.path())?;
    let mut arguments = vec!["render", &model.file, "--size", "48", "--out", "picture.png"];
    arguments.extend(model.mob.iter().flat_map(|mob| ["--texture", &mob.texture]));
    command(folder.path(), &arguments).map_err(anyhow::Error::msg)?;
    Ok(fs::read(folder.path().join("picture.png"))?)
}
