// Edits to the outliner. Blockbench's `init`, `extend` and `remove` rename, retexture and drop tracks, and take
// time in the size of the model, so nodes are registered and filled in here.

import { bb, project } from '../blockbench/api';
import type { BbCube, BbFace, BbNode } from '../blockbench/model';
import { refuse } from '../errors';
import { MAX_ELEMENTS, MAX_GROUP_DEPTH, type Cube, type Group, type Locator } from '../protocol';
import { Census, entryOf } from './census';
import { bindTracks, nameTracks } from './clips';
import { cubeFields, faceFields, groupFields, locatorFields, SIDES } from './elements';
import { exchange, nothing, takeOut, type Change, type Journal } from './journal';
import { allNodes, findNode, need, parentUuid } from './lookup';
import { sameJson } from './values';

/** A list that Vue observes is slow to cut anywhere but at its end, so more elements than this are moved there first. */
const MANY_REMOVALS = 32;

interface Place {
  parent: string | undefined;
  index: number;
}

const childrenOf = (parent: BbNode | 'root') => (parent === 'root' ? project().outliner : (parent.children ?? []));
const registryOf = (node: BbNode): BbNode[] => (node instanceof bb.Group ? project().groups : project().elements);

function attach(node: BbNode, { parent, index }: Place): void {
  Census.forget();
  node.parent = (parent === undefined ? undefined : findNode(parent)) ?? 'root';
  childrenOf(node.parent).splice(index, 0, node);
}

function detach(node: BbNode): Place {
  Census.forget();
  return { parent: parentUuid(node), index: takeOut(childrenOf(node.parent), node) };
}

function insert(node: BbNode, place: Place, registryIndex: number): Change {
  return (stale) => {
    bb.OutlinerNode.uuids[node.uuid] = node;
    registryOf(node).splice(registryIndex, 0, node);
    attach(node, place);
    stale.nodes.add(node.uuid);
    return extract(node.uuid);
  };
}

/** For a node with nothing inside it. */
function extract(uuid: string): Change {
  return () => {
    const node = findNode(uuid);
    if (!node) return nothing;
    if (node.selected) node.unselect();
    if (node instanceof bb.Group) nameTracks(node);
    node.preview_controller.remove(node);
    Reflect.deleteProperty(bb.OutlinerNode.uuids, uuid);
    return insert(node, detach(node), takeOut(registryOf(node), node));
  };
}

function relocate(uuid: string, place: Place): Change {
  return (stale) => {
    const node = findNode(uuid);
    if (!node) return nothing;
    const old = detach(node);
    attach(node, place);
    stale.nodes.add(uuid);
    return relocate(uuid, old);
  };
}

const setFaces = (cube: BbCube, faces: Partial<BbFace>[]) =>
  SIDES.map((side, index) => exchange(cube.faces[side], faces[index] ?? {}));

function overwrite(uuid: string, fields: Partial<BbNode>, faces: Partial<BbFace>[]): Change {
  return (stale) => {
    const node = findNode(uuid);
    if (!node) return nothing;
    stale.nodes.add(uuid);
    const entry = entryOf(node);
    const old = exchange(node, fields);
    if (entryOf(node) !== entry) Census.forget();
    return overwrite(uuid, old, node instanceof bb.Cube ? setFaces(node, faces) : []);
  };
}

const levelsOf = (node: BbNode): number =>
  node.children ? 1 + node.children.reduce((most, child) => Math.max(most, levelsOf(child)), 0) : 0;

function checkParent(node: BbNode, uuid: string | undefined): void {
  if (uuid === undefined) return;
  const parent = need(findNode, uuid);
  if (!(parent instanceof bb.Group)) throw refuse.wrongKind(uuid);
  let depth = levelsOf(node);
  for (let above: BbNode | 'root' = parent; above !== 'root'; above = above.parent, depth++) {
    if (above === node) throw refuse.cycle(node.uuid);
  }
  if (depth > MAX_GROUP_DEPTH) throw refuse.tooDeep(MAX_GROUP_DEPTH);
}

function put<T extends BbNode>(
  journal: Journal,
  Kind: new (data?: object, uuid?: string) => T,
  wire: { uuid: string; parent?: string | null },
  fieldsFor: (old: T) => Partial<T>,
  faces: BbFace[] = [],
): void {
  const { uuid } = wire;
  const parent = wire.parent ?? undefined;
  const existing = findNode(uuid);
  if (existing) {
    if (!(existing instanceof Kind)) throw refuse.wrongKind(uuid);
    if (parentUuid(existing) !== parent) move(journal, uuid, parent);
    journal.make(overwrite(uuid, fieldsFor(existing), faces));
    return;
  }
  if (project().elements.length + project().groups.length >= MAX_ELEMENTS) throw refuse.tooManyElements(MAX_ELEMENTS);
  const node = new Kind(undefined, uuid);
  checkParent(node, parent);
  Object.assign(node, fieldsFor(node));
  if (node instanceof bb.Cube) setFaces(node, faces);
  journal.make(insert(node, { parent, index: Infinity }, Infinity));
}

export function putCube(journal: Journal, cube: Cube): void {
  const existing = findNode(cube.uuid);
  const oldFaces = existing instanceof bb.Cube ? SIDES.map((side) => existing.faces[side]) : [];
  // A UV that an edit sets must reach the export.
  const faces = cube.faces.map((face, index) => {
    const old = oldFaces[index];
    return old?.enabled === false && !sameJson(old.uv, face.uv)
      ? { ...faceFields(face), enabled: true }
      : faceFields(face);
  });
  put(journal, bb.Cube, cube, (old) => cubeFields(cube, old), faces);
}

export function putGroup(journal: Journal, group: Group): void {
  put(journal, bb.Group, group, () => groupFields(group));
  bindTracks(journal, group);
}

export function putLocator(journal: Journal, locator: Locator): void {
  if (!project().format.locators) throw refuse.formatLacks('locators');
  put(journal, bb.Locator, locator, () => locatorFields(locator));
}

export function move(journal: Journal, uuid: string, parent: string | undefined, before?: string | null): void {
  const node = need(findNode, uuid);
  checkParent(node, parent);
  const siblings = childrenOf(parent === undefined ? 'root' : need(findNode, parent));
  const index = before ? siblings.filter((each) => each !== node).findIndex((each) => each.uuid === before) : -1;
  journal.make(relocate(uuid, { parent, index: index < 0 ? Infinity : index }));
}

/** Sorts the tab's list of elements, whose order its saved file keeps. */
function reorderElements(uuids: string[]): Change {
  return () => {
    const { elements } = project();
    const ranks = new Map(uuids.map((uuid, rank) => [uuid, rank]));
    const ranked = elements.map((node) => ({ node, rank: ranks.get(node.uuid) ?? uuids.length }));
    const old = ranked.map(({ node }) => node.uuid);
    elements.splice(0, Infinity, ...ranked.sort((a, b) => a.rank - b.rank).map(({ node }) => node));
    return reorderElements(old);
  };
}

export function remove(journal: Journal, uuid: string): void {
  const doomed = new Set(allNodes([need(findNode, uuid)]).map((node) => node.uuid));
  if (doomed.size > MANY_REMOVALS) {
    const kept = project().elements.flatMap((node) => (doomed.has(node.uuid) ? [] : node.uuid));
    journal.make(reorderElements([...kept, ...doomed]));
  }
  for (const each of [...doomed].reverse()) journal.make(extract(each));
}
