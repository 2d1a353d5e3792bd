// A texture's layers. The adapter decides what goes on which; here they are only read and stored.

import { bb } from '../blockbench/api';
import type { BbLayer, BbTexture, Vec2 } from '../blockbench/model';
import { NEW_LAYER, type Layer, type LayerEffect } from '../protocol';
import { base64Of, drawOn, type Picture } from './images';
import { exchange, nothing, type Change, type Journal } from './journal';
import { findTexture, need } from './lookup';

export interface DecodedLayer {
  index?: number | null;
  offset: Vec2;
  image: Picture;
}

export const isLayered = (texture: BbTexture): boolean => texture.layers_enabled && texture.layers.length > 0;

const copyOf = (picture: Picture) => drawOn(document.createElement('canvas'), picture);

/** From Blockbench 5.2.0 on the list also has groups of layers, which may be hidden. */
function isHidden(layer: BbLayer, all: BbLayer[]): boolean {
  const others = all.filter((each) => each !== layer);
  const parent = others.find(({ uuid }) => uuid === layer.parent_uuid);
  return !layer.visible || (parent !== undefined && isHidden(parent, others));
}

function effectOf(layer: BbLayer, all: BbLayer[]): LayerEffect {
  if (isHidden(layer, all) || layer.opacity === 0) return 'hidden';
  if (layer.blend_mode === 'alpha_mask') return 'mask';
  return layer.blend_mode === 'default' && layer.opacity === 100 ? 'plain' : 'blended';
}

export function readLayers(uuid: string): Layer[] {
  const texture = need(findTexture, uuid);
  const all = isLayered(texture) ? texture.layers : [];
  return all.flatMap((layer, index) => {
    const { canvas, offset, scale } = layer;
    if (!canvas?.width || !canvas.height) return [];
    return {
      effect: effectOf(layer, all),
      size: [Math.round(canvas.width * scale[0]), Math.round(canvas.height * scale[1])],
      pixels: { index, offset: offset.map(Math.round) as Vec2, png: base64Of(canvas) },
    };
  });
}

function overwrite(uuid: string, index: number, fields: Partial<BbLayer>, picture?: Picture): Change {
  return () => {
    const layer = findTexture(uuid)?.layers[index];
    if (!layer) return nothing;
    const oldPicture = picture && layer.canvas && copyOf(layer.canvas);
    if (picture && layer.canvas) drawOn(layer.canvas, picture);
    return overwrite(uuid, index, exchange(layer, fields), oldPicture);
  };
}

function push(uuid: string): Change {
  return () => {
    const texture = findTexture(uuid);
    if (!texture) return nothing;
    texture.layers.push(new bb.TextureLayer({ name: NEW_LAYER }, texture));
    return pop(uuid);
  };
}

function pop(uuid: string): Change {
  return () => {
    const texture = findTexture(uuid);
    if (!texture) return nothing;
    if (texture.layers.pop() === texture.selected_layer) texture.selected_layer = texture.layers.at(-1) ?? null;
    return push(uuid);
  };
}

export function putLayers(journal: Journal, texture: BbTexture, changed: DecodedLayer[]): void {
  const { uuid, layers } = texture;
  for (const { index, offset, image } of isLayered(texture) ? changed : []) {
    const place = Math.min(index ?? Infinity, layers.length);
    if (place === layers.length) journal.make(push(uuid));
    journal.make(overwrite(uuid, place, { offset, scale: [1, 1] }, image));
  }
}

/** Makes the layers show an image that knows nothing of them: it becomes the top one, and the others are hidden. */
export function coverLayers(journal: Journal, texture: BbTexture, image: Picture, former: Picture): void {
  if (!isLayered(texture) || base64Of(copyOf(image)) === base64Of(copyOf(former))) return;
  texture.layers.forEach((_, index) => journal.make(overwrite(texture.uuid, index, { visible: false })));
  putLayers(journal, texture, [{ offset: [0, 0], image }]);
}
