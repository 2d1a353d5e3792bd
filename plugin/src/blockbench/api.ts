// Blockbench's globals, typed by hand as far as the plugin uses them. Its published types are GPL.

import type * as NodeFs from 'node:fs';
import type * as Three from 'three';
import { refuse } from '../errors';
import type {
  BbAnimator,
  BbClip,
  BbCube,
  BbDisplaySlot,
  BbFormat,
  BbGroup,
  BbKeyframe,
  BbLayer,
  BbLocator,
  BbNode,
  BbNullObject,
  BbPoint,
  BbProject,
  BbTexture,
  UndoAspects,
  UndoSave,
} from './model';

export interface Deletable {
  delete(): void;
}

export interface Setting extends Deletable {
  readonly id: string;
  value: unknown;
  readonly master_value: unknown;
  set(value: string): void;
}

export interface Dialog extends Deletable {
  readonly id: string;
  show(): void;
  hide(): void;
}

interface DialogOptions {
  title: string;
  lines: HTMLElement[];
  width?: number;
  buttons?: string[];
  confirmIndex?: number;
  cancelIndex?: number;
  cancel_on_click_outside?: boolean;
  onButton(index: number): void;
}

interface PropertyOptions<T> {
  exposed?: boolean;
  condition(instance?: T): unknown;
  merge(instance: T, data: Record<string, unknown>): void;
}

interface Events {
  select_project: unknown;
  unselect_project: unknown;
  update_settings: unknown;
  update_project_settings: unknown;
  save_project: { model: JsonObject };
  load_project: { model: JsonObject; path?: string };
  init_edit: { save: UndoSave };
  finished_edit: { aspects?: UndoAspects };
  saved_state_changed: { project: BbProject; saved: boolean };
}

interface ValidatorCheck {
  id: string;
  plugin: string;
  condition: unknown;
  errors: { message: string }[];
  warnings: { message: string }[];
  run(): void;
}

interface Preview {
  readonly camera: Three.PerspectiveCamera | Three.OrthographicCamera;
  readonly renderer: Three.WebGLRenderer;
}

export type JsonObject = Record<string, unknown>;
type UpdateHighlights = (hovered?: null, off?: boolean) => void;
type NodeClass<T> = new (data?: object, uuid?: string) => T;

interface Globals {
  Blockbench: {
    readonly version: string;
    on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): Deletable;
    removeFlag(flag: string): void;
    showQuickMessage(text: string, milliseconds: number): void;
    showMessageBox(options: { translateKey?: string; title?: string }): void;
    read(): void;
    import(options: JsonObject, picked: (files: { path: string }[]) => void): void;
  };
  SystemInfo: { platform: string; user_data_directory: string };
  BBPlugin: { register(id: string, options: JsonObject): void };
  Plugins: { registered: Record<string, { version: string } | undefined> };
  Setting: new (id: string, options: JsonObject) => Setting;
  Settings: { stored: Record<string, { value: unknown }> };
  settings: Record<'export_empty_groups' | 'minify_bbmodel' | 'render_sides', Setting>;
  Action: new (id: string, options: JsonObject) => Deletable;
  MenuBar: { addAction(action: Deletable, menu: string): void };
  BarItems: { view_mode: { value: string } };
  Dialog: (new (id: string, options: DialogOptions) => Dialog) & { stack: Dialog[] };
  Property: new <T>(owner: new () => T, type: string, name: string, options: PropertyOptions<T>) => Deletable;
  Condition(condition: unknown): boolean;
  Modes: { animate?: boolean; display?: boolean };
  PointerTarget: { active: { priority: number } | null };
  TickUpdates: { selection: boolean };
  Merge: { molang: (target: JsonObject, source: JsonObject, key: string) => void };
  guid(): string;

  /** 0 on the start screen. */
  Project: BbProject | 0;
  ModelProject: (new () => BbProject) & { all: BbProject[] };
  Formats: Record<string, BbFormat | undefined>;
  setupProject(format: BbFormat, uuid: string): void;
  OutlinerNode: NodeClass<BbNode> & { uuids: Record<string, unknown> };
  Cube: NodeClass<BbCube> & { properties: JsonObject };
  Group: NodeClass<BbGroup>;
  Locator: NodeClass<BbLocator>;
  NullObject: NodeClass<BbNullObject>;
  Texture: (new (data: object, uuid: string) => BbTexture) & { getDefault(): BbTexture | undefined };
  TextureLayer: new (data: { name: string }, texture: BbTexture) => BbLayer;
  DisplaySlot: new (id: string) => BbDisplaySlot;
  DisplayMode: { slots: string[]; display_slot: string };

  Animation: (new () => BbClip) & { selected: BbClip | null };
  BoneAnimator: new (uuid: string, clip: BbClip, name: string) => BbAnimator;
  NullObjectAnimator: new (uuid: string, clip: BbClip, name: string) => BbAnimator;
  EffectAnimator: new (clip: BbClip) => BbAnimator;
  Keyframe: new (data: { channel: string }, uuid: null, animator: BbAnimator) => BbKeyframe;
  KeyframeDataPoint: new (keyframe: BbKeyframe) => BbPoint;
  Animator: {
    MolangParser: { variables: JsonObject; context: JsonObject; parse(expression: string): number };
    /** The person's stand-in values for Molang variables. */
    global_variable_lines: JsonObject;
    preview(): void;
    resetLastValues(): void;
    showDefaultPose(skipMatrices: boolean): void;
  };
  Timeline: {
    time: number;
    readonly playing: boolean;
    readonly animators: BbAnimator[];
    readonly selected: BbKeyframe[];
    selected_animator: BbAnimator | null;
    readonly vue: { animation_length: number };
    clear(): void;
    start(): void;
    pause(): void;
    visualizeAudioFile(): void;
  };

  Codecs: {
    project: {
      compile(options: { raw: true; bitmaps?: true }): JsonObject;
      parse(model: JsonObject, path: string): void;
      load: (model: unknown, file?: { path?: unknown; content?: unknown }, ...rest: unknown[]) => unknown;
      write: (content: unknown, path: unknown, ...rest: unknown[]) => unknown;
    };
    java_block: { compile(options: { prevent_dialog: true; raw: true }): JsonObject };
    bedrock: { compile(options: { raw: true }): JsonObject };
  };
  compileJSON(value: unknown, options: { small: boolean }): string;
  autoStringify(value: unknown): string;
  Validator: { checks: ValidatorCheck[] };

  THREE: typeof Three;
  Canvas: {
    updateAllFaces(): void;
    updateAllUVs(): void;
    getRenderSide(texture?: BbTexture): Three.Side;
    /** Since 5.2. */
    updateCubeHighlights?: UpdateHighlights;
  };
  /** Until 5.1. */
  updateCubeHighlights?: UpdateHighlights;
  updateSelection(): void;
  Preview: { selected: Preview };
  Screencam: { NoAAPreview: Preview };
}

export const bb = globalThis as unknown as Globals;

/** The selected tab. */
export function project(): BbProject {
  if (!bb.Project) throw refuse.noProject();
  return bb.Project;
}

export const onWindows = (): boolean => bb.SystemInfo.platform === 'win32';

/** Blockbench splits paths on the host's separator. */
export const nativePath = (path: string): string => (onWindows() ? path.replaceAll('/', '\\') : path);

/** What Blockbench lends of Node's `fs`. It follows links, and has no `lstat` or `realpath`. */
export type ScopedFs = Pick<
  typeof NodeFs,
  | 'copyFileSync'
  | 'existsSync'
  | 'mkdirSync'
  | 'readFileSync'
  | 'readdirSync'
  | 'renameSync'
  | 'rmdirSync'
  | 'statSync'
  | 'unlinkSync'
  | 'writeFileSync'
>;

declare function requireNativeModule(name: 'fs', options: JsonObject): ScopedFs | undefined;

/** Without a `question` for Blockbench's permission box, only a lasting permission counts. */
export function folderAccess(folder: string, question?: string): ScopedFs | undefined {
  const scope = nativePath(folder);
  return requireNativeModule('fs', { scope, message: question, show_permission_dialog: question !== undefined });
}
