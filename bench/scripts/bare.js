/* global Canvas, Codecs, Cube, Formats, Group, Project, Screencam, Texture, Undo, newProject, performance */
/* exported main */

// The fewest Blockbench API calls that do each tool's work, timed inside the page. Answers milliseconds by tool.
async function main({ cubes, texture, runs }) {
  const times = {};
  const time = (tool, work) => {
    const start = performance.now();
    const made = work();
    (times[tool] ??= []).push(performance.now() - start);
    return made;
  };
  const step = (aspects, work) => {
    Undo.initEdit(aspects);
    const made = work();
    Undo.finishEdit('Benchmark');
    return made;
  };

  newProject(Formats.geckolib_model);
  const { img } = new Texture().fromDataURL(texture).add(false);
  await img.decode();
  const body = new Group({ name: 'body' }).init();
  let elements;
  for (let run = 0; run < runs; run++) {
    if (elements) Undo.undo();
    elements = [];
    time('create_cubes', () =>
      step({ elements, outliner: true }, () => {
        for (const cube of cubes) elements.push(new Cube(cube).addTo(body).init());
      }),
    );
  }

  const edited = [elements[0]];
  const edit = (change, element_aspects) =>
    step({ elements: edited }, () => {
      edited[0].extend(change);
      Canvas.updateView({ elements: edited, element_aspects });
    });
  for (let run = 0; run < runs * 2; run++) {
    time('update_cube', () => edit({ to: [9, 9, 9 + run] }, { geometry: true, transform: true, uv: true }));
    time('set_cube_uv', () => edit({ uv_offset: [run, 0] }, { uv: true }));
    time('undo', () => Undo.undo());
    time('redo', () => Undo.redo());
    const groups = [];
    time('create_group', () => step({ groups, outliner: true }, () => groups.push(new Group({ name: 'g' }).init())));
    Undo.undo();
    time('export_geckolib_model', () => Codecs.bedrock.compile());
    time('capture_screenshot', () => {
      const preview = Screencam.NoAAPreview;
      preview.resize(512, 512);
      preview.camera.position.set(-120, 120, -120);
      preview.camera.lookAt(0, 20, 0);
      Canvas.withoutGizmos(() => preview.render());
      return preview.canvas.toDataURL();
    });
  }
  await Project.close(true);
  return times;
}
