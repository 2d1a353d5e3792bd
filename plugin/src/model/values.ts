// Defaults stay off the wire: JSON leaves out what is undefined.

/** Undefined for false, 0 and the empty string. */
export const unlessDefault = <T>(value: T | null | undefined): T | undefined =>
  // eslint-disable-next-line @typescript-eslint/prefer-nullish-coalescing -- falsy values are the point
  value || undefined;

export const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

export const copy = <T extends [number, ...number[]]>(vector: T): T => vector.slice() as T;

export const unlessZero = <T extends [number, ...number[]]>(vector: T): T | undefined =>
  vector.some((component) => component !== 0) ? copy(vector) : undefined;

/** Files may hold any number where the wire has a small whole one. */
export const whole = (value: number | undefined, most: number): number =>
  Math.min(Math.max(Math.round(value ?? 0), 0), most) || 0;

export const sameJson = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export const sameItems = (a: unknown[], b: unknown[]): boolean =>
  a.length === b.length && a.every((item, at) => item === b[at]);
