// Whether this Blockbench has all that the plugin uses.

/** Filled in by the bundler: the dotted names in `api.ts` that must exist as the plugin loads. */
declare const NEEDED_NAMES: string[];

/** Of each of these lists, one is enough: Blockbench has moved it. */
const MOVED = [['Canvas.updateCubeHighlights', 'updateCubeHighlights']];

/** No getter of the last key runs, as most need an open project. */
function has(root: object, name: string): boolean {
  const keys = name.split('.');
  const last = keys.pop() ?? '';
  const owner = keys.reduce<unknown>((value, key) => Reflect.get(Object(value) as object, key), root);
  return last in Object(owner);
}

/** The names that `root` lacks, but not their members. */
export function missingFrom(root: object, needed: string[]): string[] {
  const absent = needed.filter((name) => !has(root, name));
  return [
    ...absent.filter((name) => !absent.some((owner) => name.startsWith(`${owner}.`))),
    ...MOVED.filter((places) => !places.some((name) => has(root, name))).map((places) => places.join(' or ')),
  ];
}

export const missingApi = (): string[] => missingFrom(globalThis, NEEDED_NAMES);
