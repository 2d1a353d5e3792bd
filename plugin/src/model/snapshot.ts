// Reading the selected tab.

import { bb, project } from '../blockbench/api';
import type { BbCube, BbNode, BbProject } from '../blockbench/model';
import { JAVA_FORMAT } from '../identity';
import { meshBounds } from '../output/stage';
import type { Features, Read, Selector, Snapshot, Tab } from '../protocol';
import { readClip, readClipHead } from './clips';
import { readCube, readGroup, readLocator, readNode } from './elements';
import { allNodes } from './lookup';
import { revisionOf } from './revision';
import { readSettings } from './settings';
import { readTexture } from './textures';
import { unlessEmpty } from './values';

export function describeTab({ uuid, name, format, saved }: BbProject): Tab {
  return { uuid, name, format: format.id, saved };
}

function featuresOf({ format }: BbProject): Features {
  const { box_uv, optional_box_uv, uv_rotation, rotate_cubes, bone_rig, locators, single_texture, centered_grid } =
    format;
  return { box_uv, optional_box_uv, uv_rotation, rotate_cubes, bone_rig, locators, single_texture, centered_grid };
}

interface Pickable {
  uuid: string;
  name: string;
  id?: string;
  parent?: BbNode | 'root';
}

function pick<T extends Pickable>(all: T[], selector: Selector = 'none'): T[] {
  if (selector === 'none') return [];
  if (selector === 'all') return all;
  const wanted = new Set<string | undefined>('these' in selector ? selector.these : selector.within);
  const listed = (item: Pickable) => wanted.has(item.uuid) || wanted.has(item.name) || wanted.has(item.id);
  const inside = (item: Pickable): boolean => listed(item) || (typeof item.parent === 'object' && inside(item.parent));
  return all.filter('these' in selector ? listed : inside);
}

/** Adds one cube of each kind that bears on the game version a Java model needs. */
function withSamples(cubes: BbCube[], picked: BbCube[]): BbCube[] {
  const chosen = new Set(picked);
  const kinds = new Set<string>();
  return cubes.filter((cube) => {
    if (chosen.has(cube)) return true;
    const kind = `${cube.rotation.join()} ${cube.light_emission ?? 0} ${cube.export}`;
    return !cube.stand_in && !kinds.has(kind) && kinds.add(kind);
  });
}

export function snapshot(read: Read): Snapshot {
  const tab = project();
  const nodes = allNodes();
  const { Cube, Group, Locator } = bb;
  const cubes = nodes.filter((node) => node instanceof Cube);
  const groups = nodes.filter((node) => node instanceof Group);
  const locators = nodes.filter((node) => node instanceof Locator);
  const pickedCubes = pick(cubes, read.cubes);
  const sampled = read.cube_samples && tab.format.id === JAVA_FORMAT;
  return {
    tab: describeTab(tab),
    revision: revisionOf(tab),
    features: featuresOf(tab),
    counts: {
      cubes: cubes.filter((cube) => !cube.stand_in).length,
      groups: groups.length,
      textures: tab.textures.length,
    },
    settings: readSettings(tab),
    outline: unlessEmpty(pick(nodes, read.outline).map(readNode)),
    cubes: unlessEmpty((sampled ? withSamples(cubes, pickedCubes) : pickedCubes).map(readCube)),
    groups: unlessEmpty(pick(groups, read.groups).map(readGroup)),
    locators: unlessEmpty(pick(locators, read.locators).map(readLocator)),
    textures: unlessEmpty(pick(tab.textures, read.textures).map(readTexture)),
    clip_heads: unlessEmpty(tab.animations.map(readClipHead)),
    clips: unlessEmpty(pick(tab.animations, read.clips).map(readClip)),
    mesh_bounds: read.cubes === 'all' ? meshBounds(nodes.filter((node) => !(node instanceof Cube))) : undefined,
  };
}
