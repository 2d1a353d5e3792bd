//! Cubes, one kind of change at a time.

use bbmcp_modelling::{
    Mapping, Shape,
    reading::{AllTextures, Picked},
};
use bbmcp_protocol::{Axis, Error, NodeKind, Patch, Pick, Read, Side, Vec2, Vec3};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::arguments::{new_parent, pick};
use crate::{
    Result,
    call::Call,
    reply::{Reply, count},
    tool::{Effect, Tool},
    tools::editing::transaction::Editing,
};

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Rotation {
    OneAxis { axis: Axis, angle: f64, origin: Option<Vec3> },
    ThreeAxes(Vec3),
}

impl Rotation {
    fn applied_to(self, shape: Shape) -> Shape {
        match self {
            Self::ThreeAxes(angles) => Shape { rotation: Some(angles), ..shape },
            Self::OneAxis { axis, angle, origin } => {
                let mut angles = [0.0; 3];
                angles[axis as usize] = angle;
                Shape { rotation: Some(angles), axis: Some(axis), origin: origin.or(shape.origin), ..shape }
            }
        }
    }
}

#[derive(Deserialize, JsonSchema)]
struct NewCube {
    name: Option<String>,
    from: Vec3,
    to: Vec3,
    origin: Option<Vec3>,
    rotation: Option<Rotation>,
    inflate: Option<f64>,
    group_uuid: Option<String>,
    box_uv: Option<bool>,
    uv_offset: Option<Vec2>,
    mirror_uv: Option<bool>,
}

/// Adds cubes. `rotation` is in degrees about `origin` (default 0,0,0). Java coordinates lie within -16..32.
/// `edit_model` does this and more in one call.
#[derive(Deserialize, JsonSchema)]
pub struct CreateCubes {
    #[schemars(length(min = 1))]
    cubes: Vec<NewCube>,
}

impl Tool for CreateCubes {
    const NAME: &'static str = "create_cubes";
    const EFFECT: Effect = Effect::Add;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let groups = pick(self.cubes.iter().flat_map(|cube| &cube.group_uuid));
        let read = Read { groups, ..Read::default() };
        let mut editing = Editing::<AllTextures>::picking(call, read.clone()).await?;
        if editing.draft.inherits_shape() {
            editing = Editing::picking(call, Read { cubes: Pick::All, ..read }).await?;
        }
        let mut made = Vec::with_capacity(self.cubes.len());
        for (index, cube) in self.cubes.into_iter().enumerate() {
            let draft = editing.draft.at(format_args!("cubes.{index}"));
            let NewCube { from, to, origin, inflate, box_uv, uv_offset, mirror_uv, .. } = cube;
            let shape = Shape { from: Some(from), to: Some(to), origin, inflate, ..Shape::default() };
            let shape = cube.rotation.map_or(shape, |rotation| rotation.applied_to(shape));
            let parent = draft.find_parent("group_uuid", &cube.group_uuid.unwrap_or_default())?;
            let mapping = Mapping { box_uv, uv_offset, mirror_uv, faces: Vec::new() };
            let id =
                draft.add_cube(cube.name.unwrap_or_else(|| "cube".to_owned()), parent, shape, &mapping)?;
            made.push(json!({ "uuid": draft.uuid(id), "name": draft.name(id) }));
        }
        let summary = format!("Created {}.", count(made.len(), "cube"));
        editing.commit(call, "Create cubes", summary, [("cubes", made)].into_iter().collect()).await
    }
}

#[derive(Deserialize, JsonSchema)]
struct CubeChanges {
    name: Option<String>,
    from: Option<Vec3>,
    to: Option<Vec3>,
    origin: Option<Vec3>,
    #[serde(default)]
    rotation: Patch<Rotation>,
    inflate: Option<f64>,
    visibility: Option<bool>,
    #[serde(default)]
    parent_uuid: Patch<String>,
}

/// Changes one cube; what `set` omits stays. `parent_uuid` "" is the root.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateCube {
    uuid: String,
    set: CubeChanges,
}

impl Tool for UpdateCube {
    const NAME: &'static str = "update_cube";
    const EFFECT: Effect = Effect::Edit;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let CubeChanges { name, from, to, origin, rotation, inflate, visibility, parent_uuid } = self.set;
        let parent = new_parent(parent_uuid);
        let read = Read { cubes: Pick::named(&self.uuid), groups: pick(&parent), ..Read::default() };
        let mut editing = Editing::<Picked>::picking(call, read).await?;
        let id = editing.draft.find("uuid", &self.uuid, &[NodeKind::Cube])?;
        let draft = editing.draft.at("set");
        let shape = Shape { from, to, origin, inflate, visible: visibility, ..Shape::default() };
        let shape = match rotation {
            Patch::Keep => shape,
            Patch::Reset => Rotation::ThreeAxes([0.0; 3]).applied_to(shape),
            Patch::Set(rotation) => rotation.applied_to(shape),
        };
        draft.set_shape(id, shape)?;
        if let Some(name) = name {
            draft.rename_cube(id, name)?;
        }
        if let Some(parent) = parent {
            draft.reparent_cube(id, draft.find_parent("parent_uuid", &parent)?);
        }
        let (summary, result) =
            (format!("Updated {:?}.", draft.name(id)), json!({ "uuid": draft.uuid(id), "updated": true }));
        editing.commit(call, "Update cube", summary, result).await
    }
}

#[derive(Deserialize, JsonSchema)]
struct FaceUv {
    uv: [f64; 4],
    #[schemars(extend("enum" = [0, 90, 180, 270]))]
    rotation: Option<i32>,
}

/// Sets one cube's UVs by hand (`pack_uv` does it for you). `uv_offset` and `mirror_uv` need box UV, `faces`
/// per-face UV. `uv` is x1,y1,x2,y2 in the project's resolution.
#[derive(Deserialize, JsonSchema)]
pub struct SetCubeUv {
    uuid: String,
    box_uv: Option<bool>,
    uv_offset: Option<Vec2>,
    mirror_uv: Option<bool>,
    /// By north, south, east, west, up or down.
    #[schemars(with = "Option<IndexMap<String, FaceUv>>", extend("minProperties" = 1))]
    faces: Option<IndexMap<Side, FaceUv>>,
}

impl Tool for SetCubeUv {
    const NAME: &'static str = "set_cube_uv";
    const EFFECT: Effect = Effect::Edit;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let Self { uuid, box_uv, uv_offset, mirror_uv, faces } = self;
        if box_uv.is_none() && uv_offset.is_none() && mirror_uv.is_none() && faces.is_none() {
            return Err(Error::invalid("", "Give at least one of box_uv, uv_offset, mirror_uv and faces."));
        }
        let faces = faces
            .into_iter()
            .flatten()
            .map(|(side, face)| (side, face.uv, face.rotation.map(|angle| angle as u16)));
        let mapping = Mapping { box_uv, uv_offset, mirror_uv, faces: faces.collect() };
        let mut editing =
            Editing::<Picked>::picking(call, Read { cubes: Pick::named(&uuid), ..Read::default() }).await?;
        let draft = &mut editing.draft;
        let id = draft.find("uuid", &uuid, &[NodeKind::Cube])?;
        draft.set_mapping(id, &mapping)?;
        let (summary, result) = (
            format!("Set the UVs of {:?}.", draft.name(id)),
            json!({ "uuid": draft.uuid(id), "updated": true }),
        );
        editing.commit(call, "Set cube UV", summary, result).await
    }
}

/// Deletes cubes.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteCubes {
    #[schemars(length(min = 1))]
    uuids: Vec<String>,
}

impl Tool for DeleteCubes {
    const NAME: &'static str = "delete_cubes";
    const EFFECT: Effect = Effect::Edit;

    async fn run(self, call: &mut Call<'_>) -> Result<Reply> {
        let mut editing =
            Editing::<Picked>::picking(call, Read { cubes: pick(&self.uuids), ..Read::default() }).await?;
        let ids = editing.draft.find_all("uuids", &self.uuids, &[NodeKind::Cube])?;
        let deleted: usize = ids.into_iter().map(|id| editing.draft.remove(id)).sum();
        let summary = format!("Deleted {}.", count(deleted, "cube"));
        editing.commit(call, "Delete cubes", summary, json!({ "deleted": deleted })).await
    }
}
