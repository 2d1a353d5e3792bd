import type { BbProject, UndoEntry } from '../blockbench/model';
import { readSettings } from './settings';
import { sameItems } from './values';

const revisions = new WeakMap<BbProject, { number: number; marks: unknown[] }>();

/** Blockbench can be set to list changes of selection as steps. They hold no work of the person's. */
export const isEdit = (entry: UndoEntry): boolean => entry.type !== 'selection';

export const lastEdit = ({ undo }: BbProject): UndoEntry | undefined =>
  undo.history.slice(0, undo.index).findLast(isEdit);

/**
 * A number that has risen if the tab has changed since it was last asked for. Blockbench has no event for some
 * changes, such as a texture reloading, so this compares marks that every change leaves.
 */
export function revisionOf(tab: BbProject): number {
  const marks = [
    lastEdit(tab),
    tab.undo.current_save,
    JSON.stringify(readSettings(tab)),
    tab.format,
    tab.format.single_texture && tab.selected_texture,
    ...tab.textures.flatMap((texture) => [texture.uuid, texture.name, texture.source]),
  ];
  const last = revisions.get(tab);
  if (last && sameItems(last.marks, marks)) return last.number;
  const number = (last?.number ?? 0) + 1;
  revisions.set(tab, { number, marks });
  return number;
}
