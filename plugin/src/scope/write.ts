// Writing inside the approved directory: every file of a batch, or none.

import { fromBase64, randomHex, sha256 } from '../bytes';
import { reasonOf, Refusal, refuse, type Blocker } from '../errors';
import { MAX_FILE_BYTES, type WriteFiles, type Written } from '../protocol';
import { kindAt, type Confined, type Folder } from './folder';
import { fold, parentOf } from './paths';

interface Destination {
  path: string;
  overwrite?: boolean;
  /** The file is not the one the caller read. */
  changed?: boolean;
}

/** Confines each destination, or throws everything that stands in the way. */
export function preflight(folder: Folder, destinations: Destination[]): Confined[] {
  const paths: Confined[] = [];
  const blockers: Blocker[] = [];
  const seen = new Set<string>();
  const block = ({ code, message, details }: Refusal) => blockers.push({ path: String(details?.path), code, message });
  for (const destination of destinations) {
    const path = folder.tryConfine(destination.path);
    if (path instanceof Refusal) {
      block(path);
      continue;
    }
    if (seen.has(fold(path))) block(refuse.repeatedDestination(path));
    else if (destination.changed) block(refuse.fileChanged(path));
    else if (!destination.overwrite && folder.fs.existsSync(path)) block(refuse.fileExists(path));
    seen.add(fold(path));
    paths.push(path);
  }
  const [first] = blockers;
  if (first) throw destinations.length === 1 ? refuse.writeBlocked(first) : refuse.batchBlocked(blockers);
  return paths;
}

/** Hashing takes turns of the event loop, during which the scope may end, so `folder` is asked for anew. */
export async function writeFiles(folder: () => Folder, { files, check_only }: WriteFiles): Promise<Written[]> {
  const destinations: Destination[] = [];
  for (const file of files) {
    const changed = file.expected_sha256 ? await differs(folder(), file.path, file.expected_sha256) : false;
    destinations.push({ ...file, changed });
  }
  const scope = folder();
  const batch = preflight(scope, destinations).map((path, index) => ({
    path,
    content: fromBase64(files[index]?.content ?? ''),
  }));
  return check_only ? batch.map((file) => outcome(scope, file)) : commit(scope, batch);
}

async function differs(folder: Folder, given: string, expected: string): Promise<boolean> {
  const path = folder.tryConfine(given);
  if (path instanceof Refusal || kindAt(folder.fs, path) !== 'file') return false;
  return folder.fs.statSync(path).size > MAX_FILE_BYTES || (await sha256(folder.read(path, Infinity))) !== expected;
}

interface File {
  path: Confined;
  content: Uint8Array;
}

function outcome(folder: Folder, { path, content }: File): Written {
  return { path, status: folder.fs.existsSync(path) ? 'overwritten' : 'created', bytes: content.length };
}

/** Replaces each file atomically, and on a failure puts back what it had replaced. */
export function commit(folder: Folder, files: File[]): Written[] {
  const { fs } = folder;
  const reversals: { path?: string; run(): void }[] = [];
  const scratchFiles = new Set<string>();
  const scratchBeside = (path: string) => {
    const scratch = `${parentOf(path)}/.mcp-${randomHex(8)}.tmp`;
    scratchFiles.add(scratch);
    return scratch;
  };
  const makeDirectory = (directory: string) => {
    if (directory === folder.root || fs.existsSync(directory)) return;
    makeDirectory(parentOf(directory));
    fs.mkdirSync(directory);
    reversals.push({ run: () => fs.rmdirSync(directory) });
  };
  const replace = ({ path, content }: File, last: boolean) => {
    const old = fs.existsSync(path) ? fs.statSync(path) : undefined;
    if (old?.isDirectory()) throw new Error('EISDIR');
    makeDirectory(parentOf(path));
    const staged = scratchBeside(path);
    fs.writeFileSync(staged, content, { flag: 'wx', mode: old?.mode });
    // Nothing can fail after the last rename, so that file needs no copy.
    const backup = old?.isFile() && !last ? scratchBeside(path) : undefined;
    if (backup) fs.copyFileSync(path, backup);
    fs.renameSync(staged, path);
    scratchFiles.delete(staged);
    const putBack = (copy: string) => {
      // If the rename fails, the copy is all that is left of the old file.
      scratchFiles.delete(copy);
      fs.renameSync(copy, path);
    };
    reversals.push({ path, run: () => (backup ? putBack(backup) : fs.unlinkSync(path)) });
  };
  const removeScratchFiles = () => scratchFiles.forEach((path) => succeeds(() => fs.unlinkSync(path)));

  const written: Written[] = [];
  for (const file of files) {
    try {
      written.push(outcome(folder, file));
      replace(file, written.length === files.length);
    } catch (cause) {
      const steps = reversals.reverse();
      const stuck = steps.flatMap((step) => (step.path && !succeeds(() => step.run()) ? [step.path] : []));
      removeScratchFiles();
      for (const step of steps) if (!step.path) succeeds(() => step.run());
      throw refuse.writeFailed(file.path, reasonOf(cause), stuck.reverse());
    }
  }
  removeScratchFiles();
  for (const directory of new Set(files.map(({ path }) => parentOf(path)))) succeeds(() => sweep(folder, directory));
  return written;
}

const SCRATCH_NAME = /^\.mcp-[0-9a-f]{16}\.tmp$/;

/** Removes what a Blockbench that was killed while writing left behind. A younger file may still be needed. */
function sweep(folder: Folder, directory: string): void {
  for (const name of folder.filesIn(directory).filter((each) => SCRATCH_NAME.test(each))) {
    const path = `${directory}/${name}`;
    if (folder.fs.statSync(path).ctimeMs < performance.timeOrigin) folder.fs.unlinkSync(path);
  }
}

function succeeds(action: () => void): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
