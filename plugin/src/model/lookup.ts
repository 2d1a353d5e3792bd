// Finding things in the selected tab.

import { bb, project } from '../blockbench/api';
import type { BbClip, BbNode, BbTexture } from '../blockbench/model';
import { refuse } from '../errors';

export function findNode(uuid: string): BbNode | undefined {
  const node = bb.OutlinerNode.uuids[uuid];
  return node instanceof bb.OutlinerNode ? node : undefined;
}

export const findTexture = (uuid: string): BbTexture | undefined =>
  project().textures.find((each) => each.uuid === uuid);
export const findClip = (uuid: string): BbClip | undefined => project().animations.find((each) => each.uuid === uuid);

export function need<T>(find: (uuid: string) => T | undefined, uuid: string): T {
  const found = find(uuid);
  if (found === undefined) throw refuse.unknownUuid(uuid);
  return found;
}

export const parentUuid = (node: BbNode): string | undefined => (node.parent === 'root' ? undefined : node.parent.uuid);

/** Depth first, in outliner order. */
export function allNodes(nodes: BbNode[] = project().outliner, into: BbNode[] = []): BbNode[] {
  for (const node of nodes) {
    into.push(node);
    if (node.children) allNodes(node.children, into);
  }
  return into;
}

/** Up to this many nodes, asking each for its place is quicker than going through the outliner. */
const FEW = 256;

/** From the root down. */
function placeOf(node: BbNode): number[] {
  if (node.parent === 'root') return [project().outliner.indexOf(node)];
  return [...placeOf(node.parent), node.parent.children?.indexOf(node) ?? -1];
}

function byPlace(a: number[], b: number[]): number {
  const fork = a.findIndex((index, depth) => index !== b[depth]);
  return fork < 0 ? a.length - b.length : (a[fork] ?? 0) - (b[fork] ?? -1);
}

/** Each once. What is in no outliner, such as a node of another tab, is left out. */
export function inOutlinerOrder(nodes: BbNode[]): BbNode[] {
  const chosen = new Set(nodes);
  if (chosen.size > FEW) return allNodes().filter((node) => chosen.has(node));
  const placed = [...chosen].map((node) => ({ node, place: placeOf(node) })).filter(({ place }) => !place.includes(-1));
  return placed.sort((a, b) => byPlace(a.place, b.place)).map(({ node }) => node);
}
