// Cameras in model space.

import type { Camera as ThreeCamera } from 'three';
import { bb, project } from '../blockbench/api';
import type { Camera, Shot } from '../protocol';

function lens({ projection, near, far }: Pick<Camera, 'projection' | 'near' | 'far'>, aspect: number): ThreeCamera {
  if ('perspective' in projection) return new bb.THREE.PerspectiveCamera(projection.perspective.fov, aspect, near, far);
  const top = projection.orthographic.height / 2;
  return new bb.THREE.OrthographicCamera(-top * aspect, top * aspect, top, -top, near, far);
}

function personsView(aspect: number): ThreeCamera {
  const seen = bb.Preview.selected.camera;
  const projection =
    seen instanceof bb.THREE.PerspectiveCamera
      ? { perspective: { fov: seen.getEffectiveFOV() } }
      : { orthographic: { height: (seen.top - seen.bottom) / seen.zoom } };
  const camera = lens({ projection, near: seen.near, far: seen.far }, aspect);
  const model = project().model_3d;
  // A hidden window draws nothing, so neither matrix need be current.
  for (const object of [model, seen]) object.updateWorldMatrix(true, false);
  camera.applyMatrix4(model.matrixWorld.clone().invert().multiply(seen.matrixWorld));
  return camera;
}

/** Call it while the model is still where the person sees it. */
export function cameraFor(shot: Shot): ThreeCamera {
  const aspect = shot.width / shot.height;
  if (shot.current_view) return personsView(aspect);
  const camera = lens(shot.camera, aspect);
  camera.position.set(...shot.camera.position);
  camera.up.set(...shot.camera.up);
  camera.lookAt(...shot.camera.target);
  return camera;
}
