// Opening tabs.

import { bb, nativePath } from '../blockbench/api';
import type { BbFormat, BbProject } from '../blockbench/model';
import type { Call } from '../calls/call';
import { refuse } from '../errors';
import { GECKOLIB_FORMAT, JAVA_FORMAT } from '../identity';
import { makeEdits, prepareEdits } from '../model/apply';
import { NEWEST_JAVA_RULES, settleGeckolib } from '../model/settings';
import { snapshot } from '../model/snapshot';
import type { NewTab, OpenTab, Snapshot } from '../protocol';
import { disarm, loadProject } from './bbmodel';
import { isObject, textIn } from './json';
import type { Tabs } from './tabs';

const OLD_GECKOLIB_FORMAT = 'animated_entity_model';

function formatNamed(id: string): BbFormat {
  const format = Object.hasOwn(bb.Formats, id) ? bb.Formats[id] : undefined;
  if (!format) throw id === GECKOLIB_FORMAT ? refuse.geckolibMissing() : refuse.unknownFormat(id);
  return format;
}

const withTextures = () => snapshot({ textures: 'all' });

export async function newTab(tabs: Tabs, call: Call, { uuid, format, name, edits }: NewTab): Promise<Snapshot> {
  formatNamed(format);
  const prepared = await prepareEdits(edits, () => call.folder());
  const fill = (tab: BbProject) => {
    // The last two would otherwise follow the person's settings.
    Object.assign(tab, { name, java_block_version: NEWEST_JAVA_RULES, geckolib_modid: '' });
    tab.mcp_base_revision = 0;
    settleGeckolib(tab);
    makeEdits(prepared);
  };
  return tabs.create(call, () => bb.setupProject(formatNamed(format), uuid), fill, withTextures);
}

export async function openTab(tabs: Tabs, call: Call, { uuid, path, imported, project }: OpenTab): Promise<Snapshot> {
  const file = call.folder().confine(path);
  const { meta } = project;
  if (!isObject(meta)) throw refuse.notAProject(file);
  const named = textIn(meta.model_format) || (meta.bone_rig ? 'bedrock_old' : JAVA_FORMAT);
  // Blockbench would open the old format as a generic model, without easings.
  const format = named === OLD_GECKOLIB_FORMAT ? GECKOLIB_FORMAT : named;
  meta.model_format = formatNamed(format).id;

  const contents = await disarm(project, file, () => call.folder());
  const fill = (tab: BbProject) => {
    if (!imported) tab.save_path = nativePath(file);
    loadProject(tab, project, file, contents);
  };
  return tabs.create(call, () => bb.setupProject(formatNamed(format), uuid), fill, withTextures);
}
