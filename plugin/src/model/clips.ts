// Animation clips: reading, putting, removing, and binding their tracks to groups.

import { bb, project } from '../blockbench/api';
import type { BbAnimator, BbClip, BbGroup } from '../blockbench/model';
import { refuse } from '../errors';
import { addSolvedIk } from '../output/ik';
import { isIkHandle } from '../output/pose';
import type { Clip, ClipHead } from '../protocol';
import { exchange, nothing, takeOut, type Change, type Journal } from './journal';
import { fillEffects, fillTrack, readEffects, readTrack } from './keyframes';
import { allNodes, findClip, findNode, need } from './lookup';
import { sameJson, unlessDefault, unlessEmpty, whole } from './values';

type Animators = BbClip['animators'];

const isBoneTrack = (animator: BbAnimator) => animator.type === 'bone';
const isAnimated = (animator: BbAnimator) => animator.keyframes.length > 0 || animator.rotation_global === true;

export function readClipHead(clip: BbClip): ClipHead {
  return { uuid: clip.uuid, name: clip.name, length: clip.length, loop_mode: clip.loop };
}

export function readClip(clip: BbClip): Clip {
  const tracks = Object.values(clip.animators);
  const wire: Clip = {
    head: readClipHead(clip),
    snapping: whole(clip.snapping, 0xffff_ffff),
    override_previous: clip.override ? true : undefined,
    anim_time_update: unlessDefault(clip.anim_time_update),
    blend_weight: unlessDefault(clip.blend_weight),
    start_delay: unlessDefault(clip.start_delay),
    loop_delay: unlessDefault(clip.loop_delay),
    bones: tracks.filter(isBoneTrack).filter(isAnimated).map(readTrack),
    ik_handles: unlessEmpty(
      tracks.filter(isIkHandle).map((track) => ({ uuid: track.uuid, position: readTrack(track).position ?? [] })),
    ),
    effects: unlessEmpty(readEffects(clip.animators.effects)),
  };
  addSolvedIk(clip, wire);
  return wire;
}

function insert(clip: BbClip, index: number): Change {
  return () => {
    project().animations.splice(index, 0, clip);
    return extract(clip.uuid);
  };
}

function extract(uuid: string): Change {
  return () => {
    const clip = findClip(uuid);
    if (!clip) return nothing;
    if (bb.Animation.selected === clip) {
      bb.Timeline.pause();
      bb.Animation.selected = null;
      bb.Timeline.clear();
    }
    clip.selected = clip.playing = false;
    return insert(clip, takeOut(project().animations, clip));
  };
}

/** In place, as Blockbench adds its own: Vue would observe every keyframe of a new object. */
function exchangeAnimators({ animators }: BbClip, wanted: Animators): Animators {
  const old = { ...animators };
  for (const key of Object.keys(old)) Reflect.deleteProperty(animators, key);
  Object.assign(animators, wanted);
  return old;
}

function overwrite(uuid: string, { animators, ...fields }: Partial<BbClip> & { animators: Animators }): Change {
  return () => {
    const clip = findClip(uuid);
    if (!clip) return nothing;
    const old = { ...exchange(clip, fields), animators: exchangeAnimators(clip, animators) };
    for (const [key, animator] of Object.entries(clip.animators)) {
      animator.animation = clip;
      if (isBoneTrack(animator)) animator.uuid = key;
    }
    clip.saved = false;
    if (bb.Animation.selected === clip) showInTimeline(clip);
    return overwrite(uuid, old);
  };
}

/** Points the timeline's rows at the clip's present tracks. */
function showInTimeline(clip: BbClip): void {
  const { Timeline } = bb;
  const successor = (row: BbAnimator) => clip.animators[row.type === 'effect' ? 'effects' : row.uuid];
  Timeline.animators.splice(0, Infinity, ...Timeline.animators.flatMap((row) => successor(row) ?? []));
  Timeline.selected_animator &&= successor(Timeline.selected_animator) ?? null;
  const shown = new Set(Timeline.animators.flatMap((row) => row.keyframes));
  Timeline.selected.splice(0, Infinity, ...Timeline.selected.filter((keyframe) => shown.has(keyframe)));
  Timeline.vue.animation_length = clip.length;
}

function buildAnimators(clip: BbClip, wire: Clip): Animators {
  const groups = new Map<string, string>();
  for (const node of allNodes().reverse()) if (node instanceof bb.Group) groups.set(node.name.toLowerCase(), node.uuid);

  const animators: Animators = {};
  const hasIk = Object.values(clip.animators).some(isIkHandle);
  for (const { ik, ...track } of wire.bones) {
    const group = groups.get(track.bone.toLowerCase());
    const key = group !== undefined && !(group in animators) ? group : bb.guid();
    const old = clip.animators[key];
    if (ik && hasIk) track.rotation = old && readTrack(old).rotation;
    // Changing one bone of a long clip rebuilds only that bone.
    const unchanged = old && sameJson(readTrack(old), track);
    const animator = unchanged ? old : new bb.BoneAnimator(key, clip, track.bone);
    if (!unchanged) fillTrack(animator, track, old);
    animators[key] = animator;
  }
  for (const [key, animator] of Object.entries(clip.animators)) {
    if (!isBoneTrack(animator) && key !== 'effects') animators[key] = animator;
  }
  for (const { uuid, position } of wire.ik_handles ?? []) {
    const old = clip.animators[uuid];
    if (!old || !isIkHandle(old) || sameJson(readTrack(old).position, position)) continue;
    animators[uuid] = new bb.NullObjectAnimator(uuid, clip, old.name ?? '');
    fillTrack(animators[uuid], { bone: '', position }, old);
  }
  if (wire.effects?.length) {
    animators.effects = new bb.EffectAnimator(clip);
    fillEffects(animators.effects, wire.effects, clip.animators.effects);
  }
  return animators;
}

export function putClip(journal: Journal, wire: Clip): void {
  if (!project().format.animation_mode) throw refuse.formatLacks('animations');
  const { uuid, name, length, loop_mode } = wire.head;
  let clip = findClip(uuid);
  if (!clip) {
    clip = Object.assign(new bb.Animation(), { uuid });
    journal.make(insert(clip, Infinity));
  }
  journal.make(
    overwrite(uuid, {
      name,
      length,
      loop: loop_mode,
      snapping: wire.snapping,
      override: wire.override_previous ?? false,
      anim_time_update: wire.anim_time_update ?? '',
      blend_weight: wire.blend_weight ?? '',
      start_delay: wire.start_delay ?? '',
      loop_delay: wire.loop_delay ?? '',
      animators: buildAnimators(clip, wire),
    }),
  );
}

export function removeClip(journal: Journal, uuid: string): void {
  journal.make(extract(need(findClip, uuid).uuid));
}

/** Gives a group, in each clip that does not animate it, the first track of its name that has no group. */
export function bindTracks(journal: Journal, group: { uuid: string; name: string }): void {
  const name = group.name.toLowerCase();
  for (const clip of project().animations) {
    const own = clip.animators[group.uuid];
    if (own && isAnimated(own)) continue;
    const tracks = Object.entries(clip.animators).filter(([key]) => key !== group.uuid);
    const orphan = tracks.find(
      ([key, track]) => !findNode(key) && isBoneTrack(track) && track.name?.toLowerCase() === name && isAnimated(track),
    );
    if (!orphan) continue;
    orphan[0] = group.uuid;
    journal.make(overwrite(clip.uuid, { animators: Object.fromEntries(tracks) }));
  }
}

/** Lets the tracks of a group that is about to go remember its name. */
export function nameTracks(group: BbGroup): void {
  for (const clip of project().animations) {
    const track = clip.animators[group.uuid];
    if (track) track.name = group.name;
  }
}
