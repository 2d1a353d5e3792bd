//! Choices among ops, each a struct of its own, as a client writes them: `{"op": "move", "by": …}`.

/// Declares an enum whose JSON is one op's fields, with the op's name under `$tag`.
///
/// The tag must come first, where the server's check of arguments puts it. serde's own tagging would take it
/// anywhere, but then cannot say in which field a value is bad.
#[macro_export]
macro_rules! ops {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident by $tag:literal { $($variant:ident($op:ty),)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, schemars::JsonSchema)]
        #[serde(tag = $tag, rename_all = "snake_case")]
        $visibility enum $name {
            $($variant($op),)*
        }

        const _: () = {
            use serde::de::{self, MapAccess, value::MapAccessDeserializer};

            #[derive(serde::Deserialize)]
            #[serde(rename_all = "snake_case")]
            enum Tag {
                $($variant,)*
            }

            struct Visitor;

            impl<'de> de::Visitor<'de> for Visitor {
                type Value = $name;

                fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                    write!(formatter, "an object that starts with {:?}", $tag)
                }

                fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<$name, A::Error> {
                    if map.next_key::<String>()?.as_deref() != Some($tag) {
                        return Err(de::Error::invalid_value(de::Unexpected::Map, &self));
                    }
                    let (tag, fields) = (map.next_value()?, MapAccessDeserializer::new(map));
                    match tag {
                        $(Tag::$variant => de::Deserialize::deserialize(fields).map($name::$variant),)*
                    }
                }
            }

            impl<'de> de::Deserialize<'de> for $name {
                fn deserialize<D: de::Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
                    input.deserialize_map(Visitor)
                }
            }
        };
    };
}
