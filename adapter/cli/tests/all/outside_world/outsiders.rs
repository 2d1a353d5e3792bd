//! What colleagues and artists do to a mod's files.

use anyhow::{Context, Result};
use bbmcp_scene::encode_png;
use fastrand::Rng;
use serde_json::{Value, json};

use super::{
    facts::{Part, Reading, json_in},
    generated::{Model, Tree, clip, corner, text},
};

/// Changes one part of a model's JSON, or adds one, to a `fresh` number that nothing had before. Says what it did.
pub fn pull(model: &Model, now: &Reading, fresh: u32, dice: &mut Rng, tree: &mut Tree) -> Result<String> {
    let editable = now.facts.keys().filter(|part| matches!(part, Part::Place { .. } | Part::Keyframe { .. }));
    let part = match dice.u8(..6) {
        0 => Part::Extra(format!("extra_{}", dice.u8(..2))),
        1 if model.mob.is_some() => Part::Keyframe { clip: format!("pulled_{fresh}"), time: String::new() },
        _ => dice.choice(Vec::from_iter(editable)).context("It has no part.")?.clone(),
    };
    let path = match (&part, &model.mob) {
        (Part::Keyframe { .. }, Some(mob)) => &mob.animations,
        _ => &model.file,
    };
    let mut file = json_in(tree, path)?;
    match &part {
        Part::Keyframe { clip: name, time } if time.is_empty() => {
            file["animations"][name] = clip(fresh.into())
        }
        Part::Keyframe { clip, time } => {
            file["animations"][clip]["bones"]["c0"]["rotation"][time] = json!([fresh, 0, 0])
        }
        Part::Place { cube } => {
            let from = corner(model, cube, height(fresh));
            if model.mob.is_some() {
                named(&mut file["minecraft:geometry"][0]["bones"], cube)?["cubes"][0]["origin"] = json!(from);
            } else {
                let element = named(&mut file["elements"], cube)?;
                (element["from"], element["to"]) = (json!(from), json!(from.map(|least| least + 2.0)));
            }
        }
        Part::Extra(key) => file[key] = fresh.into(),
        Part::Face { .. } => unreachable!("faces are the artist's"),
    }
    tree.insert(path.clone(), text(&file));
    Ok(format!("{part:?} of {} to {fresh}", model.name))
}

pub fn height(fresh: u32) -> f64 {
    f64::from(fresh) / 8.0
}

fn named<'a>(list: &'a mut Value, name: &str) -> Result<&'a mut Value> {
    list.as_array_mut()
        .into_iter()
        .flatten()
        .find(|item| item["name"] == name)
        .context("It is not in the file.")
}

/// Paints over one face in the texture's file, and so over any other that has those pixels.
pub fn repaint(model: &Model, now: &Reading, fresh: u32, dice: &mut Rng, tree: &mut Tree) -> Result<String> {
    let (part, spot) = dice.choice(&now.layout).context("It has no face.")?;
    let mut image = now.images[&spot.texture].clone();
    for ((x, y), shade) in spot.texels.iter().zip(0..) {
        image[(*x, *y)] = [0xaa, fresh as u8, shade, 255].into();
    }
    tree.insert(spot.texture.clone(), encode_png(&image));
    Ok(format!("{part:?} of {}, with {fresh:#x}", model.name))
}
