import type { Folder } from '../scope/folder';

/** One request, as its command's handler sees it. */
export interface Call {
  readonly client: string;
  /** The client's current project. */
  readonly project: string | null;
  /** Whether a sole client goes along with a person's change of tab. */
  readonly follow: boolean;
  /** Throws once the deadline has passed or the plugin is unloaded. Check it between a wait and a change. */
  checkDeadline(): void;
  /** The client's scope as it is now. Throws without one. */
  folder(): Folder;
}
