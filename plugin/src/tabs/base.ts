// What a tab keeps for the adapter about its game files, and how that gets into a .bbmodel and back.

import { bb, project, type Deletable, type JsonObject } from '../blockbench/api';
import type { BbProject } from '../blockbench/model';
import type { BaseAndFiles, StoredBase } from '../protocol';
import { normalise, parentOf, relativeTo } from '../scope/paths';
import { isObject, textIn } from './json';

export function readBase(tab: BbProject): BaseAndFiles {
  const clips = tab.animations.flatMap(({ uuid, path }) => {
    const file = normalise(textIn(path));
    return file === undefined ? [] : [[uuid, file] as const];
  });
  return {
    base: tab.mcp_base ?? {},
    files: {
      exported_to: normalise(textIn(tab.export_path)),
      clips: clips.length > 0 ? Object.fromEntries(clips) : undefined,
    },
  };
}

export function putBase(tab: BbProject, base: StoredBase): null {
  tab.mcp_base = base;
  tab.mcp_base_revision = (tab.mcp_base_revision ?? 0) + 1;
  return null;
}

function folderOf(file: string | undefined): string | undefined {
  const path = normalise(textIn(file));
  return path === undefined ? undefined : parentOf(path);
}

function save({ model }: { model: JsonObject }): void {
  const { paths = [], saved } = project().mcp_base ?? {};
  const folder = folderOf(project().save_path);
  if (paths.length === 0) return;
  model.mcp_base = { paths: folder === undefined ? paths : paths.map((path) => relativeTo(folder, path)), data: saved };
}

function load({ model, path }: { model: JsonObject; path?: string }): void {
  const { mcp_base: base } = model;
  if (!isObject(base) || !Array.isArray(base.paths)) return;
  const folder = folderOf(path) ?? '/';
  project().mcp_base = { paths: base.paths.map((each) => normalise(textIn(each), folder)), saved: textIn(base.data) };
}

/** A person's own saving and opening carry the base too. */
export function keepBasesInProjects(): Deletable[] {
  return [bb.Blockbench.on('save_project', save), bb.Blockbench.on('load_project', load)];
}
