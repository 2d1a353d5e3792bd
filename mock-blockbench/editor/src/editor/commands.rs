//! What each command does.

use bbmcp_protocol::{
    Apply, Binary, Codec, Command, Error, ErrorCode, FileContent, FileWrite, Format, NewTab, OpenTab, Pick,
    Read, ReadPixels, Request, SaveTab, Snapshot, Status, Written, json, raw,
};
use serde_json::value::RawValue;

use super::Editor;
use crate::codecs::{bbmodel, geometry, java};
use crate::files::{Directory, NewFile};
use crate::model::{Model, Simulated};
use crate::tab::{Direction, OpenProject};
use crate::{checks, paths, refuse};

impl Editor {
    /// Gives no answer while the person is being asked.
    pub(super) fn carry_out(
        &mut self,
        request: &Request,
        command: Command,
    ) -> Result<Option<Box<RawValue>>, Error> {
        let client = request.client.as_str();
        let directory = self.scopes.directory(client);
        Ok(Some(match command {
            Command::GetStatus(status) => raw(&Status {
                editor: self.info(),
                scope: self.scopes.status(client),
                recalled: status.recall.map(|call| self.calls.recall(client, call)),
            }),
            Command::ProposeScope(proposal) => {
                return self.scopes.propose(client, request.call, &proposal.path).map(|()| None);
            }
            Command::ReadFile(file) => {
                let (path, content) = directory?.read(&file.path, file.max_bytes)?;
                raw(&FileContent { path: path.into(), content: Binary::encode(content) })
            }
            Command::Locate(locate) => {
                let directory = directory?;
                raw(&Vec::from_iter(locate.paths.iter().map(|path| directory.locate(path))))
            }
            Command::ListFiles(list) => raw(&directory?.list(&list)?),
            Command::WriteFiles(write) => {
                let directory = directory?;
                let files = directory.preflight(&write.files)?;
                if write.check_only {
                    raw(&Vec::from_iter(files.iter().map(NewFile::outcome)))
                } else {
                    let written = directory.commit(&files, self.disk_fault())?;
                    let project = self
                        .tabs
                        .open
                        .iter_mut()
                        .find(|open| Some(&open.tab.uuid) == request.project.as_ref());
                    project.zip(write.base).into_iter().for_each(|(project, base)| project.put_base(base));
                    raw(&written)
                }
            }
            Command::ListTabs(_) => raw(&Vec::from_iter(self.tabs.open.iter().map(|project| &project.tab))),
            Command::SelectTab(select) => raw(&self.tabs.select(client, &select.uuid)?.tab),
            Command::NewTab(tab) => raw(&self.new_tab(client, tab, &directory)?),
            Command::OpenTab(tab) => raw(&self.open_tab(client, tab, &directory?)?),
            Command::SaveTab(save) => raw(&self.save_tab(request, save, directory)?),
            Command::CloseTab(_) => raw(&self.tabs.close(request)?),
            Command::Read(read) => match self.tabs.current(request) {
                Err(error) if error.code == ErrorCode::NotFound => raw(&()),
                project => raw(&project?.read(&read)),
            },
            Command::ReadPixels(read) => raw(&pixels(&self.tabs.current(request)?.model, &read)?),
            Command::ReadBase(_) => raw(&self.tabs.current(request)?.read_base()),
            Command::PutBase(put) => {
                self.tabs.current(request)?.put_base(put.base);
                raw(&())
            }
            Command::Apply(Apply { label, revision, edits }) => {
                let project = self.tabs.current(request)?;
                if revision != project.revision {
                    return Err(refuse::stale_revision(project.revision));
                }
                raw(&project.edit(Some(client), label, edits, &directory)?)
            }
            Command::Undo(undo) => {
                raw(&self.tabs.current(request)?.travel(Some(client), Direction::Undo, undo.steps)?)
            }
            Command::Redo(redo) => {
                raw(&self.tabs.current(request)?.travel(Some(client), Direction::Redo, redo.steps)?)
            }
            Command::Compile(export) => raw(&compile(self.tabs.current(request)?, export.codec)?),
            Command::Check(_) => raw(&checks::run(&self.tabs.current(request)?.model)),
            Command::Render(render) => {
                let project = self.tabs.current(request)?;
                if self.timeline_plays && render.shots.iter().any(|shot| shot.pose.is_some()) {
                    return Err(refuse::timeline_playing());
                }
                raw(&project.model.render(&render.shots)?)
            }
        }))
    }

    pub(super) fn format(&self, format: &Format) -> Result<Simulated, Error> {
        if *format == Format::GeckoLib && !self.has_geckolib {
            Err(refuse::geckolib_missing())
        } else {
            Simulated::of(format)
        }
    }

    fn new_tab(
        &mut self,
        client: &str,
        tab: NewTab,
        directory: &Result<Directory, Error>,
    ) -> Result<Snapshot, Error> {
        let mut model = Model::new(self.format(&tab.format)?);
        model.apply(tab.edits, directory)?;
        let mut project = OpenProject::new(tab.uuid, tab.name, model);
        project.base_revision = Some(0);
        Ok(self.show(client, project))
    }

    fn open_tab(&mut self, client: &str, mut tab: OpenTab, directory: &Directory) -> Result<Snapshot, Error> {
        let path = directory.confine(&tab.path)?;
        bbmcp_formats::bbmodel::upgrade(&mut tab.project);
        let format =
            tab.project["meta"]["model_format"].as_str().ok_or_else(|| refuse::not_a_project(&path))?;
        let save_path = (!tab.imported).then(|| path.clone());
        let model = bbmodel::open(
            self.format(&format.into())?,
            &tab.project,
            Some((directory, &path)),
            save_path.as_deref(),
        )?;
        let mut project = OpenProject::new(tab.uuid, paths::stem(&path).to_owned(), model);
        project.save_path = save_path;
        project.base = bbmodel::read_base(&tab.project, Some(&path));
        Ok(self.show(client, project))
    }

    fn show(&mut self, client: &str, project: OpenProject) -> Snapshot {
        self.tabs.add(client, project).read(&Read { textures: Pick::All, ..Read::default() })
    }

    fn save_tab(
        &mut self,
        request: &Request,
        save: SaveTab,
        directory: Result<Directory, Error>,
    ) -> Result<Written, Error> {
        let fault = self.disk_fault();
        let project = self.tabs.current(request)?;
        if project.model.format.is_geckolib() && !self.has_geckolib {
            return Err(refuse::geckolib_missing());
        }
        let SaveTab { path, overwrite } = save;
        let directory = directory?;
        let mut files = directory.preflight(&[FileWrite {
            path,
            overwrite,
            content: Binary::default(),
            expected_sha256: None,
        }])?;
        files[0].content = bbmodel::text(project.file(Some(&files[0].path))).into_bytes();
        let written = directory.commit(&files, fault)?.remove(0);
        if written.path == *project.save_path.get_or_insert_with(|| written.path.to_string()) {
            project.mark_saved(true);
        }
        Ok(written)
    }
}

fn pixels<'a>(model: &'a Model, read: &ReadPixels) -> Result<Vec<Option<&'a Binary>>, Error> {
    let png = |uuid: &String| {
        let stored = model.texture(uuid).ok_or_else(|| refuse::unknown_uuid(uuid))?;
        Ok(stored.image.as_ref().map(|image| &image.png))
    };
    read.textures.iter().map(png).collect()
}

fn compile(project: &OpenProject, codec: Codec) -> Result<String, Error> {
    match codec {
        Codec::JavaModel => Ok(java::export(&project.model)),
        Codec::Geometry => geometry::export(&project.model),
        Codec::Project => {
            let mut file = project.file(None);
            file["save_path"] = project.save_path.as_deref().unwrap_or_default().into();
            Ok(json::compact(&file))
        }
    }
}
