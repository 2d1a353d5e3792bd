//! What others have done to a texture, or to the model's use of it, since the project last had it.

use bbmcp_formats::{
    java,
    merge::{Merged, Versions, Winner, have_faces_gone, have_uvs_moved, merge_json, merge_pixels},
};
use bbmcp_protocol::{Error, ErrorCode, Format};
use image::RgbaImage;
use serde_json::json;

use super::{Picture, Step, pictures::Draft, plan::Planner, sharing::is_unaffected};
use crate::{AssetKind, Source, names::file_name};

impl Planner<'_> {
    pub fn merged(&self, source: &Source, picture: &Picture, disk: &RgbaImage) -> Step<Merged<RgbaImage>> {
        let (mine, earlier) = (&picture.image, source.pictures());
        let is_behind = match earlier.as_ref().filter(|_| source.last.is_some()) {
            // Somebody may have painted all over what a checkout brought back. The model's file then tells.
            Some([first, last]) => {
                source.trace.is_undone(&source.coats, first, last, disk)
                    || (source.trace.is_gone(last, disk) && self.has_lost_faces()?)
            }
            None => false,
        };
        // Under another layout, nobody can tell whether exported paint has moved along or is gone.
        let may_be_gone = source.last.is_some() && self.moved_uvs()?[1];
        let has_news = is_behind || may_be_gone || !source.history.is_last_picture(picture.print());
        let is_redone = self.request.winner == Some(Winner::Project) && source.last.is_some();
        let winner = if has_news || is_redone { self.request.winner } else { Some(Winner::Disk) };
        Ok(match &earlier {
            // Paint that was made for another layout would land on the wrong faces.
            Some(_) if has_news && self.moved_uvs()?.contains(&true) => {
                winner.map_or(Ok(()), |winner| self.refuse_losers_layout(winner, &source.path))?;
                Merged::whole(mine, disk, winner, "its layout")
            }
            Some([first, last]) => merge_pixels(Versions { first, last, mine, disk }, is_behind, winner),
            None => Merged::whole(mine, disk, winner, "its picture"),
        })
    }

    /// The winner's picture fits only the winner's layout, while the model's file takes moved faces from both sides.
    fn refuse_losers_layout(&self, winner: Winner, texture: &str) -> Step<()> {
        let Some(model) = self.model_path.as_ref().and_then(|path| self.base.at(path)) else { return Ok(()) };
        let mine = model.with_edits(&self.base.lineage, self.project.model.as_str().into());
        let (Some(mine), Some(disk)) = (mine, self.text_on_disk(&model.path)?) else { return Ok(()) };
        let versions = Versions { first: &*model.original, last: model.last(), mine: &*mine, disk };
        let (fitting, side) = if winner == Winner::Disk { (disk, "disk") } else { (&*mine, "project") };
        let merged = merge_json(versions, &model.history, Some(winner));
        if merged.is_none_or(|merged| !have_uvs_moved(fitting, &merged.content)) {
            return Ok(());
        }
        let message = format!(
            "The {side}'s picture for {} does not fit the faces that the other side has moved on it. Nothing was \
             written. Export under another name, or open the model again and repeat the edits.",
            file_name(texture)
        );
        let details = json!({"path": texture, "reason": "other_layout"});
        Err(Error::new(ErrorCode::FileExists, message).with(details).into())
    }

    /// Whether the model on disk lacks faces that the project last exported.
    fn has_lost_faces(&self) -> Step<bool> {
        let Some(model) = self.model_path.as_ref().and_then(|path| self.base.at(path)) else {
            return Ok(false);
        };
        Ok(self.text_on_disk(&model.path)?.is_none_or(|on_disk| have_faces_gone(model.last(), on_disk)))
    }

    /// Whether the draft's conflict concerns this model, and would not end with its getting a file of its own.
    pub fn has_own_conflict(&self, draft: &Draft) -> Step<bool> {
        let Some(source) = self.base.at(&draft.path).filter(|_| !draft.conflicts.is_empty()) else {
            return Ok(false);
        };
        // A geometry's own file shows only once the mod's code names it, so that is no way round a conflict.
        let is_geometry = self.project.snapshot.tab.format != Format::Java;
        Ok(is_geometry || self.moved_uvs()?[1] || self.is_repainted(source)?)
    }

    /// Whether somebody has painted on what the model on disk shows of this file.
    fn is_repainted(&self, source: &Source) -> Step<bool> {
        let Some(disk) = self.disk.file(&source.path)?.and_then(|file| file.image()) else {
            return Ok(false);
        };
        let users = self.disk.users_of(&source.path)?;
        let model = users.iter().find(|user| Some(&*user.path) == self.model_path.as_deref());
        Ok(match (model, source.pictures()) {
            (Some(model), Some(known)) => !known.iter().any(|known| is_unaffected(model, known, disk)),
            _ => true,
        })
    }

    /// The Java model on disk may name another file for a texture than the project last gave it. Paint on the one
    /// file is then not seen on the other, whichever of them the model ends up with.
    pub fn note_relinking(&mut self, draft: &Draft) -> Step<()> {
        let model = self.model_path.as_ref().and_then(|path| self.base.at(path));
        let Some(model) = model.filter(|model| model.kind == AssetKind::JavaModel) else { return Ok(()) };
        let texture = &draft.picture.texture;
        let Some(on_disk) = self.text_on_disk(&model.path)?.filter(|_| self.request.winner.is_none()) else {
            return Ok(());
        };
        let [first, last, theirs] = [&model.original, model.last(), on_disk]
            .map(|text| java::head(text)["textures"][&texture.id].clone());
        if theirs == last || theirs.is_null() || last.is_null() {
            return Ok(());
        }
        let linked = texture.path.as_ref().and_then(|path| self.base.at(path));
        let is_painted = |source: &Source| source.last.is_some() || !source.was_read();
        let is_lost = match linked {
            // A checkout took the export back, which is about to be made again.
            Some(linked) if theirs == first => !draft.kept.is_empty() || self.is_repainted(linked)?,
            _ => {
                self.is_edited(draft.picture, Some(&draft.path))
                    || self.base.at(&draft.path).is_some_and(is_painted)
            }
        };
        if is_lost {
            self.conflicts.push((model.path.clone(), vec![format!("textures.{}", texture.id)]));
        }
        Ok(())
    }
}
