//! A texture's layers, which are kept as a `.bbmodel` lists them.

use bbmcp_protocol::{Error, Layer, LayerEffect, LayerPixels, NEW_LAYER};
use serde_json::{Value, json};

use super::{Image, StoredTexture};
use crate::codecs::bbmodel::Fields;
use crate::refuse;

fn new_layer() -> Value {
    json!({"name": NEW_LAYER, "offset": [0, 0], "scale": [1, 1], "opacity": 100, "visible": true, "blend_mode": "default"})
}

fn fill(layer: &mut Value, offset: [i32; 2], image: &Image) {
    let [width, height] = <[u32; 2]>::from(image.pixels.dimensions());
    let fields = json!({"offset": offset, "scale": [1, 1], "width": width, "height": height, "data_url": image.data_url()});
    if let (Value::Object(layer), Value::Object(fields)) = (layer, fields) {
        layer.extend(fields);
    }
}

impl StoredTexture {
    fn layers(&self) -> &[Value] {
        let kept = Fields::of_map(&self.kept);
        if kept.flag("layers_enabled", false) { kept.list("layers") } else { &[] }
    }

    pub fn is_layered(&self) -> bool {
        !self.layers().is_empty()
    }

    fn layers_mut(&mut self) -> Option<&mut Vec<Value>> {
        self.is_layered().then(|| self.kept.get_mut("layers")?.as_array_mut()).flatten()
    }

    pub fn read_layers(&self) -> Vec<Layer> {
        let all = || self.layers().iter().map(Fields::of);
        // From Blockbench 5.2.0 on the list also has groups of layers, which may be hidden.
        let is_hidden = |layer: Fields| {
            let parent = |item: &Fields| {
                item.text("parent_uuid")
                    .and_then(|uuid| all().find(|it| it.text("uuid").as_ref() == Some(&uuid)))
            };
            std::iter::successors(Some(layer), parent)
                .take(self.layers().len())
                .any(|item| !item.flag("visible", true))
        };
        let read = |(index, layer): (usize, Fields)| {
            let image = Image::from_data_url(&layer.text("data_url")?)?;
            let (opacity, scale) =
                (layer.number("opacity").unwrap_or(100.0), layer.vector("scale", [1.0; 2]));
            let effect = match layer.text_or("blend_mode", "default").as_str() {
                _ if is_hidden(layer) || opacity == 0.0 => LayerEffect::Hidden,
                "alpha_mask" => LayerEffect::Mask,
                "default" if opacity == 100.0 => LayerEffect::Plain,
                _ => LayerEffect::Blended,
            };
            let size = <[u32; 2]>::from(image.pixels.dimensions());
            let offset = layer.vector("offset", [0.0; 2]).map(|at| at.round() as i32);
            Some(Layer {
                effect,
                size: [0, 1].map(|axis| (f64::from(size[axis]) * scale[axis]).round() as u32),
                pixels: LayerPixels { index: Some(index as u32), offset, png: image.png },
            })
        };
        all().enumerate().filter_map(read).collect()
    }

    pub(super) fn put_layers(&mut self, changed: Vec<LayerPixels>) -> Result<(), Error> {
        let Some(layers) = self.layers_mut() else { return Ok(()) };
        for LayerPixels { index, offset, png } in changed {
            let image = Image::from_base64(png).ok_or_else(refuse::bad_image)?;
            let place = index
                .map(|index| index as usize)
                .filter(|index| *index < layers.len())
                .unwrap_or_else(|| {
                    layers.push(new_layer());
                    layers.len() - 1
                });
            fill(&mut layers[place], offset, &image);
        }
        Ok(())
    }

    /// Makes the layers show an image that knows nothing of them: it becomes the top one, and the others are hidden.
    pub fn cover_layers(&mut self, former: Option<&Image>) {
        let is_new =
            |image: &Image| self.is_layered() && former.is_none_or(|former| !former.looks_like(image));
        let Some(image) = self.image.clone().filter(|image| is_new(image)) else { return };
        let Some(layers) = self.layers_mut() else { return };
        layers
            .iter_mut()
            .filter_map(Value::as_object_mut)
            .for_each(|layer| drop(layer.insert("visible".into(), false.into())));
        let mut top = new_layer();
        fill(&mut top, [0, 0], &image);
        layers.push(top);
    }
}
