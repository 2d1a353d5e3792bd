// What the approval dialog says.

import { CLIENT_GRACE_MS } from '../protocol';

const MAX_REASON_LENGTH = 300;

/** One line, without the control and direction marks that could disguise it. */
export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();

export function proposalRows(path: string, reason: string | null): [string, string][] {
  const characters = Array.from(oneLine(reason ?? ''));
  const shown = characters.slice(0, MAX_REASON_LENGTH).join('') + (characters.length > MAX_REASON_LENGTH ? '…' : '');
  return [
    ['An AI client asks to read and write files in', oneLine(path)],
    ['Its reason', shown || '(none given)'],
    [
      'Access lasts',
      'Until you choose Tools > Revoke MCP Scoped Directory, Blockbench or this plugin restarts, ' +
        `or the client has been gone for ${CLIENT_GRACE_MS / 1000} seconds.`,
    ],
  ];
}
