// Carrying out a list of edits: first whatever must be awaited, then all the changes in one task.

import { project } from '../blockbench/api';
import { refuse } from '../errors';
import { MAX_IMAGE_SIDE, type Edit, type TextureImage } from '../protocol';
import type { Folder } from '../scope/folder';
import { amountsIn, checkBounds } from './bounds';
import { Census } from './census';
import { putClip, removeClip } from './clips';
import { addStep } from './history';
import { fileImage, LoadedPixels, pngImage } from './images';
import { Journal } from './journal';
import { move, putCube, putGroup, putLocator, remove } from './outliner';
import { putSettings } from './settings';
import { putTexture, removeTexture, type Pixels } from './textures';

export interface PreparedEdits {
  edits: Edit[];
  pixels: Map<Edit, Pixels>;
}

async function needImage(png: string): Promise<HTMLImageElement> {
  const image = await pngImage(png);
  if (!image) throw refuse.badImage(MAX_IMAGE_SIDE);
  return image;
}

async function fetchPixels(wanted: TextureImage, folder: () => Folder): Promise<Pixels> {
  if ('file' in wanted) {
    const scope = folder();
    const path = scope.confine(wanted.file);
    const image = await fileImage(scope, path);
    return { path, image, source: image?.src ?? '' };
  }
  const { png, layers } = 'png' in wanted ? { png: wanted.png, layers: undefined } : wanted.layered;
  const image = await needImage(png);
  const decoding = layers?.map(async (layer) => ({ ...layer, image: await needImage(layer.png) }));
  return { image, source: image.src, layers: decoding && (await Promise.all(decoding)) };
}

/** Reads and decodes the edits' images. */
export async function prepareEdits(edits: Edit[], folder: () => Folder): Promise<PreparedEdits> {
  const pixels = new Map<Edit, Pixels>();
  const loaded = new LoadedPixels();
  for (const edit of edits) {
    if (!('put_texture' in edit) || !edit.put_texture.image) continue;
    const fetched = await fetchPixels(edit.put_texture.image, folder);
    loaded.add(fetched.source);
    pixels.set(edit, fetched);
  }
  return { edits, pixels };
}

/** Makes all of the edits in the selected tab, or none. */
export function makeEdits({ edits, pixels }: PreparedEdits): Journal {
  const before = edits.some((edit) => 'put_texture' in edit || 'put_clip' in edit) ? amountsIn(project()) : undefined;
  return Journal.record((journal) => {
    for (const edit of edits) {
      if ('put_cube' in edit) putCube(journal, edit.put_cube);
      else if ('put_group' in edit) putGroup(journal, edit.put_group);
      else if ('put_locator' in edit) putLocator(journal, edit.put_locator);
      else if ('move' in edit) move(journal, edit.move.uuid, edit.move.parent ?? undefined, edit.move.before);
      else if ('remove' in edit) remove(journal, edit.remove);
      else if ('put_texture' in edit) putTexture(journal, edit.put_texture.texture, pixels.get(edit));
      else if ('remove_texture' in edit) removeTexture(journal, edit.remove_texture);
      else if ('put_clip' in edit) putClip(journal, edit.put_clip);
      else if ('remove_clip' in edit) removeClip(journal, edit.remove_clip);
      else if ('put_settings' in edit) putSettings(journal, edit.put_settings);
      // eslint-disable-next-line @typescript-eslint/no-unsafe-never -- a newer adapter may send other edits
      else throw refuse.unknownCommand(Object.keys(edit satisfies never).join());
    }
    if (before) checkBounds(project(), before);
  });
}

/** Makes the edits as one undo step. Without a `client`, the step counts as a person's. */
export function applyStep(label: string, edits: PreparedEdits, client?: string): void {
  // The other members of a session would never hear of a journal's changes.
  if (project().EditSession?.active) throw refuse.sharedSession();
  Census.across(() => addStep(label, makeEdits(edits), client));
}
