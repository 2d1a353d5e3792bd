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
