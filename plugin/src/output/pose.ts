// Posing the model by one clip, as Blockbench's preview does, but the same way each time.

import { bb, project } from '../blockbench/api';
import type { BbAnimator, BbClip, BbKeyframe } from '../blockbench/model';
import type { Overrides } from '../blockbench/overrides';
import { easingArgsOf } from '../model/keyframes';
import { allNodes, findClip, need } from '../model/lookup';
import type { Pose } from '../protocol';

const SHAPES = ['Quad', 'Cubic', 'Quart', 'Quint', 'Sine', 'Expo', 'Circ', 'Back', 'Elastic', 'Bounce'];
const CURVES = ['easeIn', 'easeOut', 'easeInOut'].flatMap((direction) => SHAPES.map((shape) => direction + shape));
const EASINGS = new Map(['step', ...CURVES].map((name) => [name.toLowerCase(), name]));

/** GeckoLib's preview throws on an easing that it does not know, and on fewer than two steps. */
function previewableEasing(keyframe: BbKeyframe): string {
  const easing = EASINGS.get(keyframe.easing?.toLowerCase() ?? '') ?? 'linear';
  return easing === 'step' && (easingArgsOf(keyframe)[0] ?? 2) < 2 ? 'linear' : easing;
}

export const isIkHandle = (track: BbAnimator): boolean => track.type === 'null_object' && track.keyframes.length > 0;

/** As in Blockbench's export: if the clip moves one null object, every chain reaches for its own. */
export function ikTracks(clip: BbClip): BbAnimator[] {
  if (!Object.values(clip.animators).some(isIkHandle)) return [];
  const tracks = allNodes()
    .filter((node) => node instanceof bb.NullObject && node.ik_target)
    .map(({ uuid, name }) => clip.animators[uuid] ?? new bb.NullObjectAnimator(uuid, clip, name));
  return tracks.some(isIkHandle) ? tracks : [];
}

/** The model must be at rest. Effects are not played. `beforeIk` sees the pose that keyframes alone give. */
export function applyPose(overrides: Overrides, pose: Pose, beforeIk?: () => void): void {
  const { Animator } = bb;
  const clip = need(findClip, pose.clip);
  overrides.shadow(clip, 'time', pose.time);
  overrides.set(bb.Timeline, 'time', pose.time);
  overrides.set(Animator, 'global_variable_lines', {});
  overrides.set(Animator.MolangParser, 'variables', {});
  overrides.set(Animator.MolangParser, 'context', {});
  overrides.set(Math, 'random', () => 0.5);

  const display = (track: BbAnimator) => {
    overrides.set(track, 'muted', {});
    for (const keyframe of track.keyframes) {
      if (keyframe.easing) overrides.set(keyframe, 'easing', previewableEasing(keyframe));
    }
    Animator.resetLastValues();
    track.displayFrame(clip.blend_weight ? Math.max(Animator.MolangParser.parse(clip.blend_weight), 0) : 1);
  };
  for (const node of [...project().groups, ...project().elements]) {
    const track = clip.animators[node.uuid];
    if (track && !(node instanceof bb.NullObject)) display(track);
  }
  beforeIk?.();
  for (const track of ikTracks(clip)) {
    // A null object counts as moved only while a clip is selected.
    overrides.set(bb.Animation, 'selected', clip);
    project().model_3d.updateMatrixWorld(true);
    display(track);
  }
  project().model_3d.updateMatrixWorld(true);
}
