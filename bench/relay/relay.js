/* global Buffer, process */
// The baseline: the official SDK and `ws`, with our tool list, its validation, our handshake and our wire exchanges
// for the two tools that are timed. Usage: relay.js TOOLS.json, with the port and secret in the environment.

import { createHash, createHmac, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import Ajv from 'ajv';
import { WebSocketServer } from 'ws';

const { tools } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const { BLOCKBENCH_MCP_PORT: port, BLOCKBENCH_MCP_SECRET: secret } = process.env;
const client = randomBytes(16).toString('hex');
const waiting = new Map();
let editor;
let calls = 0;

new WebSocketServer({ host: '127.0.0.1', port: Number(port) }).on('connection', (socket) => {
  const nonce = randomBytes(16).toString('hex');
  let prove;
  socket.on('message', (data) => {
    const { hello, proof, reply } = JSON.parse(data);
    if (hello) {
      prove = (prover) =>
        createHmac('sha256', secret).update([prover, hello.role, port, hello.nonce, nonce].join('\n')).digest('hex');
      socket.send(JSON.stringify({ challenge: { nonce, proof: prove('listener') } }));
    } else if (proof && proof.proof === prove('dialler')) {
      editor = socket;
      socket.send(JSON.stringify({ welcome: { max_message_bytes: 16777216 } }));
    } else if (reply && socket === editor) {
      waiting.get(reply.call)(reply.outcome.ok);
      waiting.delete(reply.call);
    }
  });
});

function ask(command) {
  const call = ++calls;
  const request = { client, call, project: null, follow: false, deadline_ms: Date.now() + 30000, command };
  editor.send(JSON.stringify({ request }));
  return new Promise((resolve) => waiting.set(call, resolve));
}

const handlers = {
  async undo({ steps = 1 }) {
    return { result: { undone: await ask({ undo: { steps } }) } };
  },
  async capture_screenshot({ width = 512, height = 512 }) {
    const { tab, counts } = await ask({ read: { cubes: 'all', as_shapes: true, groups: 'all' } });
    const [png] = await ask({ render: { shots: [{ width, height }] } });
    const sha256 = createHash('sha256').update(Buffer.from(png, 'base64')).digest('hex');
    return { result: { width, height, sha256, project: tab, counts }, png };
  },
};

// Validators are compiled on first use, so that start-up does not pay for them.
const validators = {};
let ajv;

const server = new Server({ name: 'baseline', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: args = {} } }) => {
  validators[name] ??= (ajv ??= new Ajv()).compile(tools.find((tool) => tool.name === name).inputSchema);
  if (!validators[name](args)) throw new Error(ajv.errorsText(validators[name].errors));
  const { result, png } = await handlers[name](args);
  const text = JSON.stringify({ summary: 'Done.', ok: true, command: name, result });
  return { content: [{ type: 'text', text }, ...(png ? [{ type: 'image', mimeType: 'image/png', data: png }] : [])] };
});
await server.connect(new StdioServerTransport());
