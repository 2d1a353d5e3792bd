//! Keyframes as tools take and give them: with the signs and names of an exported file.

use bbmcp_protocol::{
    BezierHandles, Channel, EffectKeyframe, EffectKind, EffectPoint, Interpolation, Keyframe, Vec3,
    is_default,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{keyframes::default_handles, scripts, values};

const UNCURVED: [&str; 2] = ["linear", "step"];
const DIRECTIONS: [&str; 3] = ["easeIn", "easeOut", "easeInOut"];
const CURVES: [&str; 10] =
    ["Quad", "Cubic", "Quart", "Quint", "Sine", "Expo", "Circ", "Back", "Elastic", "Bounce"];

/// The field at fault, and what is wrong with it.
pub(crate) type Misfit = (&'static str, String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Component {
    Number(f64),
    Molang(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Vector {
    Same(Component),
    Each([Component; 3]),
}

impl Vector {
    fn of(channel: Channel, value: &[String; 3]) -> Self {
        let component =
            |text: String| values::as_number(&text).map_or(Component::Molang(text), Component::Number);
        match values::flip(channel, value.each_ref()).map(component) {
            [x, y, z] if x == y && y == z => Self::Same(x),
            each => Self::Each(each),
        }
    }

    fn stored(&self, channel: Channel) -> [String; 3] {
        let each = match self {
            Self::Same(all) => [all; 3],
            Self::Each(each) => each.each_ref(),
        };
        if let [Component::Number(x), Component::Number(y), Component::Number(z)] = each {
            return values::flip_numbers(channel, [*x, *y, *z]).map(values::decimal);
        }
        let text = |component: &Component| match component {
            Component::Number(number) => values::decimal(*number),
            Component::Molang(text) => text.clone(),
        };
        values::flip(channel, each.map(text).each_ref())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Blend {
    Linear,
    Catmullrom,
    Step,
    Bezier,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct KeyframeSpec {
    #[schemars(range(min = 0))]
    pub time: f64,
    /// Number or Molang, for all axes or each.
    pub value: Vector,
    /// Jumps to this on leaving.
    #[serde(skip_serializing_if = "is_default")]
    pub post: Option<Vector>,
    /// `step` holds until the next keyframe.
    #[serde(skip_serializing_if = "is_default")]
    pub interpolation: Option<Blend>,
    /// Into this keyframe: linear, step, or ease{In,Out,InOut}{Quad,Cubic,Quart,Quint,Sine,Expo,Circ,Back,Elastic,Bounce}.
    #[serde(skip_serializing_if = "is_default")]
    pub easing: Option<String>,
    /// A mod's own.
    #[serde(skip_serializing_if = "is_default")]
    pub custom_easing: Option<String>,
    #[serde(rename = "easingArgs", skip_serializing_if = "is_default")]
    pub easing_args: Option<Vec<f64>>,
    /// Bézier offsets by axis: left times, left values, right times, right values.
    #[serde(skip_serializing_if = "is_default")]
    pub handles: Option<[Vec3; 4]>,
}

/// The names of GeckoLib's own easings.
pub fn standard_easings() -> impl Iterator<Item = String> {
    let eased =
        CURVES.into_iter().flat_map(|curve| DIRECTIONS.map(|direction| format!("{direction}{curve}")));
    eased.chain(UNCURVED.map(String::from))
}

fn is_standard(easing: &str) -> bool {
    let curve = |direction| easing.strip_prefix(direction).is_some_and(|curve| CURVES.contains(&curve));
    UNCURVED.contains(&easing) || DIRECTIONS.into_iter().any(curve)
}

impl KeyframeSpec {
    pub fn of(channel: Channel, keyframe: &Keyframe) -> Self {
        let easing = keyframe.easing.as_ref().filter(|easing| *easing != "linear");
        Self {
            time: keyframe.time,
            value: Vector::of(channel, &keyframe.value),
            post: keyframe.post.as_ref().map(|post| Vector::of(channel, post)),
            interpolation: match keyframe.interpolation {
                Interpolation::Linear => None,
                Interpolation::Catmullrom => Some(Blend::Catmullrom),
                Interpolation::Step => Some(Blend::Step),
                Interpolation::Bezier => Some(Blend::Bezier),
            },
            easing: easing.filter(|easing| is_standard(easing)).cloned(),
            custom_easing: easing.filter(|easing| !is_standard(easing)).cloned(),
            easing_args: easing.map(|_| keyframe.easing_args.clone()).filter(|args| !args.is_empty()),
            handles: keyframe.handles.as_ref().map(|handles| {
                let [left, right] =
                    [handles.left_value, handles.right_value].map(|side| values::flip_numbers(channel, side));
                [handles.left_time, left, handles.right_time, right]
            }),
        }
    }

    pub(crate) fn stored(&self, channel: Channel) -> Result<Keyframe, Misfit> {
        if let Some(easing) = self.easing.as_ref().filter(|easing| !is_standard(easing)) {
            let message = format!(
                "{easing:?} is no GeckoLib easing. Use linear, step, or easeIn, easeOut or easeInOut followed by one \
                 of {}. A mod's own goes in custom_easing.",
                CURVES.join(", ")
            );
            return Err(("easing", message));
        }
        let is_bezier = self.interpolation == Some(Blend::Bezier);
        match self.custom_easing.as_deref() {
            Some(_) if self.easing.is_some() => {
                return Err(("custom_easing", "give this or easing, not both.".into()));
            }
            Some("" | "bezier") => {
                return Err(("custom_easing", "must name an easing of the mod's own.".into()));
            }
            _ if self.handles.is_some() && !is_bezier => {
                return Err(("handles", "need interpolation \"bezier\".".into()));
            }
            _ => {}
        }
        let easing = self.easing.clone().or_else(|| self.custom_easing.clone());
        let handles =
            self.handles.map_or_else(default_handles, |[left_time, left, right_time, right]| BezierHandles {
                left_time,
                left_value: values::flip_numbers(channel, left),
                right_time,
                right_value: values::flip_numbers(channel, right),
            });
        Ok(Keyframe {
            time: self.time + 0.0,
            value: self.value.stored(channel),
            post: self.post.as_ref().map(|post| post.stored(channel)),
            interpolation: match self.interpolation {
                None | Some(Blend::Linear) => Interpolation::Linear,
                Some(Blend::Catmullrom) => Interpolation::Catmullrom,
                Some(Blend::Step) => Interpolation::Step,
                Some(Blend::Bezier) => Interpolation::Bezier,
            },
            easing_args: self.easing_args.clone().filter(|_| easing.is_some()).unwrap_or_default(),
            easing,
            handles: is_bezier.then(|| Box::new(handles)),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    Sound,
    Particle,
    Timeline,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EffectSpec {
    pub kind: Cue,
    #[schemars(range(min = 0))]
    pub time: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub effect: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub locator: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub script: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub bind_to_actor: Option<bool>,
}

impl EffectSpec {
    /// One for each point of the keyframe that would be exported.
    pub fn of(keyframe: &EffectKeyframe) -> impl Iterator<Item = Self> {
        let text = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let specs = keyframe.points.iter().map(move |point| Self {
            kind: [Cue::Sound, Cue::Particle, Cue::Timeline][keyframe.kind as usize],
            time: keyframe.time,
            effect: text(&point.effect),
            locator: text(&point.locator),
            script: text(&scripts::exported(keyframe.kind, &point.script)),
            bind_to_actor: point.unbound.then_some(false),
        });
        specs.filter(|spec| spec.stored().is_ok())
    }

    pub(crate) fn stored(&self) -> Result<EffectKeyframe, Misfit> {
        let kind = [EffectKind::Sound, EffectKind::Particle, EffectKind::Timeline][self.kind as usize];
        let text = |text: &Option<String>| text.clone().unwrap_or_default();
        let point = EffectPoint {
            effect: text(&self.effect),
            locator: text(&self.locator),
            script: scripts::stored(kind, &text(&self.script)),
            unbound: self.bind_to_actor == Some(false),
        };
        let (named, scripted) = (!point.effect.is_empty(), !point.script.is_empty());
        let misfit = match kind {
            EffectKind::Sound if !named || scripted || point.unbound => {
                "a sound takes effect, and optionally locator."
            }
            EffectKind::Timeline if !scripted || named || !point.locator.is_empty() || point.unbound => {
                "a timeline instruction takes script, and nothing else."
            }
            EffectKind::Particle if point == EffectPoint::default() => "a particle needs effect.",
            _ => return Ok(EffectKeyframe { kind, time: self.time + 0.0, points: vec![point] }),
        };
        Err(("kind", misfit.into()))
    }
}
