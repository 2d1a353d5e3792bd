// Writing the selected tab as a .bbmodel.

import { bb, nativePath } from '../blockbench/api';
import type { Call } from '../calls/call';
import { Refusal, refuse } from '../errors';
import { GECKOLIB_FORMAT } from '../identity';
import { checkBounds } from '../model/bounds';
import { revisionOf } from '../model/revision';
import { escapeControls } from '../output/compile';
import { projectModel } from '../output/project-file';
import { MAX_PROJECT_BYTES, type SaveTab, type Written } from '../protocol';
import type { Confined } from '../scope/folder';
import { normalise } from '../scope/paths';
import { commit, preflight } from '../scope/write';
import { isCrowded } from './json';
import { noteFile, seenHash } from './seen-files';
import type { Tabs } from './tabs';

export async function saveTab(tabs: Tabs, call: Call, destination: SaveTab): Promise<Written> {
  const { tab, revision, path, text } = await tabs.edit(call, (tab) => {
    const folder = call.folder();
    // Without GeckoLib's plugin, the codec would leave out every easing.
    if (tab.format.id === GECKOLIB_FORMAT && !bb.Formats[GECKOLIB_FORMAT]) throw refuse.geckolibMissing();
    const [path] = preflight(folder, [destination]) as [Confined];
    checkBounds(tab);
    const text = bb.compileJSON(projectModel(path), { small: Boolean(bb.settings.minify_bbmodel.value) });
    return { tab, revision: revisionOf(tab), path, text: escapeControls(text) };
  });
  const content = new TextEncoder().encode(text);
  if (content.length > MAX_PROJECT_BYTES || isCrowded(content)) throw refuse.projectTooLarge(MAX_PROJECT_BYTES);
  // A file that has been deleted holds nobody's work.
  const expected_sha256 = call.folder().fs.existsSync(path) ? await seenHash(tab, path) : undefined;
  const writing = commit(() => call.folder(), [{ ...destination, content, expected_sha256 }]);
  const [written] = (await writing.catch((cause: unknown) => {
    throw cause instanceof Refusal && cause.details?.reason === 'changed_on_disk'
      ? refuse.projectChangedOnDisk(path)
      : cause;
  })) as [Written];
  noteFile(tab, path, content);
  if (tab.save_path === '' || normalise(tab.save_path) === path) {
    tab.save_path = nativePath(path);
    // The person may have edited while the write waited.
    if (bb.ModelProject.all.includes(tab) && revisionOf(tab) === revision) tab.saved = true;
  }
  return written;
}
