// A project holds no more than a .bbmodel may, so that whatever is saved can be opened.

import type { BbProject } from '../blockbench/model';
import { refuse } from '../errors';
import { MAX_CLIPS, MAX_ELEMENTS, MAX_KEYFRAMES, MAX_LOADED_PIXELS, MAX_TEXTURES } from '../protocol';
import { pixelCount } from './images';

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);
const tracksOf = (tab: BbProject) => tab.animations.flatMap((clip) => Object.values(clip.animators));

const BOUNDS: [what: string, limit: number, amountIn: (tab: BbProject) => number][] = [
  ['elements', MAX_ELEMENTS, (tab) => tab.elements.length + tab.groups.length],
  ['textures', MAX_TEXTURES, (tab) => tab.textures.length],
  ['pixels', MAX_LOADED_PIXELS, (tab) => sum(tab.textures.map((it) => pixelCount(it.source) ?? it.width * it.height))],
  ['animations', MAX_CLIPS, (tab) => tab.animations.length],
  ['keyframes', MAX_KEYFRAMES, (tab) => sum(tracksOf(tab).map((track) => track.keyframes.length))],
];

export const amountsIn = (tab: BbProject): number[] => BOUNDS.map(([, , amountIn]) => amountIn(tab));

/** An amount that is no greater than `before` passes, so that a person's larger project can still be edited. */
export function checkBounds(tab: BbProject, before: number[] = []): void {
  BOUNDS.forEach(([what, limit, amountIn], index) => {
    if (amountIn(tab) > Math.max(limit, before[index] ?? 0)) throw refuse.tooMany(what, limit);
  });
}
