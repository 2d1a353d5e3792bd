//! Many edits in one go, later ones naming what earlier ones made.

mod copy;
mod elements;
mod extrude;
mod mirror;
mod properties;
mod quarters;
mod request;
mod transform;

use bbmcp_protocol::{DisplayTransform, Error, NodeKind, Pick, Read, limits::MAX_BATCH_WORK};
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

pub use self::mirror::opposite_name;
pub(crate) use self::mirror::{mirrored_faces, mirrored_side};
pub use self::request::*;
use crate::{Draft, Id, Targets, check_fields};

/// What a batch did.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct BatchReport {
    /// Names that the batch chose itself, which the caller could not know.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub named: Vec<String>,
    /// The values that the slots named in the batch now have.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub display: IndexMap<String, DisplayTransform>,
    pub created: usize,
    pub changed: usize,
    pub deleted: usize,
}

struct Batch<'a> {
    draft: &'a mut Draft,
    named: Vec<Id>,
    work: usize,
}

/// The least that these edits need read. They need the whole model after all if the draft `inherits_shape` or
/// ends with an `outgrown_texture`.
pub fn needs(requests: &[Request]) -> Read {
    let mut named = IndexSet::new();
    for request in requests {
        if request.op == Op::Model
            || request.preset.is_some()
            || (request.op == Op::Faces && request.target.is_none())
        {
            return Read::model();
        }
        for reference in request.target.iter().flat_map(Targets::references) {
            let group = reference.rsplit_once('/').map_or(reference.as_str(), |(group, _)| group);
            if group.contains('*') {
                return Read::model();
            }
            named.extend([reference.as_str(), group]);
        }
    }
    let targets = Pick::Within(named.into_iter().map(str::to_owned).collect());
    // A copy's name must be free.
    let names_copies = requests.iter().any(|request| request.op == Op::Duplicate);
    Read { outline: if names_copies { Pick::All } else { targets.clone() }, cubes: targets, ..Read::model() }
}

impl Draft {
    /// Needs what `needs` says read.
    pub fn run_batch(&mut self, requests: &[Request]) -> Result<BatchReport, Error> {
        let mut batch = Batch { draft: self, named: Vec::new(), work: 0 };
        for (index, request) in requests.iter().enumerate() {
            batch.draft.at(format_args!("edits.{index}"));
            batch.run(request)?;
        }
        let named = std::mem::take(&mut batch.named).into_iter().filter(|id| !self.outline.is_removed(*id));
        let named: IndexSet<_> = named.map(|id| self.name(id).to_owned()).collect();
        let [created, changed, deleted] = self.outline.tally();
        self.at("");
        let slots = requests.iter().filter_map(|request| Some(request.slot?.name()));
        let display = slots
            .filter_map(|slot| Some((slot.clone(), self.settings.display.get(&slot)?.clone())))
            .collect();
        Ok(BatchReport { named: named.into_iter().take(60).collect(), display, created, changed, deleted })
    }
}

impl Request {
    /// Refuses fields that the op would ignore. `path` leads to this request.
    pub fn check(&self, path: &str) -> Result<(), Error> {
        check_fields(self, "op", self.op.fields(), path)
    }
}

impl Batch<'_> {
    fn run(&mut self, request: &Request) -> Result<(), Error> {
        match request.op {
            Op::Bone => self.bone(request),
            Op::Cube => self.cube(request),
            Op::Locator => self.locator(request),
            Op::Move => self.shift(request),
            Op::Rotate => self.rotate(request),
            Op::Scale => self.scale(request),
            Op::Duplicate => self.duplicate(request),
            Op::Mirror => self.mirror(request),
            Op::Delete => {
                self.roots(request).map(|ids| ids.into_iter().for_each(|id| _ = self.draft.remove(id)))
            }
            Op::Extrude => self.extrude(request),
            Op::Faces => self.faces(request),
            Op::Model => self.model(request),
            Op::Display => self.display(request),
        }
    }

    fn need<'v, T>(&self, field: &str, value: &'v Option<T>) -> Result<&'v T, Error> {
        value.as_ref().ok_or_else(|| self.draft.invalid(field, "Required here."))
    }

    fn spend(&mut self, work: usize) -> Result<(), Error> {
        self.work += work;
        if self.work > MAX_BATCH_WORK {
            return Err(self
                .draft
                .invalid("", "The batch goes through too many elements. Split it into several calls."));
        }
        Ok(())
    }

    fn targets(&mut self, request: &Request, kinds: &[NodeKind]) -> Result<Vec<Id>, Error> {
        let ids = self.draft.select("target", self.need("target", &request.target)?, kinds)?;
        self.spend(ids.len())?;
        Ok(ids)
    }

    /// The targets of any kind, less those that lie inside another.
    fn roots(&mut self, request: &Request) -> Result<Vec<Id>, Error> {
        let ids = self.targets(request, &[NodeKind::Group, NodeKind::Cube, NodeKind::Locator])?;
        let all: std::collections::HashSet<_> = ids.iter().copied().collect();
        Ok(ids
            .into_iter()
            .filter(|id| !self.draft.outline.ancestors(*id).any(|up| all.contains(&up)))
            .collect())
    }

    /// An element and all inside it, which must be of kinds that can be reshaped.
    fn subtree(&mut self, root: Id) -> Result<Vec<Id>, Error> {
        let ids = self.draft.outline.subtree(root);
        self.spend(ids.len())?;
        if let Some(other) = ids.iter().find(|id| self.draft.kind(**id) == NodeKind::Other) {
            let message = format!(
                "Holds {:?}, a mesh or the like, which cannot be edited here.",
                self.draft.name(*other)
            );
            return Err(self.draft.invalid("target", message));
        }
        Ok(ids)
    }

    /// The new parent, if the request names one; the inner none is the root.
    fn parent(&self, request: &Request) -> Result<Option<Option<Id>>, Error> {
        request.parent.as_deref().map(|name| self.draft.find_parent("parent", name)).transpose()
    }
}
