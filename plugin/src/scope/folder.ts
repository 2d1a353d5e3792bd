// Reading inside the approved directory.

import type { Dirent } from 'node:fs';
import type { ScopedFs } from '../blockbench/api';
import { reasonOf, Refusal, refuse, toWire } from '../errors';
import type { EntryKind, FileEntry, ListFiles, Located } from '../protocol';
import { below, fold, isHidden } from './paths';

/** An absolute path that is known to lie in the scope, behind no symlink and no hidden name. */
export type Confined = string & { readonly confined: unique symbol };

/** Sockets, pipes and devices count as missing, as reading one could block for ever. */
export function kindAt(fs: ScopedFs, path: string): EntryKind {
  if (!fs.existsSync(path)) return 'missing';
  const stats = fs.statSync(path);
  if (stats.isDirectory()) return 'directory';
  return stats.isFile() ? 'file' : 'missing';
}

/** It remembers the directories that it has listed, so keep one no longer than one command. */
export class Folder {
  private readonly listings = new Map<string, Map<string, Dirent[]>>();

  constructor(
    readonly root: string,
    readonly fs: ScopedFs,
  ) {}

  confine(given: string): Confined {
    const { path, segments } = below(this.root, given);
    let directory = this.root;
    for (const segment of segments) {
      const matches = this.namesakes(directory, segment);
      directory = `${directory}/${segment}`;
      if (matches === 'alias' || matches.some((entry) => entry.isSymbolicLink())) throw refuse.symlink(path);
      if (!matches.some((entry) => entry.isDirectory())) break;
    }
    return path as Confined;
  }

  /** As `confine`, with the refusal as a value. */
  tryConfine(given: string): Confined | Refusal {
    try {
      return this.confine(given);
    } catch (cause) {
      if (cause instanceof Refusal) return cause;
      throw cause;
    }
  }

  locate(given: string): Located {
    const path = this.tryConfine(given);
    return path instanceof Refusal ? { refused: toWire(path) } : { entry: { path, kind: kindAt(this.fs, path) } };
  }

  read(path: Confined, limit: number): Uint8Array {
    if (kindAt(this.fs, path) !== 'file') throw refuse.noFile(path);
    const { size } = this.fs.statSync(path);
    if (size > limit) throw refuse.fileTooLarge(path, size, limit);
    try {
      return this.fs.readFileSync(path);
    } catch (cause) {
      throw refuse.unreadable(path, reasonOf(cause));
    }
  }

  list({ path, depth, max_entries }: ListFiles): FileEntry[] {
    const start = this.confine(path);
    if (kindAt(this.fs, start) !== 'directory') throw refuse.noDirectory(start);
    const found: FileEntry[] = [];
    const queue = [{ directory: start as string, level: 1 }];
    for (const { directory, level } of queue) {
      const entries = this.entries(directory).filter(
        (entry) => (entry.isFile() || entry.isDirectory()) && !isHidden(entry.name),
      );
      for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
        if (found.length >= max_entries) return found;
        const child = `${directory}/${entry.name}`;
        found.push({ path: child, kind: entry.isFile() ? 'file' : 'directory' });
        if (entry.isDirectory() && level < depth) queue.push({ directory: child, level: level + 1 });
      }
    }
    return found;
  }

  /** The files in the root, and in every directory that one of `paths` passes through. */
  filesOnTheWayTo(paths: string[]): string[] {
    this.listing(this.root);
    for (const path of paths) this.tryConfine(path);
    return [...this.listings].flatMap(([directory, listing]) =>
      [...listing.values()].flat().flatMap((entry) => (entry.isFile() ? [`${directory}/${entry.name}`] : [])),
    );
  }

  /** What exists yet is not listed is an alias, such as a Windows short name. It may stand for a link or `.git`. */
  private namesakes(directory: string, name: string): Dirent[] | 'alias' {
    const listed = () => this.listing(directory).get(fold(name));
    const exists = () => this.fs.existsSync(`${directory}/${name}`);
    if (listed() || !exists()) return listed() ?? [];
    // Or it was made after the listing.
    this.listings.delete(directory);
    return listed() ?? (exists() ? 'alias' : []);
  }

  private listing(directory: string): Map<string, Dirent[]> {
    let listing = this.listings.get(directory);
    if (!listing) {
      listing = new Map();
      for (const entry of this.entries(directory)) {
        const name = fold(entry.name);
        listing.set(name, [...(listing.get(name) ?? []), entry]);
      }
      this.listings.set(directory, listing);
    }
    return listing;
  }

  private entries(directory: string): Dirent[] {
    try {
      return this.fs.readdirSync(directory, { withFileTypes: true });
    } catch (cause) {
      if (reasonOf(cause) === 'ENOENT') return [];
      throw refuse.unreadable(directory, reasonOf(cause));
    }
  }
}
