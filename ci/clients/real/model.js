// A scripted model: an HTTP server that a client takes for its maker's API.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { EventEmitter, on, once } from 'node:events';
import { openSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';

const TURN_LIMIT_MS = 300_000;

function stream(response, events) {
  const line = (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(line).join(''));
}

/** What a task plays. It sees only what the client sends to its model. */
class Model {
  constructor(client, requests, transcript) {
    Object.assign(this, { client, requests, transcript, steps: 0 });
  }

  async receive() {
    const { value, done } = await this.requests.next();
    assert.ok(!done, `The client ended early. Its output is in ${this.transcript}.log.`);
    [this.request, this.response] = value;
    writeFileSync(`${this.transcript}.json`, JSON.stringify(this.request, null, 1));
  }

  /** Answers with a step in the client's own terms, and gives the text and pictures that come back. */
  async take(step) {
    stream(this.response, this.client.events(step, `step_${++this.steps}`));
    await this.receive();
    return this.client.outcome(this.request);
  }

  async attempt(tool, args = {}) {
    const { text, pictures } = await this.take(this.client.step(tool, args));
    try {
      return { ...JSON.parse(this.client.replyIn(text)), pictures, characters: text.length };
    } catch {
      assert.fail(`${tool}'s reply did not arrive whole: ${text.slice(0, 400)} … ${text.slice(-400)}`);
    }
  }

  async call(tool, args) {
    const reply = await this.attempt(tool, args);
    assert.ok(reply.ok, `${tool}: ${reply.error?.message}`);
    return reply;
  }
}

/** Runs the client for one turn, in which `script` plays the model. */
export async function converse(client, place, name, script) {
  const inbox = new EventEmitter();
  const requests = on(inbox, 'request', { close: ['close'] });
  const server = createServer(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : {};
    if (client.isTurn(request.url, body)) inbox.emit('request', body, response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const transcript = join(place.folder, name);
  const log = openSync(`${transcript}.log`, 'w');
  const { program, args, env } = client.command(`http://127.0.0.1:${server.address().port}`);
  const child = spawn(join(place.programs, program), args, {
    cwd: place.mod,
    env: { ...place.env, ...env },
    stdio: ['ignore', log, log],
    timeout: TURN_LIMIT_MS,
  });
  const exited = once(child, 'exit').finally(() => inbox.emit('close'));
  const model = new Model(client, requests, transcript);
  try {
    await model.receive();
    await script(model);
  } finally {
    if (model.response && !model.response.writableEnded) stream(model.response, client.events(undefined, 'end'));
    await exited;
    server.close().closeAllConnections();
  }
}
