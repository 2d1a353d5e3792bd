// Codex, on OpenAI's Responses API. Its model reaches tools by writing JavaScript.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { editText, write } from './files.js';

const PREFIX = 'mcp__blockbench__';
const ENTRY = '[mcp_servers.blockbench]\n';
const APPROVAL = 'default_tools_approval_mode = "approve"\n';
const settings = (mod) => join(mod, '.codex/config.toml');

export const codex = {
  name: 'codex',

  trustFolder: ({ home, mod }) =>
    write(join(home, '.codex/config.toml'), `[projects.${JSON.stringify(mod)}]\ntrust_level = "trusted"\n`),
  approveTools: ({ mod }) => editText(settings(mod), (text) => text.replace(ENTRY, ENTRY + APPROVAL)),
  forbidEdits: ({ mod }) => editText(settings(mod), (text) => text.replace(APPROVAL, '')),

  command: (url) => ({
    program: 'codex',
    args: [
      ...['exec', '--skip-git-repo-check', '-c', 'model_provider="script"', '-c'],
      `model_providers.script={name="script",base_url="${url}/v1",env_key="SCRIPT_KEY",wire_api="responses"}`,
      'Make a stool.',
    ],
    env: { SCRIPT_KEY: 'dummy' },
  }),

  isTurn: (url) => url.endsWith('/responses'),

  /** Prints the result as an object, which quotes our text once more and so is the likelier to be cut. */
  step: (tool, args) => `
    const result = await tools.${PREFIX}${tool}(${JSON.stringify(args)});
    text({ ...result, content: result.content.slice(0, 1) });
    for (const picture of result.content.slice(1)) image(picture);`,

  events(step, id) {
    const item = step
      ? { type: 'custom_tool_call', call_id: id, name: 'exec', input: step }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id } },
    ];
  },

  outcome({ input }) {
    // The first part says how the script ended.
    const [, ...parts] = input.findLast(({ type }) => type === 'custom_tool_call_output').output;
    const pictures = parts.filter((part) => part.image_url).map((part) => part.image_url.split(',')[1]);
    return { text: parts.map((part) => part.text ?? '').join(''), pictures };
  },
  replyIn: (text) => JSON.parse(text).content[0].text,

  async listing(model) {
    const { text } = await model.take(`text(ALL_TOOLS.filter(({ name }) => name.startsWith('${PREFIX}')))`);
    assert.ok(text.startsWith('[') && !text.includes('tokens truncated'), `The listing is cut: ${text.slice(0, 200)}`);
    return JSON.parse(text).map(({ name, description }) => ({ name: name.slice(PREFIX.length), description }));
  },
};
