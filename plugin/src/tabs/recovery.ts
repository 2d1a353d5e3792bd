// Recovery copies of the projects that calls closed unsaved. They outlast a restart of Blockbench.

import type { JsonObject } from '../blockbench/api';
import type { BbProject } from '../blockbench/model';
import { ID } from '../identity';
import { describeTab } from '../model/snapshot';
import { projectModel } from '../output/project-file';
import { MAX_RECOVERY_BYTES, MAX_RECOVERY_COPIES, type Tab } from '../protocol';

const NAME = `${ID}_recovery`;
const STORE = 'copies';

export interface Copy {
  /** A .bbmodel with its images embedded, and absolute paths. */
  text: string;
  /** What a .bbmodel does not hold of a tab. */
  state: Pick<BbProject, 'name' | 'save_path' | 'export_path' | 'mcp_base' | 'mcp_base_revision'>;
  seenFiles: [string, string | undefined][];
  shownTexture: string | undefined;
  unlinkedTextures: string[];
}

interface Entry {
  tab: Tab;
  size: number;
}

/** Newest first. The list is in local storage, which can be read without waiting, and the copies in a database. */
const entries = () => JSON.parse(localStorage.getItem(NAME) ?? '[]') as Entry[];

/** Those that the database would not take. They last as long as the plugin. */
const inMemory = new Map<string, Copy>();

const outcomeOf = <T>(request: IDBRequest<T>) =>
  new Promise<T>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error('The database failed.'));
  });

async function withStore<T>(work: (store: IDBObjectStore) => Promise<T>): Promise<T> {
  const opening = indexedDB.open(NAME);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await outcomeOf(opening);
  const transaction = database.transaction(STORE, 'readwrite');
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new Error('The database failed.'));
  });
  try {
    return (await Promise.all([work(transaction.objectStore(STORE)), committed]))[0];
  } finally {
    database.close();
  }
}

/** Removes each copy that is not listed. */
async function list(kept: Entry[]): Promise<void> {
  localStorage.setItem(NAME, JSON.stringify(kept));
  const isDue = (uuid: IDBValidKey) => !kept.some(({ tab }) => tab.uuid === uuid);
  for (const uuid of [...inMemory.keys()].filter(isDue)) inMemory.delete(uuid);
  await withStore(async (store) => {
    for (const uuid of (await outcomeOf(store.getAllKeys())).filter(isDue)) store.delete(uuid);
  }).catch(console.warn);
}

export const closedTabs = (): Tab[] => entries().map(({ tab }) => tab);

export const forgetCopy = (uuid: string): Promise<void> => list(entries().filter(({ tab }) => tab.uuid !== uuid));

export async function readCopy(uuid: string): Promise<(Copy & { model: JsonObject }) | undefined> {
  const copy =
    inMemory.get(uuid) ?? (await withStore((store) => outcomeOf(store.get(uuid) as IDBRequest<Copy | undefined>)));
  return copy && { ...copy, model: JSON.parse(copy.text) as JsonObject };
}

/** Copies the selected tab at once. The function that it returns stores the copy. */
export function copyTab(tab: BbProject): () => Promise<void> {
  const { uuid, name, save_path, export_path, mcp_base, mcp_base_revision, mcp_seen_files = [] } = tab;
  const copy = {
    text: JSON.stringify(projectModel('', { bitmaps: true })),
    state: { name, save_path, export_path, mcp_base, mcp_base_revision },
    shownTexture: tab.selected_texture?.uuid,
    unlinkedTextures: tab.textures.filter((texture) => texture.mcp_unlinked).map((texture) => texture.uuid),
  };
  const entry = { tab: { ...describeTab(tab), closed: true }, size: copy.text.length };
  return async () => {
    const seenFiles: Copy['seenFiles'] = [];
    for (const [path, hash] of mcp_seen_files) seenFiles.push([path, await hash]);
    const whole = { ...copy, seenFiles };
    await withStore((store) => outcomeOf(store.put(whole, uuid))).catch(() => inMemory.set(uuid, whole));
    let room = MAX_RECOVERY_BYTES - entry.size;
    const older = entries().filter((each) => each.tab.uuid !== uuid && (room -= each.size) >= 0);
    await list([entry, ...older].slice(0, MAX_RECOVERY_COPIES));
  };
}
