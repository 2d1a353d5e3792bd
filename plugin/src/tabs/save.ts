// Writing the selected tab as a .bbmodel.

import { bb, nativePath, project } from '../blockbench/api';
import { refuse } from '../errors';
import { GECKOLIB_FORMAT } from '../identity';
import { escapeControls } from '../output/compile';
import { projectModel } from '../output/project-file';
import type { SaveTab, Written } from '../protocol';
import type { Confined, Folder } from '../scope/folder';
import { normalise } from '../scope/paths';
import { commit, preflight } from '../scope/write';

export function saveTab(folder: Folder, destination: SaveTab): Written {
  const tab = project();
  // Without GeckoLib's plugin, the codec would leave out every easing.
  if (tab.format.id === GECKOLIB_FORMAT && !bb.Formats[GECKOLIB_FORMAT]) throw refuse.geckolibMissing();
  const [path] = preflight(folder, [destination]) as [Confined];
  const text = escapeControls(bb.compileJSON(projectModel(path), { small: Boolean(bb.settings.minify_bbmodel.value) }));
  const [written] = commit(folder, [{ path, content: new TextEncoder().encode(text) }]) as [Written];
  if (tab.save_path === '' || normalise(tab.save_path) === path) {
    tab.save_path = nativePath(path);
    tab.saved = true;
  }
  return written;
}
