// The model by itself and at rest, whatever mode, pose and selection the person has.

import type { Mesh, Object3D } from 'three';
import { bb, project } from '../blockbench/api';
import type { BbNode, Vec3 } from '../blockbench/model';
import { Overrides } from '../blockbench/overrides';

function keepTransform(overrides: Overrides, object: Object3D): void {
  const [position, rotation, scale] = [object.position.clone(), object.rotation.clone(), object.scale.clone()];
  overrides.after(() => {
    object.position.copy(position);
    object.rotation.copy(rotation);
    object.scale.copy(scale);
  });
}

/** Until the overrides end, world matrices are in model space, and the model may be posed freely. */
export function putAtRest(overrides: Overrides): void {
  const { model_3d: model, groups, elements } = project();
  overrides.after(() => model.updateMatrixWorld(true));
  overrides.set(model, 'parent', null);
  keepTransform(overrides, model);
  for (const { mesh } of [...groups, ...elements.filter((element) => !(element instanceof bb.Cube))]) {
    if (mesh) keepTransform(overrides, mesh);
  }
  model.position.set(0, 0, 0);
  model.scale.set(1, 1, 1);
  bb.Animator.showDefaultPose(true);
  model.updateMatrixWorld(true);
}

/** The node's mesh, if a picture shows it. */
export function drawnMesh(node: BbNode): Mesh | undefined {
  const drawn =
    node.mesh instanceof bb.THREE.Mesh && node.visibility !== false && !node.getTypeBehavior('hide_in_screenshot');
  return drawn ? (node.mesh as Mesh) : undefined;
}

export function meshBounds(nodes: BbNode[]): [Vec3, Vec3] | undefined {
  const meshes = nodes.flatMap((node) => drawnMesh(node) ?? []);
  if (meshes.length === 0) return undefined;
  return Overrides.during((overrides) => {
    putAtRest(overrides);
    const bounds = new bb.THREE.Box3();
    const point = new bb.THREE.Vector3();
    for (const { geometry, matrixWorld } of meshes) {
      const positions = geometry.attributes.position;
      for (let index = 0; positions && index < positions.count; index++) {
        bounds.expandByPoint(point.fromBufferAttribute(positions, index).applyMatrix4(matrixWorld));
      }
    }
    return bounds.isEmpty() ? undefined : [bounds.min.toArray(), bounds.max.toArray()];
  });
}
