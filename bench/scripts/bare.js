/* global Animation, Canvas, Codecs, Cube, Formats, Group, Project, Screencam, THREE, Texture, Timeline, Undo, Vue */
/* global Animator, newProject, performance */
/* exported main */

// The fewest Blockbench API calls that do each tool's work on the same model, timed inside the page until the
// interface has caught up. Answers milliseconds by tool.
async function main({ cubes, bones, texture, side, clip, camera, runs }) {
  const times = {};
  const time = async (tool, work) => {
    const start = performance.now();
    await work();
    await Vue.nextTick();
    (times[tool] ??= []).push(performance.now() - start);
  };
  const repeat = async (tool, work, between) => {
    for (let run = 0; run < runs; run++) {
      if (run > 0) await between?.();
      await Vue.nextTick();
      await time(tool, work);
    }
  };
  const undo = () => Undo.undo();
  const step = (aspects, work) => () => {
    const listed = aspects();
    Undo.initEdit(listed);
    const after = work(listed);
    Undo.finishEdit('Benchmark', after);
  };
  const edit = (tool, aspects, work) => repeat(tool, step(aspects, work), undo);
  const takenBack = async (tool, aspects, work) => {
    await edit(tool, aspects, work);
    undo();
  };
  const cube = () => Cube.all.find(({ name }) => name === 'cube1');
  const bone = () => Group.all.find(({ name }) => name === 'bone1');

  await repeat(
    'create_geckolib_project',
    () => newProject(Formats.geckolib_model),
    () => Project.close(true),
  );
  const groups = Array.from({ length: bones }, (_, index) => new Group({ name: `bone${index}` }).init());
  await edit(
    'create_cubes',
    () => ({ elements: [], outliner: true }),
    ({ elements }) => cubes.forEach((data, at) => elements.push(new Cube(data).addTo(groups[at % bones]).init())),
  );
  await edit(
    'set_texture_resolution',
    () => ({ uv_mode: true }),
    () => {
      Project.texture_width = Project.texture_height = side;
      Canvas.updateAllUVs();
    },
  );
  await repeat(
    'assign_texture',
    async () => {
      Undo.initEdit({ textures: [], elements: Cube.all });
      const made = new Texture().fromDataURL(texture).add(false);
      await made.img.decode();
      for (const each of Cube.all) each.applyTexture(made, true);
      Undo.finishEdit('Benchmark', { textures: [made], elements: Cube.all });
    },
    undo,
  );
  await edit(
    'pack_uv',
    () => ({ elements: Cube.all, uv_only: true }),
    ({ elements }) => {
      elements.forEach((each, at) => each.extend({ uv_offset: [(at % 26) * 12, Math.floor(at / 26) * 6] }));
      Canvas.updateView({ elements, element_aspects: { uv: true } });
    },
  );

  await repeat('get_project_state', () => JSON.stringify(Cube.all.map(({ uuid, name }) => ({ uuid, name }))));
  await repeat('get_elements', () => JSON.stringify(Cube.all.map((each) => each.getSaveCopy())));
  const picture = (size) => {
    const preview = Screencam.NoAAPreview;
    preview.resize(size, size);
    preview.camera.position.set(...camera.position);
    preview.camera.lookAt(new THREE.Vector3(...camera.target));
    Canvas.withoutGizmos(() => preview.render());
    return preview.canvas.toDataURL();
  };
  await repeat('capture_screenshot', () => picture(512));
  await repeat('capture_sheet', () => Array.from({ length: 6 }, () => picture(256)));

  const changeCube = (tool, change, element_aspects) =>
    takenBack(
      tool,
      () => ({ elements: [cube()] }),
      ({ elements }) => {
        elements[0].extend(change);
        Canvas.updateView({ elements, element_aspects });
      },
    );
  await changeCube('update_cube', { origin: [1, 2, 3] }, { geometry: true, transform: true });
  await changeCube('set_cube_uv', { uv_offset: [1, 2] }, { uv: true });
  await changeCube('edit_model', { from: [0, 1, 0], to: [2, 3, 2] }, { geometry: true, transform: true, uv: true });
  for (let run = 0; run < runs; run++) {
    await time('redo', () => Undo.redo());
    await time('undo', undo);
  }
  await takenBack(
    'delete_cubes',
    () => ({ elements: [cube()], outliner: true }),
    ({ elements }) => elements.pop().remove(),
  );
  await takenBack(
    'create_group',
    () => ({ groups: [], outliner: true }),
    ({ groups }) => void groups.push(new Group({ name: 'tail' }).init()),
  );
  await takenBack(
    'update_group',
    () => ({ groups: [bone()] }),
    ({ groups }) => {
      groups[0].extend({ origin: [1, 2, 3] });
      Canvas.updateView({ groups, elements: groups[0].children, element_aspects: { transform: true } });
    },
  );
  await repeat('delete_group', () => bone().remove(true), undo);
  undo();

  await edit(
    'upsert_geckolib_animation',
    () => ({ animations: [] }),
    ({ animations }) => {
      const made = new Animation({ name: clip.name, loop: clip.loop, length: clip.length }).add();
      for (const group of Group.all) {
        const animator = made.getBoneAnimator(group);
        for (const { time, value } of clip.bones[group.name].rotation) {
          const [x, y, z] = value;
          animator.addKeyframe({ channel: 'rotation', time, data_points: [{ x, y, z }] });
        }
      }
      animations.push(made);
    },
  );
  await repeat('get_geckolib_animation', () => JSON.stringify(Animation.all[0].getUndoCopy()));
  Animation.all[0].select();
  await repeat('capture_geckolib_animation_frame', () => {
    Timeline.setTime(0.07);
    Animator.preview();
    return picture(512);
  });
  await repeat('export_geckolib_model', () => Codecs.bedrock.compile());
  await time('close_project', () => Project.close(true));
  return times;
}
