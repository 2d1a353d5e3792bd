//! What each command does.

use bbmcp_protocol::limits::MAX_FILE_BYTES;
use bbmcp_protocol::{
    Apply, Binary, Codec, Command, Error, ErrorCode, FileContent, FileWrite, GECKOLIB_FORMAT, Located,
    NewTab, OpenTab, Pick, Read, Request, SaveTab, Snapshot, Status, Tab, WriteFiles, Written, raw,
};
use serde_json::json;
use serde_json::value::RawValue;

use super::Editor;
use crate::codecs::bbmodel::{self, LinkedFile};
use crate::codecs::{geometry, java};
use crate::files::{self, Directory};
use crate::model::{Format, Image, Model};
use crate::tab::{Direction, OpenProject};
use crate::{checks, not_simulated, paths};

/// Reads a texture's file. One that is absent or no image is no error.
pub fn image_reader(
    directory: Result<Directory, Error>,
) -> impl Fn(&str) -> Result<(String, Option<Image>), Error> {
    move |path| {
        let directory = directory.as_ref().map_err(Error::clone)?;
        let image = directory.read(path, MAX_FILE_BYTES).ok().and_then(|(_, content)| Image::decode(content));
        Ok((directory.locate(path)?.path, image))
    }
}

impl Editor {
    /// Gives no answer while the person is being asked.
    pub(super) fn carry_out(
        &mut self,
        request: &Request,
        command: Command,
    ) -> Result<Option<Box<RawValue>>, Error> {
        let client = request.client.as_str();
        let author = Some(client.to_owned());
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
                raw(&FileContent { path, content: Binary::encode(content) })
            }
            Command::Locate(locate) => {
                let directory = directory?;
                let locate_one =
                    |path: &String| directory.locate(path).map_or_else(Located::Refused, Located::Entry);
                raw(&Vec::from_iter(locate.paths.iter().map(locate_one)))
            }
            Command::ListFiles(list) => raw(&directory?.list(&list)?),
            Command::WriteFiles(write) => raw(&self.write(&directory?, &write)?),
            Command::ListTabs(_) => raw(&Vec::from_iter(self.tabs.open.iter().map(|project| &project.tab))),
            Command::SelectTab(select) => raw(&self.select_tab(&select.uuid)?),
            Command::NewTab(tab) => raw(&self.new_tab(tab, directory)?),
            Command::OpenTab(tab) => raw(&self.open_tab(tab, &directory?)?),
            Command::SaveTab(save) => raw(&self.save_tab(request, save, &directory?)?),
            Command::CloseTab(_) => raw(&self.close_tab(request)?),
            Command::Read(read) => {
                let index = self.tabs.target(request, self.has_sole_client())?;
                raw(&index.map(|index| self.tabs.open[index].read(&read)))
            }
            Command::ReadPixels(read) => {
                let model = &self.project(request)?.model;
                let png = |uuid: &String| model.texture(uuid)?.image.as_ref().map(|image| &image.png);
                raw(&Vec::from_iter(read.textures.iter().map(png)))
            }
            Command::Apply(Apply { label, revision, edits }) => {
                let project = self.project(request)?;
                if revision != project.revision {
                    let error = Error::new(
                        ErrorCode::ProjectChanged,
                        "The project changed while the edit was computed.",
                    );
                    return Err(error.with(json!({"revision": project.revision})));
                }
                raw(&project.edit(author, label, edits, &image_reader(directory))?)
            }
            Command::Undo(undo) => {
                raw(&self.project(request)?.travel(&author, Direction::Undo, undo.steps as usize)?)
            }
            Command::Redo(redo) => {
                raw(&self.project(request)?.travel(&author, Direction::Redo, redo.steps as usize)?)
            }
            Command::Compile(compile) => {
                let project = self.project(request)?;
                raw(&match compile.codec {
                    Codec::JavaModel => java::export(&project.model),
                    Codec::Geometry => geometry::export(&project.model)?,
                    Codec::Project => {
                        let mut file = bbmodel::save(&project.model, &project.tab.name, None);
                        file["save_path"] = project.save_path.as_deref().unwrap_or_default().into();
                        bbmodel::text(file)
                    }
                })
            }
            Command::Check(_) => raw(&checks::run(&self.project(request)?.model)),
            Command::Render(render) => {
                if self.timeline_plays && render.shots.iter().any(|shot| shot.pose.is_some()) {
                    return Err(Error::new(ErrorCode::BlockbenchError, "The timeline is playing."));
                }
                raw(&self.project(request)?.model.render(&render.shots)?)
            }
        }))
    }

    fn project_index(&mut self, request: &Request) -> Result<usize, Error> {
        self.tabs.target(request, self.has_sole_client())?.ok_or_else(Error::no_project)
    }

    fn project(&mut self, request: &Request) -> Result<&mut OpenProject, Error> {
        self.project_index(request).map(|index| &mut self.tabs.open[index])
    }

    fn write(&mut self, directory: &Directory, write: &WriteFiles) -> Result<Vec<Written>, Error> {
        let planned = directory.plan(&write.files)?;
        if !write.check_only {
            files::write(&planned)?;
        }
        Ok(planned.into_iter().map(|(written, _)| written).collect())
    }

    fn select_tab(&mut self, uuid: &str) -> Result<Tab, Error> {
        let unknown = || Error::new(ErrorCode::NotFound, "No such tab.").with(json!({"uuid": uuid}));
        let index = self.tabs.position(uuid).ok_or_else(unknown)?;
        self.tabs.select(index, false);
        Ok(self.tabs.open[index].tab.clone())
    }

    pub(super) fn format(&self, id: &str) -> Result<&'static Format, Error> {
        if id == GECKOLIB_FORMAT && !self.has_geckolib {
            return Err(Error::new(ErrorCode::PluginDependencyMissing, "GeckoLib is not loaded."));
        }
        Format::named(id).ok_or_else(|| not_simulated(&format!("the format {id:?}")))
    }

    fn new_tab(&mut self, tab: NewTab, directory: Result<Directory, Error>) -> Result<Snapshot, Error> {
        let mut model = Model::new(self.format(&tab.format)?);
        model.apply(tab.edits, &image_reader(directory))?;
        Ok(self.show(OpenProject::new(tab.uuid, tab.name, model)))
    }

    fn open_tab(&mut self, tab: OpenTab, directory: &Directory) -> Result<Snapshot, Error> {
        let path = directory.locate(&tab.path)?.path;
        let follow = |named: &str| {
            let (path, content) =
                directory.read(&paths::resolve(paths::folder(&path), named)?, MAX_FILE_BYTES).ok()?;
            Some(LinkedFile { path, content })
        };
        let format = self.format(tab.project["meta"]["model_format"].as_str().unwrap_or_default())?;
        let model = bbmodel::open(format, &tab.project, follow)?;
        let mut project = OpenProject::new(tab.uuid, paths::stem(&path).to_owned(), model);
        project.save_path = (!tab.imported).then_some(path);
        Ok(self.show(project))
    }

    fn show(&mut self, mut project: OpenProject) -> Snapshot {
        project.disposable = true;
        let snapshot = project.read(&Read { textures: Pick::All, ..Read::default() });
        self.tabs.add(project, false);
        snapshot
    }

    fn save_tab(
        &mut self,
        request: &Request,
        save: SaveTab,
        directory: &Directory,
    ) -> Result<Written, Error> {
        let index = self.project_index(request)?;
        let mut file = FileWrite {
            path: save.path,
            content: Binary::default(),
            overwrite: save.overwrite,
            expected_sha256: None,
        };
        let destination = directory.plan(std::slice::from_ref(&file))?.remove(0).0.path;
        let project = &self.tabs.open[index];
        file.content = Binary::encode(bbmodel::text(bbmodel::save(
            &project.model,
            &project.tab.name,
            Some(&destination),
        )));
        let written = self.write(directory, &WriteFiles { files: vec![file], check_only: false })?.remove(0);
        let project = &mut self.tabs.open[index];
        if *project.save_path.get_or_insert_with(|| destination.clone()) == destination {
            project.tab.saved = true;
        }
        Ok(written)
    }

    fn close_tab(&mut self, request: &Request) -> Result<Tab, Error> {
        let index = self.project_index(request)?;
        let OpenProject { tab, disposable, .. } = &self.tabs.open[index];
        if !disposable && !tab.saved {
            return Err(Error::new(ErrorCode::InvalidParams, "Unsaved.").with(json!({"name": tab.name})));
        }
        Ok(self.tabs.close(index).tab)
    }
}
