import type { BbProject } from '../blockbench/model';
import { isEdit } from './history';
import { readSettings } from './settings';

const revisions = new WeakMap<BbProject, { number: number; marks: unknown[] }>();

/**
 * A number that has risen if the tab has changed since it was last asked for. Blockbench has no event for some
 * changes, such as a texture reloading, so this compares marks that every change leaves.
 */
export function revisionOf(tab: BbProject): number {
  const { history, index, current_save } = tab.undo;
  const marks = [
    history.slice(0, index).findLast(isEdit),
    current_save,
    JSON.stringify(readSettings(tab)),
    tab.format,
    tab.format.single_texture && tab.selected_texture,
    ...tab.textures.flatMap((texture) => [texture.uuid, texture.name, texture.source]),
  ];
  const last = revisions.get(tab);
  if (last?.marks.length === marks.length && last.marks.every((mark, at) => mark === marks[at])) return last.number;
  const number = (last?.number ?? 0) + 1;
  revisions.set(tab, { number, marks });
  return number;
}
