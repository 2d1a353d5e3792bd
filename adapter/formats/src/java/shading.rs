//! The two ways to say that an element's faces are all lit alike. Each release ignores the other's key.

use bbmcp_protocol::{Cube, Side};
use serde_json::Value;

use crate::write_back::amend;

/// The key that a release reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShadeKey {
    /// `"shade": false`.
    Flag,
    /// `"shade_direction_override": "up"`, which gives the same light.
    Direction,
}

impl ShadeKey {
    /// Whether the cube is unshaded only by the other key.
    pub fn is_missing_from(self, cube: &Cube) -> bool {
        match self {
            Self::Flag => !cube.unshaded && cube.shade_direction == Some(Side::Up),
            Self::Direction => cube.unshaded && cube.shade_direction.is_none(),
        }
    }

    /// `export` with this key on each such element. The other key stays, as a pack may serve several releases.
    pub fn complete(self, export: String) -> String {
        let flag = ("shade", Value::from(false));
        let direction = ("shade_direction_override", Value::from(Side::Up.name()));
        let (other, (key, value)) = match self {
            Self::Flag => (direction, flag),
            Self::Direction => (flag, direction),
        };
        amend(export, |model| {
            let elements = model.get_mut("elements").and_then(Value::as_array_mut).into_iter().flatten();
            for element in
                elements.filter_map(Value::as_object_mut).filter(|element| !element.contains_key(key))
            {
                if let Some(place) =
                    element.iter().position(|(key, value)| key == other.0 && *value == other.1)
                {
                    element.shift_insert(place + 1, key.into(), value.clone());
                }
            }
        })
    }
}
