// The entry of a second bundle, with which the scenario runner makes an edit in a person's name, and reads the
// project behind the adapter's back. It is no part of the plugin.

import { applyStep, prepareEdits } from './model/apply';
import type { Edit } from './protocol';

export { projectModel } from './output/project-file';

export async function apply(edits: Edit[]): Promise<void> {
  const noScope = () => {
    throw new Error("A person's edit takes a texture as a PNG, not as a file.");
  };
  applyStep('Edit', await prepareEdits(edits, noScope));
}
