// What a tab last read or wrote of each .bbmodel, so that saving does not replace another's change.

import { bb, type Deletable } from '../blockbench/api';
import type { BbProject } from '../blockbench/model';
import { sha256 } from '../bytes';
import { Refusal } from '../errors';
import { MAX_PROJECT_BYTES } from '../protocol';
import type { Folder } from '../scope/folder';
import { fold, normalise } from '../scope/paths';

const keyOf = (path: string) => fold(normalise(path) ?? path);

/** Without `content`, there was no such file to read. */
export function noteFile(tab: BbProject, path: string, content?: Uint8Array | string): void {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  (tab.mcp_seen_files ??= new Map()).set(keyOf(path), Promise.resolve(bytes && sha256(bytes)));
}

/** The SHA-256 that the file had. */
export const seenHash = async (tab: BbProject, path: string): Promise<string | undefined> =>
  tab.mcp_seen_files?.get(keyOf(path));

export function readIfAllowed(folder: () => Folder, path: string): Uint8Array | undefined {
  try {
    const scope = folder();
    return scope.read(scope.confine(path), MAX_PROJECT_BYTES);
  } catch (cause) {
    if (cause instanceof Refusal) return undefined;
    throw cause;
  }
}

/** A tab from before the plugin was loaded is taken to match its file as a call first finds it. */
export function noteOwnFile(tab: BbProject, folder: () => Folder): void {
  if (!tab.save_path || tab.mcp_seen_files?.has(keyOf(tab.save_path))) return;
  const content = readIfAllowed(folder, tab.save_path);
  if (content) noteFile(tab, tab.save_path, content);
}

/** Blockbench has no event that gives the text which a person opens or saves. */
export function notePersonsFiles(): Deletable {
  const codec = bb.Codecs.project;
  const { load, write } = codec;
  let active = true;
  const note = (path: unknown, content: unknown) => {
    if (active && bb.Project && typeof path === 'string' && typeof content === 'string')
      noteFile(bb.Project, path, content);
  };
  const wrappers: Pick<typeof codec, 'load' | 'write'> = {
    load(model, file, ...rest) {
      const before = bb.Project;
      const result = load.call(this, model, file, ...rest);
      if (bb.Project !== before) note(file?.path, file?.content);
      return result;
    },
    write(content, path, ...rest) {
      note(path, content);
      return write.call(this, content, path, ...rest);
    },
  };
  Object.assign(codec, wrappers);
  return {
    delete() {
      // Another plugin may have wrapped them in turn.
      active = false;
      if (codec.load === wrappers.load) codec.load = load;
      if (codec.write === wrappers.write) codec.write = write;
    },
  };
}
