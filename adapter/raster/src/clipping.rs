//! Cuts triangles down to what the camera sees.

use glam::{DVec2, DVec4};

#[derive(Clone, Copy)]
pub struct Vertex {
    /// In clip space.
    pub position: DVec4,
    /// Interpolated across the triangle, with perspective, and handed to its [`Paint`](crate::Paint).
    pub texel: DVec2,
}

/// A point is inside a plane where their dot product is not negative. The sides lie well outside the picture:
/// they only keep coordinates small, since a cut moves an edge by a fraction of a pixel.
const PLANES: [DVec4; 6] = [
    DVec4::new(0.0, 0.0, 1.0, 1.0),
    DVec4::new(0.0, 0.0, -1.0, 1.0),
    DVec4::new(1.0, 0.0, 0.0, 16.0),
    DVec4::new(-1.0, 0.0, 0.0, 16.0),
    DVec4::new(0.0, 1.0, 0.0, 16.0),
    DVec4::new(0.0, -1.0, 0.0, 16.0),
];

/// Passes on the visible part of a triangle, as triangles of the same winding.
pub fn clip(triangle: [Vertex; 3], mut visible: impl FnMut([Vertex; 3])) {
    if !triangle.iter().all(|vertex| vertex.position.is_finite()) {
        return;
    }
    if triangle.iter().all(|vertex| PLANES.iter().all(|plane| plane.dot(vertex.position) >= 0.0)) {
        return visible(triangle);
    }
    let polygon = PLANES.iter().fold(triangle.to_vec(), |polygon, &plane| cut(&polygon, plane));
    for index in 2..polygon.len() {
        visible([polygon[0], polygon[index - 1], polygon[index]]);
    }
}

fn cut(polygon: &[Vertex], plane: DVec4) -> Vec<Vertex> {
    let mut kept = Vec::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (plane.dot(from.position), plane.dot(to.position));
        if start >= 0.0 {
            kept.push(*from);
        }
        if (start >= 0.0) != (end >= 0.0) {
            let share = start / (start - end);
            let position = from.position.lerp(to.position, share);
            kept.push(Vertex { position, texel: from.texel.lerp(to.texel, share) });
        }
    }
    kept
}
