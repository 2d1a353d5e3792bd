// Loading a .bbmodel with Blockbench's codec, without its reading other files or altering values.

import { bb, nativePath, type JsonObject } from '../blockbench/api';
import type { BbProject, BbTexture } from '../blockbench/model';
import { Overrides } from '../blockbench/overrides';
import { reasonOf, Refusal, refuse } from '../errors';
import { bindTracks } from '../model/clips';
import { sideIn } from '../model/elements';
import { fileSource, LoadedPixels, pngSource } from '../model/images';
import { Journal } from '../model/journal';
import { findNode } from '../model/lookup';
import { settleGeckolib } from '../model/settings';
import { showPixels } from '../model/textures';
import type { Confined, Folder } from '../scope/folder';
import { normalise, parentOf } from '../scope/paths';
import { isObject, isVector, objectsIn, textIn } from './json';

export interface TextureContent extends Pick<BbTexture, 'source' | 'internal' | 'saved'> {
  path: string;
  linked: boolean;
}

const isDataUrl = (value: unknown) => textIn(value).startsWith('data:');

/** Where a texture says that its file is, likeliest first. */
function namedPaths(texture: JsonObject, model: JsonObject, file: string): string[] {
  const meta = isObject(model.meta) ? model.meta : {};
  const [major = 5, minor = 0] = textIn(meta.format_version ?? meta.format)
    .split('.')
    .map(Number);
  // Before format 4.10, relative paths began at the file instead of its folder.
  const base = major < 4 || (major === 4 && minor < 10) ? file : parentOf(file);
  const relative = textIn(texture.relative_path);
  return [relative && normalise(relative, base), normalise(textIn(texture.path)) ?? ''].filter(Boolean);
}

async function embeddedSource(source: string): Promise<string> {
  const [, png] = /^data:image\/png;base64,(.*)$/s.exec(source) ?? [];
  if (png !== undefined) return (await pngSource(png)) ?? '';
  return isDataUrl(source) ? source : '';
}

async function textureContent(texture: JsonObject, paths: string[], folder: () => Folder): Promise<TextureContent> {
  const embedded = await embeddedSource(textIn(texture.source));
  const scope = folder();
  const inScope = paths
    .map((path) => scope.tryConfine(path))
    .filter((path): path is Confined => !(path instanceof Refusal));
  for (const path of inScope) {
    const source = await fileSource(folder(), path);
    if (!source) continue;
    // Painting that was saved with the project but never to the file is newer than the file.
    const painted = embedded !== '' && texture.saved === false;
    return { path, linked: true, source: painted ? embedded : source, internal: painted, saved: !painted };
  }
  const [missing] = inScope;
  if (missing && !embedded) return { path: missing, linked: true, source: '', internal: false, saved: true };
  // Marked saved if it has a path, so that the person's next save does not write over a file we never read.
  return { path: paths[0] ?? '', linked: false, source: embedded, internal: true, saved: paths.length > 0 };
}

/** Reads the textures that lie in the scope, and strips `model` of all that would make Blockbench read a file. */
export async function disarm(model: JsonObject, file: Confined, folder: () => Folder): Promise<TextureContent[]> {
  const contents: TextureContent[] = [];
  const textures = objectsIn(model.textures);
  model.textures = textures;
  const loaded = new LoadedPixels();
  for (const texture of textures) {
    const content = await textureContent(texture, namedPaths(texture, model, file), folder);
    loaded.add(content.source);
    contents.push(content);
    for (const key of ['path', 'relative_path', 'source', 'sync_to_project']) Reflect.deleteProperty(texture, key);
    for (const layer of objectsIn(texture.layers)) if (!isDataUrl(layer.data_url)) delete layer.data_url;
  }
  const scope = folder();
  const allowed = (source: unknown) =>
    isDataUrl(source) || normalise(textIn(source)) === scope.tryConfine(textIn(source));
  model.reference_images = objectsIn(model.reference_images).filter((image) => allowed(image.source));
  const backgrounds = objectsIn(model.backgrounds).filter((background) => allowed(background.image));
  model.backgrounds = Object.fromEntries(backgrounds.entries());
  // These belong to backups, and could set a save path.
  delete model.editor_state;
  delete model.history;
  for (const element of objectsIn(model.elements ?? model.cubes)) element.color ??= 0;
  return contents;
}

function parse(model: JsonObject, file: string): void {
  Overrides.during((overrides) => {
    // The codec reports faults in message boxes, and loads the sounds and particles that keyframes name.
    overrides.set(bb.Blockbench, 'showMessageBox', ({ translateKey, title }) => {
      throw new Error(translateKey ?? title);
    });
    overrides.set(bb.Blockbench, 'read', () => undefined);
    overrides.set(bb.Timeline, 'visualizeAudioFile', () => undefined);
    // It also rewrites tiny numbers in Molang as 0.
    const { Merge } = bb;
    const mergeMolang = Merge.molang;
    overrides.set(Merge, 'molang', (target, source, key) => {
      if (typeof source[key] === 'string') target[key] = source[key];
      else mergeMolang(target, source, key);
    });
    try {
      bb.Codecs.project.parse(model, nativePath(file));
    } catch (cause) {
      throw refuse.codecFailed(reasonOf(cause));
    }
  });
}

/** Groups lie in `groups` since format 5, and in the outliner before. */
function savedNodes(list: unknown): JsonObject[] {
  return objectsIn(list).flatMap((node) => [node, ...savedNodes(node.children)]);
}

/** Puts back what the codec changes or leaves out. */
function restoreValues(tab: BbProject, model: JsonObject): void {
  tab.credit = textIn(model.credit);
  for (const saved of [model.elements, model.groups, model.outliner].flatMap(savedNodes)) {
    const node = findNode(textIn(saved.uuid));
    if (node && typeof saved.name === 'string') node.name = saved.name;
    if (node instanceof bb.Cube) node.shade_direction_override = sideIn(saved.shade_direction_override) ?? '';
    if (node instanceof bb.Group && typeof saved.bedrock_binding === 'string')
      node.bedrock_binding = saved.bedrock_binding;
  }
  for (const [name, saved] of Object.entries(isObject(model.display) ? model.display : {})) {
    const slot = bb.DisplayMode.slots.includes(name) ? tab.display_settings[name] : undefined;
    // The codec wraps angles: 225 becomes -135.
    if (slot && isObject(saved) && isVector(saved.rotation)) slot.rotation = saved.rotation;
  }
  objectsIn(model.animations).forEach(({ name, length }, index) => {
    const clip = tab.animations[index];
    if (!clip) return;
    if (!textIn(clip.uuid)) clip.uuid = bb.guid();
    if (typeof name === 'string') clip.name = name;
    if (typeof length === 'number') clip.length = length;
  });
}

/** Fills the selected, empty tab from a disarmed model. */
export function loadProject(tab: BbProject, model: JsonObject, file: Confined, contents: TextureContent[]): void {
  parse(model, file);
  restoreValues(tab, model);
  contents.forEach(({ path, linked, ...fields }, index) => {
    const texture = tab.textures[index];
    if (!texture) return;
    Object.assign(texture, fields, { path: nativePath(path), mcp_unlinked: !linked });
    showPixels(texture);
  });
  Journal.record((journal) => tab.groups.forEach((group) => bindTracks(journal, group)));
  settleGeckolib(tab);
}
