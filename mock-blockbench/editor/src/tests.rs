//! What recordings of Blockbench cannot show: cost, and what the mock does not simulate.

use std::time::Instant;

use bbmcp_protocol::{Cube, Edit, ErrorCode, Group, JAVA_FORMAT, Pick, Read};
use serde_json::json;

use crate::codecs::bbmodel;
use crate::model::{Format, Model};
use crate::refuse;
use crate::tab::{Direction, OpenProject};

fn cube(number: usize) -> Cube {
    Cube { uuid: format!("id{number}"), name: format!("cube{number}"), ..Cube::default() }
}

fn edit(project: &mut OpenProject, edits: Vec<Edit>) -> Result<(), ErrorCode> {
    project.edit(None, "Edit".into(), edits, &Err(refuse::scope_not_confirmed())).map_err(|error| error.code)
}

fn with_cubes(count: usize) -> OpenProject {
    let mut project =
        OpenProject::new("tab".into(), "tab".into(), Model::new(Format::named(JAVA_FORMAT).unwrap()));
    edit(&mut project, (0..count).map(|number| cube(number).into()).collect()).unwrap();
    project
}

fn order(project: &OpenProject) -> Vec<String> {
    project.model.outliner.all().map(|element| element.uuid().clone()).collect()
}

#[test]
fn editing_one_cube_costs_the_same_in_a_large_model() {
    let least_time = |count| {
        let mut project = with_cubes(count);
        let read = Read { cubes: Pick::named("cube5"), cube_samples: true, ..Read::default() };
        let mut once = || {
            let start = Instant::now();
            let picked = project.read(&read).cubes.pop().unwrap();
            edit(&mut project, vec![Cube { inflate: picked.inflate + 1.0, ..picked }.into()]).unwrap();
            start.elapsed()
        };
        (0..200).map(|_| once()).min().unwrap()
    };
    let (small, large) = (least_time(10), least_time(10_000));
    println!("{small:?} among 10 cubes, {large:?} among 10,000");
    assert!(large < small * 3);
}

#[test]
fn moves_keep_the_order_of_a_plain_list_and_undo_restores_it() {
    let (mut dice, mut project) = (fastrand::Rng::with_seed(1), with_cubes(8));
    let (first, mut expected) = (order(&project), order(&project));
    let mut moves = Vec::new();
    for round in 0..400 {
        // Squeezing into one place again and again uses up the room between ranks.
        let uuid = expected.remove(if round < 200 { 7 } else { dice.usize(..8) });
        let place = if round < 200 { 1 } else { dice.usize(..8) };
        moves.push(Edit::Move { uuid: uuid.clone(), parent: None, before: expected.get(place).cloned() });
        expected.insert(place, uuid);
    }
    edit(&mut project, moves).unwrap();
    assert_eq!(order(&project), expected);
    project.travel(None, Direction::Undo, 1).unwrap();
    assert_eq!(order(&project), first);
}

#[test]
fn a_refused_edit_takes_back_those_before_it() {
    let mut project = with_cubes(2);
    let group = |number: usize| {
        let parent = number.checked_sub(1).map(|outer| format!("group{outer}"));
        Edit::from(Group { uuid: format!("group{number}"), parent, ..Group::default() })
    };
    let nest = |depth| [Edit::Remove("id0".into())].into_iter().chain((0..depth).map(group)).collect();
    let before = project.read(&Read::model());
    assert_eq!(edit(&mut project, nest(129)), Err(ErrorCode::InvalidParams));
    assert_eq!(project.read(&Read::model()), before);
    edit(&mut project, nest(128)).unwrap();
    let cycle = Edit::Move { uuid: "group0".into(), parent: Some("group1".into()), before: None };
    assert_eq!(edit(&mut project, vec![cycle]), Err(ErrorCode::InvalidParams));
}

#[test]
fn a_mesh_is_kept_intact_and_not_drawn_without_it() {
    let mesh = |texture: usize| json!({"name": "blob", "vertices": {"a": [0, 1, 2]}, "faces": {"f": {"vertices": ["a"], "texture": texture}}, "type": "mesh", "uuid": "m"});
    let jpeg = "data:image/jpeg;base64,AAAA";
    let file = json!({"elements": [mesh(1)], "textures": [{"uuid": "a"}, {"uuid": "b", "source": jpeg}], "collections": [{"name": "mine"}]});
    let model = bbmodel::open(Format::named("free").unwrap(), &file, None, None).unwrap();
    let mut project = OpenProject::new("tab".into(), "tab".into(), model);
    edit(&mut project, vec![Edit::RemoveTexture("a".into())]).unwrap();
    let saved = project.file(None);
    assert_eq!((&saved["elements"], &saved["collections"]), (&json!([mesh(0)]), &file["collections"]));
    assert_eq!(saved["textures"][0]["source"], jpeg);
    assert!(project.model.render(&[]).unwrap_err().message.contains("\"mesh\""));
    assert!(Format::named("skin").unwrap_err().message.contains("does not simulate the format \"skin\""));
}
