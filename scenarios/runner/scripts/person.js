/* global Animation, BarItems, Canvas, Codecs, Cube, Dialog, Formats, ModelProject, Modes, Plugins, Preview, Project */
/* global Texture, Timeline, Undo, document, localStorage, newProject, setTimeout, settings, setupProject */
/* global personEdit -- plugin/dist/person_edit.js, which the rig puts in front of this file where it is needed */
/* exported main */

// Plays the person inside Blockbench. An action is a name, or an object with one name and its argument.
async function main(action) {
  const [name, argument] = typeof action === 'string' ? [action] : Object.entries(action)[0];
  return actions[name](argument);
}

const DIALOG_WAIT_MS = 30_000;

const actions = {
  // An idle viewport that is drawn in software takes every core.
  calm_down() {
    settings.fps_limit.set(1);
    // Nobody looks at this window, and captures have a renderer of their own.
    document.body.style.opacity = '0';
    for (const { offscreen, renderer } of Preview.all) if (!offscreen) renderer.render = () => {};
  },

  async start_over(pluginId) {
    for (const plugin of Plugins.all.filter(({ id, installed }) => id === pluginId && installed)) {
      plugin.unload();
      Plugins.all.remove(plugin);
    }
    for (const key of Object.keys(localStorage)) if (key.startsWith(pluginId)) localStorage.removeItem(key);
    for (const dialog of [...Dialog.stack]) dialog.hide();
    if (Timeline.playing) Timeline.pause();
    if (Plugins.registered.geckolib) await actions.enable_geckolib(true);
    for (const project of [...ModelProject.all]) await project.close(true);
    if (ModelProject.all.length > 0) throw new Error('A tab would not close.');
  },

  project: () =>
    Project ? JSON.parse(JSON.stringify(personEdit.projectModel(Project.save_path, { bitmaps: true }))) : null,

  allow: async () => (await scopeButton('Allow this session')).click(),
  deny: async () => (await scopeButton('Deny')).click(),
  see_proposal: async () => void (await scopeButton('Deny')),
  revoke: () => void BarItems.minecraft_blockbench_mcp_revoke_scope.click(),

  async enable_geckolib(wanted) {
    if (!wanted && !Plugins.registered.geckolib) return;
    const plugin = found(Plugins.registered.geckolib, 'GeckoLib plugin; pass --geckolib-plugin');
    if (Boolean(plugin.disabled) === wanted) plugin.toggleDisabled();
    // It makes its format only as its file is run, so enabling it is not enough.
    if (wanted && !Formats.geckolib_model) await plugin.unload().loadFromFile({ path: plugin.path }, false);
  },

  undo: () => void (Project && Undo.undo()),
  redo: () => void (Project && Undo.redo()),

  switch_tab(name) {
    const tab = ModelProject.all.find((project) => project.name === name);
    found(tab, `tab named ${name}`).select();
  },

  switch_tab_at: (index) => void found(ModelProject.all[index], `tab ${index}`).select(),

  async open_project({ project, name, saved, save_path, export_path }) {
    setupProject(found(Formats[project.meta.model_format], `format ${project.meta.model_format}`));
    Codecs.project.parse(project, save_path ?? '');
    await Promise.allSettled(Texture.all.map((texture) => texture.img.decode()));
    Project.save_path = save_path ?? '';
    Project.export_path = export_path ?? '';
    actions.set_tab({ name, saved });
  },

  set_tab(label) {
    Object.assign(found(Project, 'tab'), label);
    // The scenario writes the file that Ctrl+S would.
    if (label.saved) Project.mcp_seen_files?.clear();
  },

  new_tab({ format, name }) {
    newProject(found(Formats[format], `format ${format}`));
    Project.name = name;
    // What GeckoLib's dialog for a new project offers first.
    if (format === 'geckolib_model') Project.geckolib_model_type = 'Entity';
  },

  close_tab: async () => void (await found(Project, 'tab').close(true)),

  move_cube({ name, by }) {
    const cube = found(
      inOutlinerOrder(Project.outliner).find((node) => node instanceof Cube && node.name === name),
      `cube named ${name}`,
    );
    Undo.initEdit({ elements: [cube] });
    for (const point of [cube.from, cube.to, cube.origin]) by.forEach((step, axis) => (point[axis] += step));
    Canvas.updateView({ elements: [cube], element_aspects: { geometry: true, transform: true } });
    Undo.finishEdit('Move selection');
  },

  edit: (edits) => personEdit.apply(edits),

  play_timeline(wanted) {
    if (!wanted) return void Timeline.pause();
    Modes.options.animate.select();
    found(Animation.selected ?? Animation.all[0], 'animation').select();
    Timeline.start();
  },
};

const inOutlinerOrder = (nodes) => nodes.flatMap((node) => [node, ...inOutlinerOrder(node.children ?? [])]);

function found(thing, description) {
  if (!thing) throw new Error(`There is no ${description}.`);
  return thing;
}

async function scopeButton(label) {
  const deadline = Date.now() + DIALOG_WAIT_MS;
  for (;;) {
    const buttons = [...(Dialog.open ? document.querySelectorAll('dialog button') : [])];
    const button = buttons.find((one) => one.textContent.trim() === label && Dialog.open.object.contains(one));
    if (button || Date.now() > deadline) return found(button, 'scope dialog');
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}
