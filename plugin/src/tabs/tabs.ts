// Which tab a call works in, and what the person sees afterwards.

import { bb, project, type Deletable } from '../blockbench/api';
import type { BbProject } from '../blockbench/model';
import { Overrides } from '../blockbench/overrides';
import type { Call } from '../calls/call';
import type { Clients } from '../calls/clients';
import { refuse } from '../errors';
import { texturesLoaded } from '../model/images';
import { describeTab } from '../model/snapshot';
import type { Tab } from '../protocol';
import { Person } from './person';
import { copyTab } from './recovery';
import { noteOwnFile } from './seen-files';

const BUSY_POLL_MS = 20;

const findTab = (uuid: string | null) => bb.ModelProject.all.find((tab) => tab.uuid === uuid);

function needTab(uuid: string): BbProject {
  const tab = findTab(uuid);
  if (!tab) throw refuse.noTab(uuid);
  return tab;
}

/** Blockbench would photograph the tab being left: half the cost of a switch, and often another tab's frame. */
function switchTo(tab: BbProject): boolean {
  return Overrides.during((overrides) => {
    if (bb.Project) overrides.shadow(bb.Project, 'updateThumbnail', () => undefined);
    return tab.select();
  });
}

interface Purpose {
  choose: () => BbProject;
  /** It must wait for the person to finish what they are doing. */
  edits?: true;
  /** A sole client's tab stays selected, even in place of one that the person chose. */
  shows?: true;
}

export class Tabs {
  private readonly person = new Person();
  private readonly madeByCalls = new WeakSet<BbProject>();
  /** Stands for the person's choosing of the selected tab. Null if a call selected it. */
  private personsChoice: symbol | null = Symbol();
  private readonly listeners: Deletable[];

  constructor(private readonly clients: Clients) {
    // A call that switches tabs sets this again afterwards.
    const chosen = () => void (this.personsChoice = Symbol());
    this.listeners = [bb.Blockbench.on('select_project', chosen), bb.Blockbench.on('unselect_project', chosen)];
  }

  dispose(): void {
    this.person.dispose();
    for (const listener of this.listeners) listener.delete();
  }

  /** Runs `work` with the client's tab selected. The tab may be left as soon as `work` returns or awaits. */
  read<T>(call: Call, work: (tab: BbProject) => T): Promise<T> {
    return this.within(call, { choose: () => this.tabOf(call) }, work);
  }

  /** As `read`, once the person has finished what they are doing. */
  edit<T>(call: Call, work: (tab: BbProject) => T): Promise<T> {
    return this.within(call, { choose: () => this.tabOf(call), edits: true }, work);
  }

  select(call: Call, uuid: string): Promise<Tab> {
    return this.within(call, { choose: () => needTab(uuid), shows: true }, describeTab);
  }

  /** Opens a tab for `fill`, and runs `describe` in it once its textures have loaded. A failure leaves no tab. */
  async create<T>(call: Call, open: () => void, fill: (tab: BbProject) => void, describe: () => T): Promise<T> {
    while (this.person.isBusy(true)) await pause(call);
    call.checkDeadline();
    const existing = new Set(bb.ModelProject.all);
    const goBack = this.wayBack();
    const { personsChoice } = this;
    const keepPersonsTab = personsChoice !== null && !this.clients.isSole(call.client);
    try {
      open();
      if (existing.has(project())) throw refuse.tabLocked(project().name);
      fill(project());
    } catch (cause) {
      for (const tab of bb.ModelProject.all.filter((each) => !existing.has(each))) await tab.close(true);
      goBack();
      throw cause;
    }
    const tab = project();
    tab.saved = true;
    this.madeByCalls.add(tab);
    this.personsChoice = null;
    this.clients.setProject(call.client, tab.uuid);
    this.clients.setSeenChoice(call.client, personsChoice);
    await texturesLoaded(tab);
    // Even a person who switched tabs meanwhile gets theirs back.
    const answer = this.visit(needTab(tab.uuid), true, describe);
    if (keepPersonsTab && tab === bb.Project) goBack();
    return answer;
  }

  async close(call: Call): Promise<Tab> {
    while (this.person.isBusy(true)) await pause(call);
    call.checkDeadline();
    const tab = this.tabOf(call);
    const description = describeTab(tab);
    const disposable = this.madeByCalls.has(tab) && !this.person.hasUnsavedWork(tab);
    if (!tab.saved && !disposable) throw refuse.unsavedTab(tab.name);
    if (!tab.saved && this.isShared(tab, call.client)) throw refuse.anothersTab(tab.name);
    const goBack = tab !== bb.Project && this.personsChoice ? this.wayBack() : undefined;
    if (!tab.select()) throw refuse.tabLocked(tab.name);
    const storeCopy = tab.saved ? undefined : copyTab(tab);
    if (!(await tab.close(true))) throw refuse.tabLocked(tab.name);
    this.personsChoice = null;
    this.clients.setProject(call.client, null);
    goBack?.();
    await storeCopy?.();
    return description;
  }

  /** Whether another client that is still attached works in the tab, or has a step in its history. */
  private isShared(tab: BbProject, client: string): boolean {
    const authors = tab.undo.history.flatMap((step) => step.post?.aspects?.mcp_client ?? []);
    return (
      this.clients.isAnothers(client, tab.uuid) || authors.some((it) => it !== client && this.clients.isAttached(it))
    );
  }

  private tabOf({ client, project: uuid, follow }: Call): BbProject {
    const own = findTab(uuid);
    const selected = bb.Project;
    const sole = this.clients.isSole(client);
    const switched = this.personsChoice !== null && this.personsChoice !== this.clients.seenChoice(client);
    if (own && (own === selected || !selected || !switched || !sole)) return own;
    if (!selected) throw refuse.noProject();
    if (uuid === null) {
      if (this.clients.isAnothers(client, selected.uuid)) throw refuse.noProject();
    } else if (!sole) {
      throw refuse.noProject();
    } else if (!follow) {
      throw refuse.tabChanged({ uuid, name: own?.name ?? null }, { uuid: selected.uuid, name: selected.name });
    }
    return selected;
  }

  private async within<T>(call: Call, { choose, edits, shows }: Purpose, work: (tab: BbProject) => T): Promise<T> {
    for (;;) {
      const tab = choose();
      await texturesLoaded(tab);
      call.checkDeadline();
      if (choose() !== tab) continue;
      const switching = tab !== bb.Project;
      if ((edits || switching) && this.person.isBusy(switching)) {
        await pause(call);
        continue;
      }
      this.clients.setProject(call.client, tab.uuid);
      this.clients.setSeenChoice(call.client, this.personsChoice);
      noteOwnFile(tab, () => call.folder());
      const stay = this.personsChoice === null || (shows && this.clients.isSole(call.client));
      return this.visit(tab, !stay, work);
    }
  }

  private visit<T>(tab: BbProject, comeBack: boolean, work: (tab: BbProject) => T): T {
    if (tab === bb.Project) return work(tab);
    const goBack = comeBack ? this.wayBack() : undefined;
    if (!switchTo(tab)) throw refuse.tabLocked(tab.name);
    this.personsChoice = null;
    try {
      return work(tab);
    } finally {
      goBack?.();
    }
  }

  /** Returns what selects the present tab again. Blockbench would drop its selection if it has a clip selected. */
  private wayBack(): () => void {
    const tab = bb.Project;
    if (!tab) return () => undefined;
    const { personsChoice } = this;
    const { time, playing } = bb.Timeline;
    const [elements, groups] = [[...tab.selected_elements], [...tab.selected_groups]];
    const marked = tab.groups.filter((group) => group.selected);
    return () => {
      if (!switchTo(tab)) return;
      this.personsChoice = personsChoice;
      tab.selected_elements.splice(0, Infinity, ...elements);
      tab.selected_groups.splice(0, Infinity, ...groups);
      for (const group of marked) group.selected = true;
      bb.Timeline.time = time;
      if (playing) bb.Timeline.start();
      bb.updateSelection();
    };
  }
}

async function pause(call: Call): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, BUSY_POLL_MS));
  call.checkDeadline();
}
