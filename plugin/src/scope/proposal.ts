// Asking the person for a directory.

import { folderAccess, onWindows, type Dialog, type ScopedFs } from '../blockbench/api';
import { showTextDialog } from '../blockbench/dialog';
import { refuse, type Refusal } from '../errors';
import { ID } from '../identity';
import type { ProposeScope, ScopeStatus } from '../protocol';
import { kindAt } from './folder';
import type { Grants, Memory } from './grants';
import { scopeRoot } from './paths';
import { proposalRows } from './wording';

const MEMORY_KEY = `${ID}_last_scope`;
const ALLOW_BUTTON = 0;

export const storedMemory: Memory = {
  get path() {
    return localStorage.getItem(MEMORY_KEY);
  },
  set path(path) {
    if (path === null) localStorage.removeItem(MEMORY_KEY);
    else localStorage.setItem(MEMORY_KEY, path);
  },
};

export function proposeScope(grants: Grants<ScopedFs>, client: string, command: ProposeScope): Promise<ScopeStatus> {
  const path = scopeRoot(command.path, onWindows());
  // The disk is out of reach until Blockbench permits it, so a missing directory may only show after the dialog.
  const permitted = folderAccess(path);
  if (permitted && kindAt(permitted, path) !== 'directory') throw refuse.proposalNotDirectory(path);

  return new Promise((resolve, reject) => {
    let dialog: Dialog | undefined;
    const fail = (refusal: Refusal) => {
      grants.settle();
      reject(refusal);
    };
    const allow = () => {
      const access = permitted ?? folderAccess(path, 'You have just allowed this directory for an AI client.');
      if (!access) return fail(refuse.proposalFailed('native_permission_denied', path));
      if (kindAt(access, path) !== 'directory') return fail(refuse.proposalNotDirectory(path));
      grants.settle(access);
      resolve(grants.status(client));
    };
    const onButton = (index: number) => {
      try {
        if (index === ALLOW_BUTTON) allow();
        else fail(refuse.proposalFailed('user_rejected', path));
      } catch {
        fail(refuse.proposalFailed('native_permission_exception', path));
      }
    };
    const withdrawn = () => {
      dialog?.hide();
      reject(refuse.proposalFailed('proposal_superseded', path));
    };

    grants.propose({ client, path, withdrawn });
    try {
      dialog = showTextDialog({
        id: `${ID}_scope`,
        title: 'Allow MCP access to a directory?',
        rows: proposalRows(path, command.reason),
        buttons: ['Allow this session', 'Deny'],
        onButton,
      });
    } catch {
      fail(refuse.proposalFailed('confirmation_exception', path));
    }
  });
}
