// Walking a .bbmodel, in which any value may have any type.

import type { JsonObject } from '../blockbench/api';

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The objects in a list or map. */
export const objectsIn = (value: unknown): JsonObject[] => Object.values(Object(value) as JsonObject).filter(isObject);

export const textIn = (value: unknown): string => (typeof value === 'string' ? value : '');

export const isVector = (value: unknown): value is [number, number, number] =>
  Array.isArray(value) && value.length === 3 && value.every(Number.isFinite);
