// Claude Code, on Anthropic's Messages API.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { editJson } from './files.js';

const PREFIX = 'mcp__blockbench__';
const settings = (mod) => join(mod, '.claude/settings.local.json');

export const claudeCode = {
  name: 'claude-code',

  trustFolder({ home, mod }) {
    editJson(join(home, '.claude.json'), (file) => (file.projects = { [mod]: { hasTrustDialogAccepted: true } }));
    editJson(settings(mod), (file) => (file.enabledMcpjsonServers = ['blockbench']));
  },
  approveTools: ({ mod }) => editJson(settings(mod), (file) => (file.permissions = { allow: ['mcp__blockbench'] })),
  forbidEdits: ({ mod }) => editJson(settings(mod), (file) => (file.permissions.defaultMode = 'plan')),

  command: (url) => ({
    program: 'claude',
    args: ['--print', 'Make a stool.'],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      // As with its maker's own address.
      ENABLE_TOOL_SEARCH: 'true',
    },
  }),

  isTurn: (url, body) => /\/messages(\?|$)/.test(url) && body.tools?.length > 0,
  step: (tool, input) => ({ name: PREFIX + tool, input }),

  events(step, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta] = step
      ? [
          { type: 'tool_use', id, name: step.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(step.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Done.' },
        ];
    return [
      {
        type: 'message_start',
        message: { id, type: 'message', role: 'assistant', model: 'script', content: [], usage },
      },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: step ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },

  outcome({ messages }) {
    const { content } = messages.flatMap((message) => message.content).findLast(({ type }) => type === 'tool_result');
    if (typeof content === 'string') return { text: content, pictures: [] };
    const pictures = content.filter(({ type }) => type === 'image').map(({ source }) => source.data);
    return { text: content[0].text ?? '', pictures };
  },
  replyIn: (text) => text.split('\n')[0],

  /** The main tools must be there unasked. The model is told the others' names, and loads them by a search. */
  async listing(model, tools) {
    const offered = () => model.request.tools.filter(({ name }) => name.startsWith(PREFIX));
    const preloaded = offered().filter((tool) => !tool.defer_loading);
    const main = tools.filter((tool) => tool._meta?.['anthropic/alwaysLoad']);
    assert.deepEqual(preloaded.map(({ name }) => name).sort(), main.map(({ name }) => PREFIX + name).sort());
    const names = new Set(JSON.stringify(model.request.messages).match(new RegExp(`${PREFIX}\\w+`, 'g')));
    await model.take({ name: 'ToolSearch', input: { query: `select:${[...names].join(',')}` } });
    return offered().map(({ name, description }) => ({ name: name.slice(PREFIX.length), description }));
  },
};
