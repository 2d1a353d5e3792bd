// Opening tabs.

import { bb, nativePath, project as selectedTab, type JsonObject } from '../blockbench/api';
import type { BbFormat, BbProject } from '../blockbench/model';
import type { Call } from '../calls/call';
import { refuse } from '../errors';
import { GECKOLIB_FORMAT, JAVA_FORMAT } from '../identity';
import { makeEdits, prepareEdits } from '../model/apply';
import { checkBounds } from '../model/bounds';
import { Journal } from '../model/journal';
import { NEWEST_JAVA_RULES, settleGeckolib } from '../model/settings';
import { describeTab, snapshot } from '../model/snapshot';
import { show } from '../model/textures';
import { MAX_ELEMENTS, MAX_PROJECT_BYTES, type NewTab, type OpenTab, type Snapshot, type Tab } from '../protocol';
import { disarm, loadProject } from './bbmodel';
import { isCrowded, isObject, objectsIn, textIn } from './json';
import { closedTabs, forgetCopy, readCopy } from './recovery';
import { noteFile, readIfAllowed } from './seen-files';
import { embeddedSources, scopedSources } from './sources';
import type { Tabs } from './tabs';

const OLD_GECKOLIB_FORMAT = 'animated_entity_model';

function formatNamed(id: string): BbFormat {
  const format = Object.hasOwn(bb.Formats, id) ? bb.Formats[id] : undefined;
  if (!format) throw id === GECKOLIB_FORMAT ? refuse.geckolibMissing() : refuse.unknownFormat(id);
  return format;
}

const withTextures = () => snapshot({ textures: 'all' });

export async function newTab(tabs: Tabs, call: Call, command: NewTab): Promise<Snapshot> {
  const { uuid, format, name, edits, from_files } = command;
  formatNamed(format);
  const prepared = await prepareEdits(edits, () => call.folder());
  const fill = (tab: BbProject) => {
    // The last two would otherwise follow the person's settings.
    Object.assign(tab, { name, java_block_version: NEWEST_JAVA_RULES, geckolib_modid: '' });
    if (!from_files) tab.mcp_base_revision = 0;
    settleGeckolib(tab);
    makeEdits(prepared);
  };
  return tabs.create(call, () => bb.setupProject(formatNamed(format), uuid), fill, withTextures);
}

/** A file that was too large for the adapter to send, and so has not been checked or brought up to date. */
function parseLarge(file: string, content: Uint8Array = new Uint8Array()): JsonObject {
  let model: unknown;
  try {
    if (!isCrowded(content)) model = JSON.parse(new TextDecoder().decode(content));
  } catch {
    // Reported below.
  }
  if (!isObject(model) || !isObject(model.meta)) throw refuse.notAProject(file);
  if (!textIn(model.meta.format_version).startsWith('5.')) throw refuse.largeOldProject(file);
  if (objectsIn(model.elements).length > MAX_ELEMENTS) throw refuse.tooMany('elements', MAX_ELEMENTS);
  return model;
}

export async function openTab(tabs: Tabs, call: Call, command: OpenTab): Promise<Snapshot> {
  const { uuid, imported } = command;
  const file = call.folder().confine(command.path);
  const content = command.project
    ? readIfAllowed(() => call.folder(), file)
    : call.folder().read(file, MAX_PROJECT_BYTES);
  const project = command.project ?? parseLarge(file, content);
  const { meta } = project;
  if (!isObject(meta)) throw refuse.notAProject(file);
  const named = textIn(meta.model_format) || (meta.bone_rig ? 'bedrock_old' : JAVA_FORMAT);
  // Blockbench would open the old format as a generic model, without easings.
  const format = named === OLD_GECKOLIB_FORMAT ? GECKOLIB_FORMAT : named;
  meta.model_format = formatNamed(format).id;

  const loaded = await disarm(
    project,
    scopedSources(project, file, () => call.folder()),
  );
  const fill = (tab: BbProject) => {
    if (!imported) tab.save_path = nativePath(file);
    noteFile(tab, file, content);
    loadProject(tab, project, file, loaded);
    if (!command.project) checkBounds(tab);
  };
  return tabs.create(call, () => bb.setupProject(formatNamed(format), uuid), fill, withTextures);
}

export function listTabs(): Tab[] {
  const open = bb.ModelProject.all.map(describeTab);
  return [...open, ...closedTabs().filter((closed) => !open.some(({ uuid }) => uuid === closed.uuid))];
}

/** Opens the recovery copy if there is no such tab. */
export async function selectTab(tabs: Tabs, call: Call, uuid: string): Promise<Tab> {
  const closed = listTabs().find((tab) => tab.uuid === uuid && tab.closed);
  const copy = closed && (await readCopy(uuid));
  if (!closed || !copy) return tabs.select(call, uuid);
  const format = formatNamed(closed.format);
  const loaded = await disarm(copy.model, embeddedSources(copy.model, copy.unlinkedTextures));
  const fill = (tab: BbProject) => {
    loadProject(tab, copy.model, '', loaded);
    Object.assign(tab, copy.state);
    tab.mcp_seen_files = new Map(copy.seenFiles.map(([path, hash]) => [path, Promise.resolve(hash)]));
    Journal.record((journal) => journal.make(show(copy.shownTexture)));
  };
  const describe = () => describeTab(Object.assign(selectedTab(), { saved: false }));
  const tab = await tabs.create(call, () => bb.setupProject(format, uuid), fill, describe);
  await forgetCopy(uuid);
  return tab;
}
