// Paths as text. Nothing here touches the disk.

import { refuse } from '../errors';

/** A drive, a UNC share or a lone slash. */
const ROOT = /^(?:[a-z]:(?=\/|$)|\/\/[^/]+\/[^/]+|(?=\/))/i;
const RESERVED = /[:\0]|^(?:con|prn|aux|nul|com[1-9]|lpt[1-9]) *(?:\.|$)/i;

const withSlashes = (path: string) => path.trim().replaceAll('\\', '/');

/** Git Bash writes `C:\mod` as `/c/mod`. */
const fromGitBash = (path: string) => withSlashes(path).replace(/^\/([a-z])(?=\/|$)/i, '$1:');
const isOnWindows = (absolute: string) => !/^\/[^/]/.test(absolute);

/** An absolute path with `/`, a capital drive letter and no `.` or `..`; undefined for a relative path without a `base`. */
export function normalise(path: string, base: string): string;
export function normalise(path: string): string | undefined;
export function normalise(path: string, base?: string): string | undefined {
  const text = withSlashes(path);
  const root = ROOT.exec(text)?.[0];
  if (root === undefined) return base === undefined ? undefined : normalise(`${base}/${text}`);
  const segments: string[] = [];
  for (const segment of text.slice(root.length).split('/')) {
    if (segment === '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return `${root.startsWith('/') ? root : root.toUpperCase()}/${segments.join('/')}`;
}

export const parentOf = (path: string): string => normalise('..', path);

/** The way from `folder` to `path`, both normalised. A path on another drive stays as it is. */
export function relativeTo(folder: string, path: string): string {
  const [from, to] = [folder.replace(/\/$/, '').split('/'), path.split('/')];
  if (ROOT.exec(folder)?.[0] !== ROOT.exec(path)?.[0]) return path;
  const parting = from.findIndex((name, index) => name !== to[index]);
  const shared = parting < 0 ? from.length : parting;
  return [...from.slice(shared).map(() => '..'), ...to.slice(shared)].join('/');
}

/** The form under which file systems that ignore case and accents' encoding see one name. */
export const fold = (name: string): string => name.normalize('NFC').toLowerCase();

export const isHidden = (name: string): boolean => name.startsWith('.');

/** The directory that a proposal names, if it may be a scope on this host. */
export function scopeRoot(proposed: string, windows: boolean): string {
  const path = normalise(windows ? fromGitBash(proposed) : proposed);
  if (path === undefined) throw refuse.proposalNotAbsolute(proposed);
  if (path.endsWith('/')) throw refuse.proposalIsRoot(path);
  // The host would resolve the other family's spelling against its working directory.
  if (windows !== isOnWindows(path)) throw refuse.proposalNotAbsolute(proposed);
  return path;
}

/** Resolves `given` against the scope, and gives its names below the scope's root. */
export function below(root: string, given: string): { path: string; segments: string[] } {
  if (given.trim() === '') throw refuse.emptyPath();
  const path = normalise(isOnWindows(root) ? fromGitBash(given) : given, root);
  if (path === root) return { path, segments: [] };
  if (!path.startsWith(`${root}/`)) throw refuse.outsideScope(path);
  const segments = path.slice(root.length + 1).split('/');
  if (segments.some((segment) => RESERVED.test(segment))) throw refuse.reservedName(path);
  if (segments.some((segment) => /[. ]$/.test(segment))) throw refuse.droppedEnding(path);
  if (segments.some(isHidden)) throw refuse.hidden(path);
  return { path, segments };
}
