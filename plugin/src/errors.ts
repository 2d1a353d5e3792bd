// Every failure the plugin reports. The mock gives the same codes, messages and details.

import type { ErrorCode, WireError } from './protocol';

export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details?: Record<string, unknown>,
  ) {
    super(message);
  }
}

/** Blockbench throws strings as well as errors. Node's errno name is kept alone, as its text differs by host. */
export function reasonOf(cause: unknown): string {
  if (!(cause instanceof Error)) return String(cause);
  return 'code' in cause && typeof cause.code === 'string' ? cause.code : cause.message;
}

export function toWire(cause: unknown): WireError {
  const { code, message, details } = cause instanceof Refusal ? cause : refuse.unexpected(reasonOf(cause));
  return { code, message, details };
}

export interface Blocker {
  path: string;
  code: ErrorCode;
  message: string;
}

interface TabName {
  uuid: string;
  /** Null for a tab that was closed. */
  name: string | null;
}

const PROPOSE = 'Call propose_scoped_directory.';
const invalid = (message: string, details?: Record<string, unknown>) =>
  new Refusal('E_INVALID_PARAMS', message, details);
const notFound = (message: string, details?: Record<string, unknown>) => new Refusal('E_NOT_FOUND', message, details);
const failed = (message: string, details: Record<string, unknown>) =>
  new Refusal('E_BLOCKBENCH_ERROR', message, details);

const proposalFailures = {
  user_rejected: ['E_SCOPE_NOT_CONFIRMED', 'The user denied access to this directory.'],
  native_permission_denied: ['E_SCOPE_NOT_CONFIRMED', "The user denied Blockbench's own permission request."],
  proposal_superseded: ['E_SCOPE_REVOKED', 'The proposal was withdrawn before the user answered.'],
  confirmation_exception: ['E_BLOCKBENCH_ERROR', 'The approval dialog could not be shown.'],
  native_permission_exception: ['E_BLOCKBENCH_ERROR', "Blockbench's own permission request failed."],
} as const;
export type ProposalFailure = keyof typeof proposalFailures;

export const refuse = {
  // Calls
  unexpected: (reason: string) => failed(`Blockbench failed: ${reason}`, { reason }),
  unknownCommand: (name: string) =>
    new Refusal('E_UNSUPPORTED_COMMAND', `The plugin does not know "${name}". Run setup to update it.`),
  expired: () => new Refusal('E_TIMEOUT', 'Blockbench was busy until the deadline. Nothing was changed.'),
  replyTooLarge: (limit: number) =>
    invalid('The answer exceeds the message limit. Ask for less, or raise --max-message-bytes.', { limit }),

  // Scope
  scopeNotConfirmed: () => new Refusal('E_SCOPE_NOT_CONFIRMED', `No directory is approved. ${PROPOSE}`),
  scopeRevoked: () => new Refusal('E_SCOPE_REVOKED', `The user revoked the directory. ${PROPOSE}`),
  scopeExpired: (previous_path: string) =>
    new Refusal('E_SCOPE_EXPIRED', `The approval has expired. ${PROPOSE}`, { previous_path }),
  proposalNotAbsolute: (path: string) => invalid('The directory must be an absolute path.', { path }),
  proposalIsRoot: (path: string) => invalid('The directory must not be a file-system root.', { path }),
  proposalNotDirectory: (path: string) => invalid('The path is not an existing directory.', { path }),
  proposalPending: () => invalid("Another proposal is waiting for the user's answer."),
  proposalFailed: (reason: ProposalFailure, proposed_path: string) =>
    new Refusal(proposalFailures[reason][0], proposalFailures[reason][1], { proposed_path, reason }),

  // Paths and files
  emptyPath: () => invalid('The path is empty.', { path: '' }),
  reservedName: (path: string) => invalid('The path holds a colon, a NUL or a Windows device name.', { path }),
  droppedEnding: (path: string) =>
    invalid('A name ends in a dot or a space, which Windows would drop. Leave that out.', { path }),
  hidden: (path: string) =>
    new Refusal(
      'E_PATH_OUTSIDE_SCOPE',
      'Names that start with a dot are out of reach. To work in such a folder, propose that folder itself.',
      { path },
    ),
  outsideScope: (path: string) =>
    new Refusal('E_PATH_OUTSIDE_SCOPE', 'The path is outside the approved directory.', { path }),
  symlink: (path: string) => new Refusal('E_PATH_OUTSIDE_SCOPE', 'The path passes through a symlink.', { path }),
  unreadable: (path: string, reason: string) => failed('The path cannot be read.', { path, reason }),
  noFile: (path: string) => notFound('There is no file at this path.', { path }),
  noDirectory: (path: string) => notFound('There is no directory at this path.', { path }),
  fileTooLarge: (path: string, size: number, limit: number) =>
    invalid('The file is larger than the limit.', { path, size, limit }),
  fileExists: (path: string) =>
    new Refusal('E_FILE_EXISTS', 'The file exists. Pass overwrite: true to replace it.', { path }),
  fileChanged: (path: string) => new Refusal('E_FILE_EXISTS', 'The file has changed since it was read.', { path }),
  repeatedDestination: (path: string) =>
    new Refusal('E_PREFLIGHT_FAILED', 'The destination is listed twice.', { path }),
  writeBlocked: (blocker: Blocker) =>
    new Refusal(blocker.code, blocker.message, { path: blocker.path, blockers: [blocker] }),
  staleWrite: (path: string, blockers: Blocker[]) =>
    new Refusal('E_FILE_EXISTS', 'Nothing was written, as a file has changed since it was read.', {
      path,
      reason: 'changed_on_disk',
      blockers,
    }),
  undoFailed: (path: string, reason: string) =>
    failed('A write that was cut short cannot be undone yet. Make the files that this journal lists writable.', {
      path,
      reason,
    }),
  batchBlocked: (blockers: Blocker[]) =>
    new Refusal('E_PREFLIGHT_FAILED', 'Nothing was written, as some destinations are blocked.', { blockers }),
  writeFailed: (failed_path: string, reason: string, completed: string[]) =>
    failed('Writing failed. Every file was put back, except those in "completed".', { failed_path, reason, completed }),

  // Tabs
  noProject: () => notFound('No project is open. Create or open one first.'),
  noTab: (uuid: string) => notFound('No open project has this UUID.', { uuid }),
  tabChanged: (expected: TabName, selected: TabName) =>
    new Refusal(
      'E_PROJECT_CHANGED',
      'The user switched tabs. Call get_project_state to follow them, or select_project to go back.',
      { expected, selected },
    ),
  tabLocked: (name: string) => failed('Blockbench refused to switch or close the tab.', { name }),
  unsavedTab: (name: string) => invalid("The project has unsaved changes of the user's. Save it first.", { name }),
  anothersTab: (name: string) =>
    invalid("The project has unsaved changes of another client's. Save it first, or leave it open.", { name }),
  projectChangedOnDisk: (path: string) =>
    new Refusal(
      'E_FILE_EXISTS',
      'The file has changed since this project read or saved it, so nothing was written. Save under another path, or open the file and make the edits again.',
      { path, reason: 'changed_on_disk' },
    ),
  projectTooLarge: (limit: number) =>
    invalid('The file would be too large to open again. Export and remove some textures or animations, then save.', {
      limit,
    }),
  largeOldProject: (path: string) =>
    invalid('The file is large and in an older format. Ask the user to open it in Blockbench and save it again.', {
      path,
    }),
  dialogOpen: () => failed('A dialog is open in Blockbench. Ask the user to close it.', { reason: 'dialog_open' }),
  sharedSession: () => failed('A project in an edit session cannot be edited.', { reason: 'edit_session' }),
  geckolibMissing: () =>
    new Refusal('E_PLUGIN_DEPENDENCY_MISSING', 'The GeckoLib plugin is not loaded in Blockbench.', {
      plugin_id: 'geckolib',
      remediation:
        'Install "GeckoLib Models & Animations" under File > Plugins. If it was only disabled, enable it and restart Blockbench.',
    }),
  unknownFormat: (model_format: string) =>
    new Refusal('E_FORMAT_UNSUPPORTED', 'Blockbench does not have this model format.', { model_format }),
  notAProject: (path: string) => invalid('The file is not a Blockbench project.', { path }),
  codecFailed: (reason: string) => failed('Blockbench could not load the project.', { reason }),

  // Edits
  staleRevision: (revision: number) =>
    new Refusal('E_PROJECT_CHANGED', 'The project changed while the edit was computed. Try again.', { revision }),
  unknownUuid: (uuid: string) => notFound('Nothing in the project has this UUID.', { uuid }),
  wrongKind: (uuid: string) => invalid('The UUID belongs to another kind of element.', { uuid }),
  cycle: (uuid: string) => invalid('A group cannot be moved into itself.', { uuid }),
  tooDeep: (limit: number) => invalid('Groups nest too deeply.', { limit }),
  tooManyElements: (limit: number) => invalid('The project would have too many elements.', { limit }),
  tooMany: (what: string, limit: number) =>
    invalid(`A project holds at most ${limit} ${what}, or its file could not be opened. Remove some first.`, { limit }),
  formatLacks: (feature: string) => new Refusal('E_FORMAT_UNSUPPORTED', `The project's format has no ${feature}.`),
  unknownSlot: (slot: string) => invalid('Blockbench has no such display slot.', { slot }),
  tooManyPixels: (limit: number) =>
    invalid('The textures have too many pixels in all. Use fewer or smaller ones.', { limit }),
  badImage: (limit: number) => invalid('The image is not a readable PNG, or is too large.', { limit }),
  tooFewSteps: (verb: 'undo' | 'redo', available: number) =>
    notFound(`There are not enough steps to ${verb}.`, { available }),
  foreignStep: (verb: 'undo' | 'redo', step: string) =>
    new Refusal('E_UNDO_BLOCKED', `The step to ${verb} is the user's or another client's.`, { step }),

  // Pictures
  timelinePlaying: () => failed('The timeline is playing. Ask the user to pause it.', { reason: 'timeline_playing' }),
  screenRecording: () => failed('Blockbench is recording the screen.', { reason: 'screen_recording' }),
  renderTooSlow: () =>
    failed('Rendering took too long. Ask for fewer or smaller pictures.', { reason: 'render_timeout' }),
  contextLost: () => failed('Blockbench has lost its graphics context. Restart it.', { reason: 'context_lost' }),
};
