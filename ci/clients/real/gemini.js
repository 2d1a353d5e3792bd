// Gemini CLI, on Google's generateContent API.

import { join } from 'node:path';
import { editJson } from './files.js';

const PREFIX = 'mcp_blockbench_';

export const gemini = {
  name: 'gemini',

  trustFolder({ home, mod }) {
    editJson(join(home, '.gemini/trustedFolders.json'), (file) => (file[mod] = 'TRUST_FOLDER'));
    editJson(join(home, '.gemini/settings.json'), (file) => {
      file.security = { auth: { selectedType: 'gemini-api-key' } };
      file.privacy = { usageStatisticsEnabled: false };
    });
  },
  approveTools: ({ mod }) =>
    editJson(join(mod, '.gemini/settings.json'), (file) => (file.mcpServers.blockbench.trust = true)),

  command: (url) => ({
    program: 'gemini',
    args: ['--model', 'gemini-2.5-pro', '--prompt', 'Make a stool.'],
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy' },
  }),

  isTurn: (url) => url.includes(':streamGenerateContent'),
  // It adds this parameter to every tool's schema, so its models send it.
  step: (tool, args) => ({ name: PREFIX + tool, args: { ...args, wait_for_previous: true } }),

  events(step) {
    const parts = [step ? { functionCall: step } : { text: 'Done.' }];
    return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }];
  },

  outcome({ contents }) {
    const { parts } = contents.findLast((content) => content.parts.some((part) => part.functionResponse));
    const { response, parts: attached = [] } = parts.find((part) => part.functionResponse).functionResponse;
    const pictures = [...parts, ...attached].filter((part) => part.inlineData).map((part) => part.inlineData.data);
    return { text: response.output ?? response.error, pictures };
  },
  replyIn: (text) => text.split('\n').find((line) => line.startsWith('{')),

  listing: ({ request }) =>
    request.tools
      .flatMap((tool) => tool.functionDeclarations ?? [])
      .filter(({ name }) => name.startsWith(PREFIX))
      .map(({ name, description }) => ({ name: name.slice(PREFIX.length), description })),
};
