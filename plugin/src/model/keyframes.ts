// Keyframes between the wire and Blockbench. Fields are set directly, as `extend` rewrites some Molang.

import { bb } from '../blockbench/api';
import type { BbAnimator, BbKeyframe, BbPoint, Channel } from '../blockbench/model';
import type { BoneTrack, EffectKeyframe, EffectKind, EffectPoint, Keyframe } from '../protocol';
import { copy, unlessDefault, unlessEmpty } from './values';

const CHANNELS: Channel[] = ['rotation', 'position', 'scale'];
const EFFECT_KINDS: EffectKind[] = ['sound', 'particle', 'timeline'];
const CURVES = new Set(['catmullrom', 'step', 'bezier']);

const byTime = (keyframes: BbKeyframe[] = []) => [...keyframes].sort((a, b) => a.time - b.time);
const valueOf = ({ x = 0, y = 0, z = 0 }: BbPoint = {}): Keyframe['value'] => [String(x), String(y), String(z)];

export function easingArgsOf({ easingArgs }: BbKeyframe): number[] {
  return Array.isArray(easingArgs) ? easingArgs.map(Number).filter(Number.isFinite) : [];
}

function readKeyframe(keyframe: BbKeyframe): Keyframe {
  const { time, interpolation, data_points: points } = keyframe;
  return {
    time,
    value: valueOf(points[0]),
    post: points[1] && valueOf(points[1]),
    interpolation: CURVES.has(interpolation) ? interpolation : undefined,
    easing: unlessDefault(keyframe.easing),
    easing_args: unlessEmpty(easingArgsOf(keyframe)),
    handles:
      interpolation === 'bezier'
        ? {
            left_time: copy(keyframe.bezier_left_time),
            left_value: copy(keyframe.bezier_left_value),
            right_time: copy(keyframe.bezier_right_time),
            right_value: copy(keyframe.bezier_right_value),
          }
        : undefined,
  };
}

export function readTrack(animator: BbAnimator): BoneTrack {
  const [rotation, position, scale] = CHANNELS.map((channel) =>
    unlessEmpty(byTime(animator[channel]).map(readKeyframe)),
  );
  return {
    bone: animator.name ?? '',
    rotation,
    position,
    scale,
    rotation_global: unlessDefault(animator.rotation_global),
  };
}

function readEffectPoint(point: BbPoint): EffectPoint {
  return {
    effect: unlessDefault(point.effect),
    locator: unlessDefault(point.locator),
    script: unlessDefault(point.script),
    unbound: unlessDefault(point.bind_to_actor === false),
  };
}

export function readEffects(animator: BbAnimator | undefined): EffectKeyframe[] {
  return EFFECT_KINDS.flatMap((kind) =>
    byTime(animator?.[kind]).map(({ time, data_points }) => ({ kind, time, points: data_points.map(readEffectPoint) })),
  );
}

/** Builds one channel. A keyframe keeps what the wire lacks from the one that stood at its time. */
function fillChannel<Wire extends { time: number }>(
  animator: BbAnimator,
  channel: Channel | EffectKind,
  wires: Wire[],
  replaced: BbAnimator | undefined,
  fill: (keyframe: BbKeyframe, wire: Wire) => BbPoint[],
): void {
  const earlier = new Map(replaced?.[channel]?.map((keyframe) => [keyframe.time, keyframe]));
  animator[channel] = wires.map((wire) => {
    const keyframe = new bb.Keyframe({ channel }, null, animator);
    const old = earlier.get(wire.time);
    keyframe.time = wire.time;
    if (old) Object.assign(keyframe, { color: old.color, bezier_linked: old.bezier_linked });
    keyframe.data_points = fill(keyframe, wire).map((values, index) => {
      const point = Object.assign(keyframe.data_points[index] ?? new bb.KeyframeDataPoint(keyframe), values);
      const oldPoint = old?.data_points[index];
      if (oldPoint?.file && oldPoint.effect === point.effect) point.file = oldPoint.file;
      return point;
    });
    return keyframe;
  });
}

export function fillTrack(animator: BbAnimator, track: BoneTrack, replaced?: BbAnimator): void {
  animator.rotation_global = track.rotation_global ?? false;
  if (replaced) animator.quaternion_interpolation = replaced.quaternion_interpolation;
  for (const channel of CHANNELS) {
    fillChannel(animator, channel, track[channel] ?? [], replaced, (keyframe, wire) => {
      const values = wire.post ? [wire.value, wire.post] : [wire.value];
      keyframe.interpolation = wire.interpolation ?? 'linear';
      if (channel === 'scale') keyframe.uniform = values.every(([x, y, z]) => x === y && y === z);
      if (wire.easing) keyframe.easing = wire.easing;
      if (wire.easing_args?.length) keyframe.easingArgs = wire.easing_args;
      if (wire.handles) {
        keyframe.bezier_left_time = wire.handles.left_time;
        keyframe.bezier_left_value = wire.handles.left_value;
        keyframe.bezier_right_time = wire.handles.right_time;
        keyframe.bezier_right_value = wire.handles.right_value;
      }
      return values.map(([x, y, z]) => ({ x, y, z }));
    });
  }
}

export function fillEffects(animator: BbAnimator, effects: EffectKeyframe[], replaced?: BbAnimator): void {
  for (const kind of EFFECT_KINDS) {
    const wires = effects.filter((effect) => effect.kind === kind);
    fillChannel(animator, kind, wires, replaced, (_, { points }) =>
      points.map(({ effect = '', locator = '', script = '', unbound }) => {
        if (kind === 'timeline') return { script };
        return kind === 'sound' ? { effect, locator } : { effect, locator, script, bind_to_actor: !unbound };
      }),
    );
  }
}
