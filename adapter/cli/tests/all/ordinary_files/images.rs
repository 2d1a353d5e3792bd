//! `png/` holds one pattern in each colour type and bit depth: plain, and interlaced with its dark pixels clear.

use std::{fs, path::Path};

use bbmcp_scene::{decode_png, encode_png, image::RgbaImage};
use serde_json::json;

use crate::scope::Scope;

const MODEL: &str = "assets/m/models/block/a.json";
const TEXTURE: &str = "assets/m/textures/block/a.png";

fn pattern(name: &str) -> RgbaImage {
    let is_black_and_white = name == "grey1" || name.starts_with("grey1_");
    let [dark, light] = if is_black_and_white { [0, 255] } else { [85, 170] };
    let alpha = if name.ends_with("clear") { 0 } else { 255 };
    RgbaImage::from_fn(16, 16, |x, y| {
        if (x + 2 * y) % 3 == 0 { [light, light, light, 255] } else { [dark, dark, dark, alpha] }.into()
    })
}

async fn open_and_draw(scope: &mut Scope, png: &[u8]) -> RgbaImage {
    scope.put(TEXTURE, png);
    scope.succeed("open_model", json!({"path": MODEL})).await;
    let shot =
        scope.call("capture_screenshot", json!({"width": 48, "height": 48, "angle_preset": "north"})).await;
    decode_png(&shot.images[0].decode().unwrap()).unwrap()
}

pub async fn every_kind_is_read_and_painted(mut scope: Scope) {
    let element = json!({"from": [0, 0, 0], "to": [16, 16, 16], "faces": {"north": {"texture": "#a"}}});
    scope.put(MODEL, json!({"textures": {"a": "m:block/a"}, "elements": [element]}).to_string());
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/all/ordinary_files/png");
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 30);
    for file in files {
        let (name, png) = (file.file_stem().unwrap().to_str().unwrap(), fs::read(&file).unwrap());
        let mut pixels = pattern(name);
        let clean = open_and_draw(&mut scope, &encode_png(&pixels)).await;
        scope.succeed("close_project", json!({})).await;
        assert!(open_and_draw(&mut scope, &png).await == clean, "{name} is drawn otherwise");

        scope.succeed("export_assets", json!({"overwrite": true})).await;
        assert!(scope.get(TEXTURE) == png, "{name} was rewritten without an edit");
        let dot = json!({"op": "rect", "color": "#ff0000", "at": [1, 0], "to": [1, 0]});
        scope.succeed("paint_texture", json!({"whole_image": true, "strokes": [dot]})).await;
        scope.succeed("export_assets", json!({"overwrite": true})).await;
        pixels.put_pixel(1, 0, [255, 0, 0, 255].into());
        assert!(decode_png(&scope.get(TEXTURE)).unwrap() == pixels, "{name} is written back otherwise");
        scope.succeed("close_project", json!({})).await;
    }
}

#[tokio::test]
async fn every_kind_of_png_is_read_and_painted() {
    every_kind_is_read_and_painted(Scope::on_mock().await).await;
}

#[tokio::test]
async fn render_says_why_a_texture_is_unreadable() {
    let scope = Scope::on_mock().await;
    scope.put(MODEL, r#"{"parent": "block/cube_all", "textures": {"all": "m:block/a"}}"#);
    scope.put(TEXTURE, b"\xff\xd8\xff\xe0 a JPEG under another name");
    let (code, printed) = scope.run(&["render", "--size", "16", MODEL]);
    assert!(code == Some(0) && printed.contains("a.png is not a readable PNG"), "{printed}");
    assert!(!printed.contains("Not found"), "{printed}");
}
