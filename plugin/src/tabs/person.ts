// What the person is in the middle of.

import { bb, type Deletable, type Dialog } from '../blockbench/api';
import type { BbProject, UndoSave } from '../blockbench/model';
import { refuse } from '../errors';
import { ID } from '../identity';

/** Dialogs that do not act on the selected tab. */
const HARMLESS_DIALOGS = new Set([
  'settings',
  'plugins',
  'keybindings',
  'theme',
  'about',
  `${ID}_scope`,
  `${ID}_status`,
]);
/** Blockbench and its plugins sometimes begin an edit and never end it. */
const ABANDONED_AFTER_MS = 10_000;

const openDialog = () => bb.Dialog.stack.findLast((dialog) => !HARMLESS_DIALOGS.has(dialog.id));

export class Person {
  private readonly unsavedWork = new WeakSet<BbProject>();
  private readonly lastActive = new WeakMap<UndoSave, number>();
  private readonly dialogOf = new WeakMap<UndoSave, Dialog | undefined>();
  private pointerDown = false;
  private readonly unloading = new AbortController();
  private readonly listeners: Deletable[];

  constructor() {
    const edited = () => {
      if (bb.Project) this.unsavedWork.add(bb.Project);
    };
    this.listeners = [
      // A dialog may begin its edit just before it shows.
      bb.Blockbench.on('init_edit', ({ save }) => queueMicrotask(() => this.dialogOf.set(save, openDialog()))),
      bb.Blockbench.on('finished_edit', ({ aspects }) => {
        if (aspects?.mcp_client === undefined) edited();
      }),
      bb.Blockbench.on('update_project_settings', edited),
      bb.Blockbench.on('saved_state_changed', ({ project, saved }) => {
        if (saved) this.unsavedWork.delete(project);
      }),
    ];
    for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel'] as const) {
      const track = (event: PointerEvent) => (this.pointerDown = event.buttons !== 0);
      addEventListener(type, track, { capture: true, passive: true, signal: this.unloading.signal });
    }
  }

  dispose(): void {
    this.unloading.abort();
    for (const listener of this.listeners) listener.delete();
  }

  hasUnsavedWork(tab: BbProject): boolean {
    return this.unsavedWork.has(tab);
  }

  /** Whether a drag, brush stroke or other edit is under way. A dialog may take any time, so it is refused. */
  isBusy(switchingTabs: boolean): boolean {
    if (!bb.Project) return false;
    this.dropAbandonedEdit(bb.Project);
    const edit = bb.Project.undo.current_save;
    if ((edit || switchingTabs) && openDialog()) throw refuse.dialogOpen();
    if (this.pointerDown && (bb.PointerTarget.active?.priority ?? 0) > 0) return true;
    if (!edit) return false;
    if (this.pointerDown || !this.lastActive.has(edit)) this.lastActive.set(edit, Date.now());
    return Date.now() - (this.lastActive.get(edit) ?? 0) < ABANDONED_AFTER_MS;
  }

  /** Cancelling a dialog, such as Scale, may leave its edit open for good. */
  private dropAbandonedEdit({ undo }: BbProject): void {
    const dialog = undo.current_save && this.dialogOf.get(undo.current_save);
    if (dialog && !bb.Dialog.stack.includes(dialog)) undo.current_save = undefined;
  }
}
