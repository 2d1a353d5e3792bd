// What a read of a few elements needs to know of all the others. Blockbench's fields are slow to read, so this is
// kept for as long as only our own reshaping edits come between.

import { bb, project } from '../blockbench/api';
import type { BbCube, BbNode, BbProject } from '../blockbench/model';
import { allNodes, findNode } from './lookup';
import { lastEdit } from './revision';
import { sameItems } from './values';

const marksOf = (tab: BbProject) => [lastEdit(tab), tab.undo.current_save, tab.elements.length, tab.groups.length];
const taken = new WeakMap<BbProject, Census>();

function uuidsBy<T extends BbNode>(nodes: T[], keyOf: (node: T) => string): Map<string, string[]> {
  const sets = new Map<string, string[]>();
  for (const node of nodes) {
    const key = keyOf(node);
    const set = sets.get(key);
    if (set) set.push(node.uuid);
    else sets.set(key, [node.uuid]);
  }
  return sets;
}

const isOwnCube = (node: BbNode): node is BbCube => node instanceof bb.Cube && !node.stand_in;

/** What bears on the game version that a Java model needs. */
const likeness = (cube: BbCube) =>
  [cube.rotation, cube.light_emission ?? 0, cube.shade, cube.shade_direction_override, cube.export].join();

/** All that a census tells of a node which stays in its place. */
export const entryOf = (node: BbNode): string => `${isOwnCube(node) ? likeness(node) : ''}/${node.name}`;

/** It holds UUIDs, because a person's undo and redo replace Blockbench's objects. Each part is made when asked for. */
export class Census {
  private marks: unknown[];
  private cubeCount?: number;
  private locatorUuids?: string[];
  private names?: Map<string, string[]>;
  private alike?: string[][];

  private constructor(private readonly tab: BbProject) {
    this.marks = marksOf(tab);
  }

  static ofProject(): Census {
    const tab = project();
    let census = taken.get(tab);
    if (!census || !sameItems(census.marks, marksOf(tab))) taken.set(tab, (census = new Census(tab)));
    return census;
  }

  static forget(): void {
    taken.delete(project());
  }

  /** Runs an edit of ours. The census stays, unless the edit has it forgotten. */
  static across(edit: () => void): void {
    const census = Census.ofProject();
    edit();
    census.marks = marksOf(census.tab);
  }

  get cubes(): number {
    return (this.cubeCount ??= this.tab.elements.filter(isOwnCube).length);
  }

  get locators(): BbNode[] {
    this.locatorUuids ??= this.tab.elements.filter((node) => node instanceof bb.Locator).map(({ uuid }) => uuid);
    return this.locatorUuids.flatMap((uuid) => findNode(uuid) ?? []);
  }

  /** Cubes of equal likeness, each set in outliner order. */
  get alikeCubes(): string[][] {
    return (this.alike ??= [...uuidsBy(allNodes().filter(isOwnCube), likeness).values()]);
  }

  /** The nodes that have one of `keys` as their UUID or name, in no order. */
  find(keys: string[]): BbNode[] {
    const known = this.names !== undefined;
    const found = keys.map((key) => this.withKey(key));
    if (!known || found.every((nodes) => nodes.length > 0)) return found.flat();
    // Another plugin may have renamed something without an undo step.
    this.names = undefined;
    return this.find(keys);
  }

  private withKey(key: string): BbNode[] {
    this.names ??= uuidsBy([...this.tab.groups, ...this.tab.elements], (node) => node.name);
    const candidates = [key, ...(this.names.get(key) ?? [])].flatMap((uuid) => findNode(uuid) ?? []);
    return candidates.filter((node) => node.uuid === key || node.name === key);
  }
}
