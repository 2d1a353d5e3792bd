// The far end of the socket: the mock, or a Blockbench on a scratch profile with the person played over DevTools.
/* global WebSocket, fetch */

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { setTimeout } from 'node:timers/promises';
import { editJson } from './files.js';

/** The script has a network of its own, so the port is free. */
const DEVTOOLS_PORT = 9333;
const START_LIMIT_MS = 180_000;
const PLUGIN = 'minecraft_blockbench_mcp';

function start(program, args, env) {
  const child = spawn(program, args, { env, stdio: 'ignore' });
  const exited = once(child, 'exit');
  return async function stop() {
    child.kill();
    await exited;
  };
}

export function startMock({ executable, mod, env }) {
  return { backend: 'mock', allowFolder() {}, stop: start(executable, ['mock', '--allow-dir', mod], env) };
}

/** Calls `main` of one of the repository's scripts in Blockbench's page. */
async function run(script, argument) {
  const targets = await (await fetch(`http://127.0.0.1:${DEVTOOLS_PORT}/json/list`)).json();
  const socket = new WebSocket(targets.find(({ type }) => type === 'page').webSocketDebuggerUrl);
  await once(socket, 'open');
  const source = readFileSync(join(import.meta.dirname, '../../..', script), 'utf8');
  const expression = `(async () => {\n${source}\nreturn main(${JSON.stringify(argument)});\n})()`;
  const params = { expression, awaitPromise: true, returnByValue: true };
  socket.send(JSON.stringify({ id: 1, method: 'Runtime.evaluate', params }));
  const [{ data }] = await once(socket, 'message');
  socket.close();
  const { result } = JSON.parse(data);
  assert.ok(result && !result.exceptionDetails, `${script}: ${data}`);
  return result.result.value;
}

const person = (action) => run('scenarios/runner/scripts/person.js', action);

/** Takes the two steps that `setup` prints: loading the plugin's file, and allowing it the config folder. */
export async function startBlockbench({ home }, program) {
  const [profile, config] = [join(home, '.config/Blockbench'), join(home, '.config/minecraft-blockbench-mcp')];
  editJson(join(profile, 'plugin_permissions.json'), (file) => {
    file[PLUGIN] = { allowed: { fs: { directories: [config] } } };
  });
  const args = ['--userData', profile, `--remote-debugging-port=${DEVTOOLS_PORT}`];
  const stop = start(program, args, { ...process.env, HOME: home, XDG_CONFIG_HOME: undefined });
  try {
    const deadline = Date.now() + START_LIMIT_MS;
    while (!(await run('adapter/devtools/scripts/ready.js').catch(() => false))) {
      assert.ok(Date.now() < deadline, 'Blockbench did not start.');
      await setTimeout(200);
    }
    await person('calm_down');
    const plugin = { path: join(config, `${PLUGIN}.js`), settings: {} };
    assert.equal(await run('adapter/devtools/scripts/load_plugin.js', plugin), 'loaded');
  } catch (error) {
    await stop();
    throw error;
  }
  return { backend: 'blockbench', allowFolder: () => person('allow'), stop };
}
