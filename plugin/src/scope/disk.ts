// Changes to files that another program may be in the way of.

import { reasonOf } from '../errors';

/** What Windows says while a virus scanner or an indexer has the file open. */
const HELD = new Set(['EPERM', 'EACCES', 'EBUSY']);
const HELD_LIMIT_MS = 2000;
export const POLL_MS = 20;

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Renames or removes a file, and tries again for as long as it may only be held. */
export async function patiently(change: () => void): Promise<void> {
  const deadline = Date.now() + HELD_LIMIT_MS;
  for (;;) {
    try {
      return change();
    } catch (cause) {
      if (!HELD.has(reasonOf(cause)) || Date.now() > deadline) throw cause;
    }
    await sleep(POLL_MS);
  }
}

/** The same, where another editor may have got there first. */
export async function unlessGone(change: () => void): Promise<void> {
  await patiently(change).catch((cause: unknown) => {
    if (reasonOf(cause) !== 'ENOENT') throw cause;
  });
}
