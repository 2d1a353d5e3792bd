// What a clip's inverse kinematics comes to, as keyframes. Blockbench's own solver does the work.

import { bb } from '../blockbench/api';
import type { BbClip, BbGroup, Vec3 } from '../blockbench/model';
import { Overrides } from '../blockbench/overrides';
import { allNodes } from '../model/lookup';
import { IK_SAMPLE_RATE, MAX_IK_SECONDS, type Clip, type Keyframe } from '../protocol';
import { applyPose, ikTracks } from './pose';
import { putAtRest } from './stage';

/** In degrees. A bone that IK never turns by more keeps its own keyframes. */
const LEAST_TURN = 0.001;

function sampleTimes(length: number): number[] {
  const end = Math.min(length, MAX_IK_SECONDS);
  const steps = Math.ceil(end * IK_SAMPLE_RATE - 0.01);
  return Array.from({ length: steps + 1 }, (_, step) => (step < steps ? step / IK_SAMPLE_RATE : end));
}

/** Degrees from the bone's own angles. */
function turnOf({ mesh, rotation }: BbGroup): Vec3 {
  const { x = 0, y = 0, z = 0 } = mesh?.rotation ?? {};
  return [x, y, z].map((radians, axis) => (radians * 180) / Math.PI - (rotation[axis] ?? 0)) as Vec3;
}

/** Each angle is the nearest to the one before, so that the bone does not spin between two keyframes. */
function keyframesOf(times: number[], turns: Vec3[]): Keyframe[] {
  let last: number[] | undefined;
  return turns.map((turn, index) => {
    last = turn.map((angle, axis) => angle - 360 * Math.round((angle - (last?.[axis] ?? angle)) / 360));
    const value = last.map((angle) => String(Math.round(angle * 1000) / 1000)) as Keyframe['value'];
    return { time: times[index] ?? 0, value };
  });
}

/** Gives each bone that IK turns that rotation in `wire`. */
export function addSolvedIk(clip: BbClip, wire: Clip): void {
  const handles = ikTracks(clip);
  if (handles.length === 0) return;
  const lastKeyframe = handles.flatMap((track) => track.keyframes).reduce((last, { time }) => Math.max(last, time), 0);
  const times = sampleTimes(clip.length > 0 ? clip.length : lastKeyframe);
  const bones = allNodes()
    .filter((node) => node instanceof bb.Group)
    .map((group) => ({ group, keyed: turnOf(group), turns: [] as Vec3[], solved: false }));
  for (const time of times) {
    Overrides.during((overrides) => {
      putAtRest(overrides);
      applyPose(overrides, { clip: clip.uuid, time }, () => bones.forEach((bone) => (bone.keyed = turnOf(bone.group))));
      for (const bone of bones) {
        const turn = turnOf(bone.group);
        bone.solved ||= turn.some((angle, axis) => Math.abs(angle - (bone.keyed[axis] ?? 0)) > LEAST_TURN);
        bone.turns.push(turn);
      }
    });
  }
  for (const { group, turns } of bones.filter((bone) => bone.solved)) {
    const solved = { bone: group.name, rotation: keyframesOf(times, turns), ik: true };
    const own = wire.bones.find((track) => track.bone === group.name);
    if (own) Object.assign(own, solved);
    else wire.bones.push(solved);
  }
}
