// Carries what another plugin or a later Blockbench put in a .bbmodel from opening to saving.

import { bb, project, type Deletable, type JsonObject } from '../blockbench/api';
import { findClip, findNode, findTexture } from '../model/lookup';
import { KNOWN_PROJECT_KEYS, WITHHELD_IMAGES } from '../protocol';
import { objectsIn, savedNodes, textIn } from './json';

const KNOWN = new Set(KNOWN_PROJECT_KEYS.split(' '));

/** With the UUID of each. */
function partsOf(model: JsonObject): [string, JsonObject][] {
  const nodes = [model.elements, model.groups, model.outliner].flatMap(savedNodes);
  const parts = [...nodes, ...objectsIn(model.textures), ...objectsIn(model.animations)];
  return [
    ['', model],
    ...parts.flatMap((part): [string, JsonObject][] => (textIn(part.uuid) ? [[textIn(part.uuid), part]] : [])),
  ];
}

export function remember(uuid: string, keys: JsonObject): void {
  const all = (project().mcp_foreign_keys ??= new Map<string, JsonObject>());
  all.set(uuid, { ...all.get(uuid), ...keys });
}

function load({ model }: { model: JsonObject }): void {
  // Opening by a call has taken these out already. A person's own Blockbench may read them.
  const withheld = objectsIn(model[WITHHELD_IMAGES]);
  if (withheld.length > 0) model.reference_images = [...objectsIn(model.reference_images), ...withheld];
  for (const [uuid, part] of partsOf(model)) {
    const foreign = Object.keys(part).filter((key) => !KNOWN.has(key));
    if (foreign.length > 0) remember(uuid, Object.fromEntries(foreign.map((key) => [key, part[key]])));
  }
}

function save({ model }: { model: JsonObject }): void {
  const all = project().mcp_foreign_keys;
  // A group is listed twice, and only its entry in `groups` has its fields.
  for (const [uuid, part] of all ? partsOf({ ...model, outliner: [] }) : []) {
    const keys = Object.entries(all?.get(uuid) ?? {});
    if (keys.length === 0) continue;
    const [owner, target] = uuid ? [findNode(uuid) ?? findTexture(uuid) ?? findClip(uuid), part] : [project(), model];
    // A key that the owner has is known to this Blockbench, which saves its present value.
    for (const [key, value] of keys) if (owner && !(key in owner)) target[key] ??= value;
  }
}

export const keepForeignKeys = (): Deletable[] => [
  bb.Blockbench.on('load_project', load),
  bb.Blockbench.on('save_project', save),
];
