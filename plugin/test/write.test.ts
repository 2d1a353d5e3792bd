import assert from 'node:assert/strict';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { test, type TestContext } from 'node:test';
import type { ScopedFs } from '../src/blockbench/api';
import { sha256, toBase64 } from '../src/bytes';
import { Folder } from '../src/scope/folder';
import { normalise } from '../src/scope/paths';
import { writeFiles } from '../src/scope/write';

function sandbox(context: TestContext) {
  const root = normalise(fs.mkdtempSync(`${tmpdir()}/plugin-test-`), '/');
  context.after(() => fs.rmSync(root, { recursive: true }));
  for (const name of ['a', 'b']) fs.writeFileSync(`${root}/${name}`, `old ${name}`);
  const contents = () => fs.readdirSync(root).map((name) => fs.readFileSync(`${root}/${name}`, 'utf8'));
  return { root, contents };
}

const content = toBase64(Buffer.from('new'));
const files = ['a', 'made/deep/c', 'b'].map((path) => ({ path, content, overwrite: true }));

/** A disk on which the changes numbered `from` to `to` fail, a write after leaving part of its file. */
function faulty(from: number, to: number): ScopedFs {
  let count = 0;
  const changes = (['writeFileSync', 'copyFileSync', 'renameSync', 'mkdirSync'] as const).map((name) => {
    const change = (...args: [string, ...unknown[]]) => {
      if (++count < from || count > to) return Reflect.apply(fs[name], fs, args) as unknown;
      if (name === 'writeFileSync') fs.writeFileSync(args[0], 'ne');
      throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
    };
    return [name, change] as const;
  });
  return { ...fs, ...Object.fromEntries(changes) };
}

test('a disk that fails at any step of a batch is left as it was', async (context) => {
  const { root, contents } = sandbox(context);
  const steps = 9;
  for (let step = 1; step <= steps; step++) {
    const disk = faulty(step, step);
    await assert.rejects(
      writeFiles(() => new Folder(root, disk), { files }),
      { code: 'E_BLOCKBENCH_ERROR' },
    );
    assert.deepEqual(contents(), ['old a', 'old b'], `step ${step}`);
  }
  await writeFiles(() => new Folder(root, faulty(steps + 1, Infinity)), { files });
  assert.deepEqual(fs.readdirSync(root), ['a', 'b', 'made']);
});

test('a file that cannot be put back is named, and its old contents survive', async (context) => {
  const { root, contents } = sandbox(context);
  const details = { failed_path: `${root}/made/deep/c`, reason: 'ENOSPC', completed: [`${root}/a`] };
  await assert.rejects(
    writeFiles(() => new Folder(root, faulty(4, Infinity)), { files }),
    { details },
  );
  assert.deepEqual(contents().sort(), ['new', 'old a', 'old b']);
});

test('a file that has changed since it was read is not overwritten', async (context) => {
  const { root, contents } = sandbox(context);
  const expected_sha256 = await sha256(Buffer.from('old a'));
  const write = (path: string) =>
    writeFiles(() => new Folder(root, fs), { files: [{ path, content, overwrite: true, expected_sha256 }] });
  await assert.rejects(write('b'), { code: 'E_FILE_EXISTS' });
  await write('a');
  assert.deepEqual(contents(), ['new', 'old b']);
});

test('a write removes the scratch files from before this window opened, and no others', async (context) => {
  const { root } = sandbox(context);
  const [stale, recent, foreign] = ['.mcp-0123456789abcdef.tmp', '.mcp-fedcba9876543210.tmp', '.mcp-notes.tmp'];
  for (const name of [stale, recent, foreign]) fs.writeFileSync(`${root}/${name}`, '');
  const statSync = (path: string) => Object.assign(fs.statSync(path), path.endsWith(recent) ? {} : { ctimeMs: 0 });
  const disk = { ...fs, statSync: statSync as typeof fs.statSync };
  await writeFiles(() => new Folder(root, disk), { files: [{ path: 'a', content, overwrite: true }] });
  assert.deepEqual(fs.readdirSync(root), [recent, foreign, 'a', 'b']);
});
