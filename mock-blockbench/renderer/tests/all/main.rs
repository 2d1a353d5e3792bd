//! The rules one by one. The recordings of the frames suite hold whole pictures to Blockbench's.

use bbmcp_protocol::{Camera, Cube, Face, Features, Projection, Shot};
use bbmcp_scene::{Preset, Rig};
use image::RgbaImage;
use mock_renderer::{Scene, Skin, render};

const WHITE: [u8; 4] = [200, 200, 200, 255];

fn block() -> Cube {
    let face = Face { uv: [0.0, 0.0, 16.0, 16.0], texture: Some("skin".into()), ..Face::default() };
    Cube { to: [16.0; 3], faces: std::array::from_fn(|_| face.clone()), ..Cube::default() }
}

fn shot(preset: Preset) -> Shot {
    let camera = preset.view().fit(&Rig::default().corners(&block()), 1.0);
    Shot { width: 20, height: 20, camera, current_view: false, pose: None, texture_frame: 0 }
}

/// `texels` is one column, so each is a frame.
fn picture(features: Features, cube: &Cube, texels: &[[u8; 4]], render_mode: &str, shot: &Shot) -> RgbaImage {
    let pixels = RgbaImage::from_raw(1, texels.len() as u32, texels.concat()).unwrap();
    let skins = vec![Skin { uuid: "skin", pixels: Some(&pixels), render_mode, ..Skin::default() }];
    render(
        &Scene { features, resolution: [16, 16], cubes: vec![cube], skins, ..Scene::default() },
        None,
        shot,
    )
}

fn middle(features: Features, cube: &Cube, texels: &[[u8; 4]], shot: &Shot) -> [u8; 4] {
    picture(features, cube, texels, "", shot).get_pixel(9, 12).0
}

#[test]
fn light_depends_on_the_side() {
    let sides = [Preset::Top, Preset::North, Preset::East, Preset::Bottom];
    let lit = sides.map(|side| middle(Features::JAVA, &block(), &[WHITE], &shot(side))[0]);
    assert_eq!(lit, [200, 160, 120, 100]);
}

#[test]
fn clean_edges_show_none_of_a_neighbours_texels() {
    let own = |x, y| (2..4).contains(&x) && (2..4).contains(&y);
    let pixels = RgbaImage::from_fn(16, 16, |x, y| [if own(x, y) { 0 } else { 255 }, 99, 0, 255].into());
    let mut cube = block();
    cube.faces.iter_mut().for_each(|face| face.uv = [2.0, 2.0, 4.0, 4.0]);
    let strays = |has_clean_edges, size| {
        let skins = vec![Skin { uuid: "skin", pixels: Some(&pixels), ..Skin::default() }];
        let (features, cubes) = (Features::JAVA, vec![&cube]);
        let scene =
            Scene { features, resolution: [16, 16], cubes, skins, has_clean_edges, ..Scene::default() };
        let drawn = render(&scene, None, &Shot { width: size, height: size, ..shot(Preset::IsometricRight) });
        drawn.pixels().any(|pixel| pixel[0] > 0)
    };
    assert!((5..64).any(|size| strays(false, size)));
    assert!(!(5..64).any(|size| strays(true, size)));
}

#[test]
fn only_rigged_models_show_their_insides() {
    let mut open = block();
    open.faces[0].disabled = true;
    assert_eq!(middle(Features::JAVA, &open, &[WHITE], &shot(Preset::North)), [0; 4]);
    assert_eq!(middle(Features::GECKOLIB, &open, &[WHITE], &shot(Preset::North)), [160, 160, 160, 255]);
}

#[test]
fn a_translucent_face_covers_each_pixel_once() {
    let drawn = picture(Features::JAVA, &block(), &[[200, 0, 0, 128]], "", &shot(Preset::Top));
    assert_eq!(drawn.pixels().filter(|pixel| pixel.0 == [199, 0, 0, 128]).count(), 18 * 18);
    assert_eq!(middle(Features::JAVA, &block(), &[[200, 0, 0, 2]], &shot(Preset::Top)), [0; 4]);
}

#[test]
fn faint_texels_of_an_emissive_texture_glow() {
    let drawn = picture(Features::JAVA, &block(), &[[200, 0, 0, 3]], "emissive", &shot(Preset::Bottom));
    assert_eq!(drawn.get_pixel(9, 9).0, [199, 0, 0, 255]);
}

#[test]
fn texture_frames_wrap_around() {
    let strip = [[10, 0, 0, 255], [20, 0, 0, 255], [30, 0, 0, 255]];
    let frame = |texture_frame| {
        middle(Features::JAVA, &block(), &strip, &Shot { texture_frame, ..shot(Preset::Top) })
    };
    assert_eq!([0, 2, 4].map(|index| frame(index)[0]), [10, 30, 20]);
}

#[test]
fn a_camera_inside_a_cube_sees_walls_all_around() {
    let (position, target, projection) = ([8.0; 3], [9.0, 8.5, 0.0], Projection::Perspective { fov: 120.0 });
    let camera = Camera { position, target, up: [0.0, 1.0, 0.0], projection, near: 0.5, far: 99.0 };
    let drawn = picture(Features::GECKOLIB, &block(), &[WHITE], "", &Shot { camera, ..shot(Preset::Top) });
    assert!(drawn.pixels().all(|pixel| pixel[3] == 255));
}

#[test]
fn hidden_and_absurd_cubes_draw_nothing() {
    let absurd = [f64::NAN, f64::INFINITY, 1e300].map(|far| Cube { from: [far; 3], to: [far; 3], ..block() });
    for cube in absurd.into_iter().chain([Cube { hidden: true, ..block() }]) {
        for preset in [Preset::Initial, Preset::North] {
            assert_eq!(
                picture(Features::GECKOLIB, &cube, &[WHITE], "", &shot(preset)),
                RgbaImage::new(20, 20)
            );
        }
    }
}

/// A translucent texture that no face shows makes the renderer draw far to near, as Blockbench does.
#[test]
fn drawing_nearest_first_changes_no_pixel() {
    let mut random = fastrand::Rng::with_seed(1);
    let holed = RgbaImage::from_fn(16, 16, |x, y| {
        [x as u8 * 16, y as u8 * 16, 9, [0, 255, 255][random.usize(..3)]].into()
    });
    let translucent = RgbaImage::from_pixel(1, 1, [0, 0, 0, 128].into());
    // Whole coordinates put many faces in one plane.
    let cube = |index: usize| {
        let from = [(); 3].map(|()| f64::from(random.u8(..12)));
        let to = from.map(|least| least + f64::from(random.u8(..5)));
        let faces = if index.is_multiple_of(5) { Default::default() } else { block().faces };
        Cube { from, to, origin: from, faces, ..block() }
    };
    let cubes: Vec<_> = (0..80).map(cube).collect();
    let skin = |uuid, pixels| Skin { uuid, pixels: Some(pixels), render_sides: "double", ..Skin::default() };
    for preset in [Preset::Initial, Preset::North, Preset::IsometricLeft] {
        let [nearest_first, farthest_first] = [&holed, &translucent].map(|unused| {
            let skins = vec![skin("skin", &holed), skin("unused", unused)];
            let cubes = cubes.iter().collect();
            let scene =
                Scene { features: Features::JAVA, resolution: [16, 16], cubes, skins, ..Scene::default() };
            render(&scene, None, &Shot { width: 300, height: 300, ..shot(preset) })
        });
        assert!(nearest_first.pixels().filter(|pixel| pixel[3] > 0).count() > 20_000);
        assert!(nearest_first == farthest_first, "{preset:?}");
    }
}
