// Takes requests, puts them in order and answers them.

import { bb, onWindows, type ScopedFs } from '../blockbench/api';
import { missingApi } from '../blockbench/needs';
import { toBase64 } from '../bytes';
import type { Editor } from '../connection/socket';
import { Refusal, refuse, toWire } from '../errors';
import { GECKOLIB_FORMAT, ID, JAVA_FORMAT, version } from '../identity';
import { applyStep, prepareEdits } from '../model/apply';
import { travel } from '../model/history';
import { readPixels } from '../model/images';
import { readLayers } from '../model/layers';
import { revisionOf } from '../model/revision';
import { snapshot } from '../model/snapshot';
import { unlessEmpty } from '../model/values';
import { runChecks } from '../output/check';
import { compile } from '../output/compile';
import { render } from '../output/render';
import { CLIENT_GRACE_MS, type Answers, type Command, type EditorInfo, type Outcome } from '../protocol';
import type { WireReply, WireRequest } from '../protocol';
import { settled } from '../scope/batch';
import { Folder } from '../scope/folder';
import { Grants } from '../scope/grants';
import { proposeScope, storedMemory } from '../scope/proposal';
import { writeFiles } from '../scope/write';
import { putBase, readBase } from '../tabs/base';
import { listTabs, newTab, openTab, selectTab } from '../tabs/open';
import { saveTab } from '../tabs/save';
import { Tabs } from '../tabs/tabs';
import type { Call } from './call';
import { Clients } from './clients';
import { lastingOutcomes } from './outcomes';

type Name = keyof Answers;
type Arguments<N extends Name> = Extract<Command, Record<N, unknown>>[N];
type Handlers = { [N in Name]: (command: Arguments<N>, call: Call) => Answers[N] | Promise<Answers[N]> };

const UNQUEUED = new Set<string>(['get_status', 'propose_scope'] satisfies Name[]);
const MUTATING = new Set<string>([
  'propose_scope',
  'new_tab',
  'open_tab',
  'save_tab',
  'close_tab',
  'apply',
  'undo',
  'redo',
] satisfies Name[]);

export class BlockbenchEditor implements Editor {
  readonly grants = new Grants<ScopedFs>(storedMemory);
  private readonly clients = new Clients((client) => this.grants.expire(client));
  private readonly tabs = new Tabs(this.clients);
  private readonly outcomes = lastingOutcomes(`${ID} ${version()} outcomes`);
  private queue: Promise<unknown> = Promise.resolve();
  private unloaded = false;

  private readonly handlers: Handlers = {
    get_status: ({ recall }, { client }) => ({
      editor: this.info(),
      scope: this.grants.status(client),
      recalled: typeof recall === 'number' ? this.outcomes.recall(client, recall) : undefined,
    }),
    propose_scope: (command, { client }) => proposeScope(this.grants, client, command),

    async read_file(command, call) {
      const folder = await settled(() => call.folder(), [command.path]);
      const path = folder.confine(command.path);
      return { path, content: toBase64(folder.read(path, command.max_bytes)) };
    },
    async locate({ paths }, call) {
      const folder = await settled(() => call.folder(), paths);
      return paths.map((path) => folder.locate(path));
    },
    list_files: async (command, call) => (await settled(() => call.folder(), [command.path])).list(command),
    async write_files(command, call) {
      const written = await writeFiles(() => call.folder(), command);
      const tab = bb.ModelProject.all.find(({ uuid }) => uuid === call.project);
      if (tab && command.base && !command.check_only) putBase(tab, command.base);
      return written;
    },

    list_tabs: listTabs,
    select_tab: ({ uuid }, call) => selectTab(this.tabs, call, uuid),
    new_tab: (command, call) => newTab(this.tabs, call, command),
    open_tab: async (command, call) => {
      await settled(() => call.folder(), [command.path]);
      return openTab(this.tabs, call, command);
    },
    save_tab: (command, call) => saveTab(this.tabs, call, command),
    close_tab: (_, call) => this.tabs.close(call),

    read: (command, call) => this.tabs.read(call, () => snapshot(command)).catch(nullWithoutProject),
    read_pixels: async ({ textures }, call) => await this.tabs.read(call, () => readPixels(textures)),
    read_base: (_, call) => this.tabs.read(call, readBase),
    put_base: ({ base }, call) => this.tabs.read(call, (tab) => putBase(tab, base)),
    read_layers: ({ texture }, call) => this.tabs.read(call, () => readLayers(texture)),
    apply: async ({ label, revision, edits }, call) => {
      const prepared = await prepareEdits(edits, () => call.folder());
      return this.tabs.edit(call, (tab) => {
        if (revision !== revisionOf(tab)) throw refuse.staleRevision(revisionOf(tab));
        applyStep(label, prepared, call.client);
        return null;
      });
    },
    undo: ({ steps }, call) => this.tabs.edit(call, () => travel('undo', steps, call.client)),
    redo: ({ steps }, call) => this.tabs.edit(call, () => travel('redo', steps, call.client)),

    compile: ({ codec }, call) => this.tabs.read(call, () => compile(codec)),
    check: (_, call) => this.tabs.read(call, runChecks),
    render: ({ shots }, call) => this.tabs.read(call, () => render(shots)),
  };

  constructor(private readonly send: (reply: WireReply) => void) {}

  info(): EditorInfo {
    const geckolib = bb.Formats[GECKOLIB_FORMAT] !== undefined;
    return {
      backend: 'blockbench',
      plugin_version: version(),
      blockbench_version: bb.Blockbench.version,
      capabilities: geckolib ? [JAVA_FORMAT, GECKOLIB_FORMAT] : [JAVA_FORMAT],
      geckolib_plugin_version: geckolib ? bb.Plugins.registered.geckolib?.version : undefined,
      windows: onWindows(),
      missing_api: unlessEmpty(missingApi()),
    };
  }

  setClients(attached: string[]): void {
    this.clients.setAttached(attached);
    // Requests sweep too. This is for a dialog whose client has left; timers may ring a little early.
    setTimeout(() => this.clients.sweep(), CLIENT_GRACE_MS + 100);
  }

  request(request: WireRequest): void {
    const { client, call, command } = request;
    const [name = ''] = Object.keys(command);
    const mutates = 'write_files' in command ? !command.write_files.check_only : MUTATING.has(name);
    this.clients.heardFrom(client);
    const run = () => this.run(name, request);
    const start = () => (UNQUEUED.has(name) ? run() : this.enqueue(run));
    void this.outcomes.once(client, call, mutates, start).then((outcome) => this.send({ client, call, outcome }));
  }

  unload(): void {
    this.unloaded = true;
    this.grants.close();
    this.tabs.dispose();
  }

  private enqueue(run: () => Promise<Outcome>): Promise<Outcome> {
    const outcome = this.queue.then(run);
    this.queue = outcome;
    return outcome;
  }

  private async run(name: string, { client, project, follow, deadline_ms, command }: WireRequest): Promise<Outcome> {
    const call: Call = {
      client,
      project,
      follow,
      checkDeadline: () => {
        if (this.unloaded || Date.now() > deadline_ms) throw refuse.expired();
      },
      folder: () => {
        const { path, access } = this.grants.access(client);
        return new Folder(path, access);
      },
    };
    try {
      if (!Object.hasOwn(this.handlers, name)) throw refuse.unknownCommand(name);
      call.checkDeadline();
      if (project !== null) this.clients.setProject(client, project);
      const handler = this.handlers[name as Name] as (command: unknown, call: Call) => unknown;
      return { ok: await handler(Reflect.get(command, name), call) };
    } catch (cause) {
      if (!(cause instanceof Refusal)) console.error(cause);
      return { error: toWire(cause) };
    }
  }
}

function nullWithoutProject(cause: unknown): null {
  if (cause instanceof Refusal && cause.code === 'E_NOT_FOUND') return null;
  throw cause;
}
