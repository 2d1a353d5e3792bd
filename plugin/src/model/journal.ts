// Reversible changes to the selected tab. Blockbench's own undo copies lose order, easings and exact values, and
// copy the whole outliner, so an edit keeps a journal instead.

import { bb, project } from '../blockbench/api';
import type { BbNode } from '../blockbench/model';
import { findNode } from './lookup';
import { sameItems } from './values';

/**
 * Makes a change and returns its reverse. It finds its subject by UUID each time, because a person's undo and
 * redo replace Blockbench's objects.
 */
export type Change = (stale: Stale) => Change;

/** What the viewport has yet to show. */
export class Stale {
  readonly nodes = new Set<string>();
  allFaces = false;
  allUvs = false;

  redraw(): void {
    const nodes = [...this.nodes].flatMap((uuid) => findNode(uuid) ?? []);
    const groups = nodes.filter((node) => node instanceof bb.Group);
    // A mesh hangs from its parent's, so those must exist first.
    for (const group of groups) if (!group.mesh) group.preview_controller.setup(group);
    for (const node of nodes.sort((a, b) => Number(!a.children) - Number(!b.children))) {
      if (!node.mesh) node.preview_controller.setup(node);
      else if (!(node instanceof bb.Group)) node.preview_controller.updateAll(node);
    }
    const placed = new Set<BbNode>(groups);
    if (project().format.bone_rig) for (const group of groups) for (const child of group.children) placed.add(child);
    for (const node of placed) node.preview_controller.updateTransform(node);
    if (this.allFaces) bb.Canvas.updateAllFaces();
    else if (this.allUvs) bb.Canvas.updateAllUVs();
    bb.TickUpdates.selection = true;
    if (bb.Modes.animate) previewPose();
  }
}

function previewPose(): void {
  try {
    bb.Animator.preview();
  } catch (cause) {
    // GeckoLib's preview throws on a mod's own easing, which is no fault of the edit.
    console.warn(cause);
  }
}

export class Journal {
  private reversals: Change[] = [];
  private stale = new Stale();

  /** Runs `write`, and takes back all that it did if it throws. */
  static record(write: (journal: Journal) => void): Journal {
    const journal = new Journal();
    try {
      write(journal);
      journal.redraw();
    } catch (cause) {
      journal.flip();
      throw cause;
    }
    return journal;
  }

  make(change: Change): void {
    this.reversals.push(change(this.stale));
  }

  /** Undoes the changes, or redoes them if they are undone. */
  flip(): void {
    this.reversals = this.reversals.reverse().map((change) => change(this.stale));
    this.redraw();
  }

  private redraw(): void {
    this.stale.redraw();
    this.stale = new Stale();
  }
}

/** Stands in for a change whose subject has gone, as when another plugin removes it with no undo step. */
export const nothing: Change = () => nothing;

const sameValue = (a: unknown, b: unknown): boolean =>
  a === b || (Array.isArray(a) && Array.isArray(b) && sameItems(a, b));

/** Overwrites fields, and returns their old values. An equal value is not set, as Vue would observe it anew. */
export function exchange<T extends object>(target: T, values: Partial<T>): Partial<T> {
  const old = { ...values };
  for (const key of Object.keys(values) as (keyof T)[]) {
    const [present, wanted] = [target[key], values[key] as T[keyof T]];
    if (sameValue(present, wanted)) continue;
    old[key] = present;
    target[key] = wanted;
  }
  return old;
}

/** Takes an item out of a list, and returns where it was. Recent items are found soonest. */
export function takeOut<T>(list: T[], item: T): number {
  const index = list.lastIndexOf(item);
  if (index < 0) return list.length;
  list.splice(index, 1);
  return index;
}
