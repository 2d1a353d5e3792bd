// Walking a .bbmodel, in which any value may have any type.

import type { JsonObject } from '../blockbench/api';
import { MAX_PROJECT_MARKS } from '../protocol';

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The objects in a list or map. */
export const objectsIn = (value: unknown): JsonObject[] => Object.values(Object(value) as JsonObject).filter(isObject);

export const textIn = (value: unknown): string => (typeof value === 'string' ? value : '');

export const isVector = (value: unknown): value is [number, number, number] =>
  Array.isArray(value) && value.length === 3 && value.every(Number.isFinite);

const MARKS = new Set(new TextEncoder().encode(',[]{}'));

/** Whether a file has too many commas and brackets to be parsed. */
export function isCrowded(content: Uint8Array): boolean {
  if (content.length <= MAX_PROJECT_MARKS) return false;
  return content.reduce((count, byte) => (MARKS.has(byte) ? count + 1 : count), 0) > MAX_PROJECT_MARKS;
}

/** Groups lie in `groups` since format 5, and in the outliner before. */
export function savedNodes(list: unknown): JsonObject[] {
  return objectsIn(list).flatMap((node) => [node, ...savedNodes(node.children)]);
}
