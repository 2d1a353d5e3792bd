// Writing the selected tab as a .bbmodel.

import { bb, nativePath } from '../blockbench/api';
import type { Call } from '../calls/call';
import { refuse } from '../errors';
import { GECKOLIB_FORMAT } from '../identity';
import { revisionOf } from '../model/revision';
import { escapeControls } from '../output/compile';
import { projectModel } from '../output/project-file';
import type { SaveTab, Written } from '../protocol';
import type { Confined } from '../scope/folder';
import { normalise } from '../scope/paths';
import { commit, preflight } from '../scope/write';
import type { Tabs } from './tabs';

export async function saveTab(tabs: Tabs, call: Call, destination: SaveTab): Promise<Written> {
  const { tab, revision, path, text } = await tabs.edit(call, (tab) => {
    const folder = call.folder();
    // Without GeckoLib's plugin, the codec would leave out every easing.
    if (tab.format.id === GECKOLIB_FORMAT && !bb.Formats[GECKOLIB_FORMAT]) throw refuse.geckolibMissing();
    const [path] = preflight(folder, [destination]) as [Confined];
    const text = bb.compileJSON(projectModel(path), { small: Boolean(bb.settings.minify_bbmodel.value) });
    return { tab, revision: revisionOf(tab), path, text: escapeControls(text) };
  });
  const file = { ...destination, content: new TextEncoder().encode(text) };
  const [written] = (await commit(() => call.folder(), [file])) as [Written];
  if (tab.save_path === '' || normalise(tab.save_path) === path) {
    tab.save_path = nativePath(path);
    // The person may have edited while the write waited.
    if (bb.ModelProject.all.includes(tab) && revisionOf(tab) === revision) tab.saved = true;
  }
  return written;
}
