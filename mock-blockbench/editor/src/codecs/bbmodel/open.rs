//! Opening a project file.

use bbmcp_formats::java::DISPLAY_SLOTS;
use bbmcp_protocol::limits::{MAX_ELEMENTS, MAX_GROUP_DEPTH};
use bbmcp_protocol::{DisplayTransform, Error, Settings, Texture, Uuid};
use indexmap::IndexMap;
use serde_json::Value;

use super::Fields;
use super::clips::read_clip;
use super::elements::{read_element, read_group};
use super::save::MINECRAFT_VERSION;
use crate::ids;
use crate::model::{DEFAULT_VISIBLE_BOX, Element, Format, Image, Model, StoredTexture};

/// An image file that a texture names.
pub struct LinkedFile {
    pub path: String,
    pub content: Vec<u8>,
}

/// `project` is in format 5.0. `follow` gives the file at a path that it names, if that may be read.
pub fn open(
    format: &'static Format,
    project: &Value,
    follow: impl Fn(&str) -> Option<LinkedFile>,
) -> Result<Model, Error> {
    let root = Fields::of(project);
    let mut model = Model::new(format);
    read_settings(root, format, &mut model.settings);
    model.kept = root.keep(&[
        "multi_file_ruleset",
        "variable_placeholder_buttons",
        "texture_groups",
        "collections",
        "animation_controllers",
        "reference_images",
        "export_options",
    ]);
    if format.animated {
        model.kept.extend(root.keep(&["timeline_setups"]));
    }
    model.kept.extend(root.keep(&["variable_placeholders", "animation_variable_placeholders"]));
    model.kept.extend(root.keep(if format.is_geckolib() {
        &["geckolib_filepath_cache"]
    } else {
        &["bedrock_animation_mode"]
    }));
    model.textures = root.objects("textures").map(|texture| read_texture(&model, texture, &follow)).collect();
    read_outliner(root, &mut model)?;
    model.clips = root.objects("animations").map(|clip| read_clip(&model, clip).into()).collect();
    Ok(model)
}

fn read_settings(root: Fields, format: &Format, settings: &mut Settings) {
    let side = |key| root.object("resolution").number(key).filter(|side| *side >= 1.0).unwrap_or(16.0) as u32;
    settings.resolution = [side("width"), side("height")];
    settings.box_uv = root.object("meta").flag("box_uv", settings.box_uv);
    settings.minecraft_version = root.text_or(MINECRAFT_VERSION, "");
    settings.visible_box =
        Some(root.vector("visible_box", DEFAULT_VISIBLE_BOX)).filter(|least| *least != DEFAULT_VISIBLE_BOX);
    for slot in DISPLAY_SLOTS {
        if let Some(transform) = root.object("display").get(slot) {
            settings.display.insert(slot.to_owned(), read_transform(Fields::of(transform)));
        }
    }
    let extra_keys = root.object("unhandled_root_fields").entries();
    settings.extra_keys = extra_keys.map(|(key, value)| (key.clone(), value.clone())).collect();
    if !root.list("overrides").is_empty() {
        settings.extra_keys.insert("overrides".into(), root.list("overrides").into());
    }
    settings.front_gui_light = root.flag("front_gui_light", false);
    if format.is_java() {
        settings.parent = root.text_or("parent", "");
        settings.no_ambient_occlusion = !root.flag("ambientocclusion", true);
        settings.java_block_version = root.text_or("java_block_version", &settings.java_block_version);
    } else {
        settings.identifier = root.text_or("model_identifier", "");
    }
    if format.is_geckolib() {
        let is_namespace =
            |text: &String| text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-' | '.'));
        settings.modid = root.text("geckolib_modid").filter(is_namespace).unwrap_or_default();
        settings.model_type = root.text_or("geckolib_model_type", "Entity");
    }
}

fn read_transform(fields: Fields) -> DisplayTransform {
    DisplayTransform {
        rotation: fields.vector("rotation", [0.0; 3]).map(|angle| (angle + 2700.0) % 360.0 - 180.0),
        translation: fields.vector("translation", [0.0; 3]),
        scale: fields.vector("scale", [1.0; 3]),
        rotation_pivot: fields.vector("rotation_pivot", [0.0; 3]),
        scale_pivot: fields.vector("scale_pivot", [0.0; 3]),
    }
}

fn read_texture(model: &Model, fields: Fields, follow: impl Fn(&str) -> Option<LinkedFile>) -> StoredTexture {
    let texture = Texture {
        uuid: fields.text("uuid").unwrap_or_else(ids::fresh),
        name: fields.text_or("name", ""),
        id: fields.text_or("id", ""),
        namespace: fields.text_or("namespace", ""),
        folder: fields.text_or("folder", ""),
        particle: fields.flag("particle", false),
        ..Texture::default()
    };
    let mut stored = StoredTexture::new(texture, model.settings.resolution);
    stored.kept.extend(fields.keep(&[
        "group",
        "scope",
        "uv_width",
        "uv_height",
        "use_as_default",
        "layers_enabled",
        "sync_to_project",
        "render_mode",
        "render_sides",
        "wrap_mode",
        "pbr_channel",
        "fps",
        "frame_time",
        "frame_order_type",
        "frame_order",
        "frame_interpolate",
        "visible",
        "layers",
    ]));
    let mut paths = ["relative_path", "path"].into_iter().filter_map(|key| fields.text(key));
    match paths.find_map(|path| follow(&path)) {
        Some(file) => stored.link(file.path, Image::decode(file.content)),
        None => stored.paint(fields.text("source").and_then(|source| Image::from_data_url(&source))),
    }
    stored
}

/// Whatever the outliner does not mention goes to its end.
fn read_outliner(root: Fields, model: &mut Model) -> Result<(), Error> {
    let mut unplaced = IndexMap::new();
    let uuid = |fields: Fields| fields.text("uuid").unwrap_or_else(ids::fresh);
    let groups = root.objects("groups").map(|fields| read_group(model, fields, uuid(fields)));
    for element in
        groups.chain(root.objects("elements").map(|fields| read_element(model, fields, uuid(fields))))
    {
        unplaced.insert(element.uuid().clone(), Some(element));
    }
    if unplaced.len() > MAX_ELEMENTS as usize {
        return Err(crate::model::too_many_elements());
    }
    place(root.list("outliner"), None, 0, &mut unplaced, model)?;
    unplaced.into_values().flatten().for_each(|element| model.outliner.insert(element, None));
    Ok(())
}

fn place(
    entries: &[Value],
    parent: Option<&Uuid>,
    depth: u32,
    unplaced: &mut IndexMap<Uuid, Option<Element>>,
    model: &mut Model,
) -> Result<(), Error> {
    if depth > MAX_GROUP_DEPTH {
        return Err(crate::model::too_deep());
    }
    for entry in entries {
        let fields = Fields::of(entry);
        let uuid = entry.as_str().map(str::to_owned).or(fields.text("uuid")).unwrap_or_else(ids::fresh);
        let listed = unplaced.get_mut(&uuid).and_then(Option::take);
        // Before format 5.0 the outliner held the groups themselves.
        let inline = fields.get("name").filter(|_| model.outliner.get(&uuid).is_none());
        let Some(mut element) = inline.map(|_| read_group(model, fields, uuid.clone())).or(listed) else {
            continue;
        };
        if element.group().is_some() {
            element.kept.insert("isOpen".into(), fields.flag("isOpen", false).into());
        }
        element.set_parent(parent.cloned());
        model.outliner.insert(element, None);
        place(fields.list("children"), Some(&uuid), depth + 1, unplaced, model)?;
    }
    Ok(())
}
