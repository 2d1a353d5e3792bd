// Builds, exports and photographs a model with each official TypeScript client, in both MCP lifecycles.
//
//   node ci/clients/build-a-model.js EXECUTABLE [--live] [--out DIR]
//
// With --live it uses your configuration and your open Blockbench, where you approve the folder three times.

import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as SdkClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as SdkTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import { Buffer } from 'node:buffer';
import { createHash } from 'node:crypto';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import process from 'node:process';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';

const { positionals, values: options } = parseArgs({
  allowPositionals: true,
  options: { live: { type: 'boolean' }, out: { type: 'string' } },
});
assert.equal(positionals.length, 1, 'Usage: build-a-model.js EXECUTABLE [--live] [--out DIR]');

const CHECKERS =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAQAAAAECAYAAACp8Z5+AAAAIUlEQVR42mPQiDrx/9mdqP8wmgGZA6IZQARMAK4CJgvCAK/fKyGKQOChAAAAAElFTkSuQmCC';
const CONNECT_LIMIT_MS = 30_000;
const info = { name: 'build-a-model', version: '1.0.0' };
const runs = [
  { name: 'sdk', client: new SdkClient(info), Transport: SdkTransport },
  { name: 'client-initialize', client: new Client(info), Transport: StdioClientTransport, revision: '2025-11-25' },
  {
    name: 'client-discover',
    client: new Client(info, { versionNegotiation: { mode: 'auto' } }),
    Transport: StdioClientTransport,
    revision: '2026-07-28',
  },
];

async function buildModel(client, folder) {
  async function call(name, args = {}) {
    const { content, isError } = await client.callTool({ name, arguments: args });
    assert.ok(!isError, `${name}: ${content[0].text}`);
    return { ...JSON.parse(content[0].text).result, image: content[1] };
  }

  const { tools } = await client.listTools();
  assert.ok(tools.some(({ name }) => name === 'create_cubes'));
  const deadline = Date.now() + CONNECT_LIMIT_MS;
  while (!(await call('health')).plugin_connected) {
    assert.ok(Date.now() < deadline, 'Blockbench did not connect.');
    await setTimeout(200);
  }
  assert.equal((await call('health')).backend, options.live ? 'blockbench' : 'mock');

  await call('propose_scoped_directory', { path: folder, reason: 'To export a test model.' });
  await call('create_project', { format: 'java_block', name: 'table' });
  const table = await call('create_group', { name: 'table' });
  const legs = await call('create_group', { name: 'legs', parent_uuid: table.uuid });
  const leg = (x, z) => ({ name: 'leg', from: [x, 0, z], to: [x + 3, 10, z + 3], group_uuid: legs.uuid });
  const top = { name: 'top', from: [0, 10, 0], to: [16, 13, 16], group_uuid: table.uuid };
  await call('create_cubes', { cubes: [leg(1, 1), leg(12, 1), leg(1, 12), leg(12, 12), top] });
  await call('assign_texture', { source: { kind: 'data_url', data_url: CHECKERS }, name: 'checkers', apply_to: 'all' });
  const gui = { rotation: [30, 225, 0], scale: [0.625, 0.625, 0.625] };
  await call('set_display_transform', { slot: 'gui', ...gui });

  await call('export_model', { path: 'table.json', overwrite: true });
  const model = JSON.parse(await readFile(join(folder, 'table.json'), 'utf8'));
  assert.equal(model.textures[0], 'block/checkers');
  assert.deepEqual(model.display, { gui });
  assert.deepEqual(model.elements[4].to, top.to);
  assert.ok(model.elements.every(({ faces }) => faces.up.texture === '#0'));
  assert.deepEqual(model.groups[0].children[0].children, [0, 1, 2, 3]);

  const { image, sha256 } = await call('capture_screenshot', { angle_preset: 'isometric_right', width: 256 });
  const png = Buffer.from(image.data, 'base64');
  assert.equal(image.mimeType, 'image/png');
  assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [256, 512]);
  assert.equal(createHash('sha256').update(png).digest('hex'), sha256);
  await writeFile(join(folder, 'table.png'), png);
  await call('close_project');
  return tools.length;
}

const out = options.out ? resolve(options.out) : await mkdtemp(join(tmpdir(), 'mcp-clients-'));
try {
  for (const { name, client, Transport, revision } of runs) {
    const folder = join(out, name);
    await mkdir(folder, { recursive: true });
    const args = options.live ? [] : ['--mock', '--allow-dir', folder];
    await client.connect(new Transport({ command: positionals[0], args, env: process.env, stderr: 'ignore' }));
    try {
      if (revision) assert.equal(client.getNegotiatedProtocolVersion(), revision);
      process.stdout.write(`ok ${name}: ${await buildModel(client, folder)} tools, an export and a picture\n`);
    } finally {
      await client.close();
    }
  }
} finally {
  if (!options.out) await rm(out, { recursive: true });
}
