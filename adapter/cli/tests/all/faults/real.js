/* global BarItems, Cube, Dialog, MessageEvent, ModelProject, Plugins, Preview, Project, THREE, Transformer */
/* global WebSocket, document, scene, window */
/* exported main */

// Runs inside Blockbench: makes a fault strike at a chosen moment of a call, and says what the person sees.
async function main([name, argument]) {
  return actions[name](argument);
}

const cubeNamed = (name) => Cube.all.find((cube) => cube.name === name);

const strikes = {
  nothing() {},
  // With DevTools' debugger on, this stops the page as one of Electron's native boxes does.
  halt() {
    // eslint-disable-next-line no-debugger
    debugger;
  },
  reload_plugin: () => Plugins.registered.minecraft_blockbench_mcp.reload(),
  disable_geckolib: () => Plugins.registered.geckolib.toggleDisabled(),
  open_settings: () => BarItems.project_window.click(),
  // This dialog keeps an edit open for as long as it shows.
  open_scaling: () => BarItems.scale.click(),
  close_tab: () => Project.close(true),
};

const actions = {
  // Strikes as the next such command arrives or, with `after`, as the plugin is about to send its reply.
  arm({ command, after, strike }) {
    const arrival = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data');
    const { send } = WebSocket.prototype;
    const disarm = () => {
      Object.defineProperty(MessageEvent.prototype, 'data', arrival);
      WebSocket.prototype.send = send;
    };
    const spring = () => {
      disarm();
      window.fault.struck = true;
      strikes[strike]();
    };
    function springThenSend(message) {
      if (String(message).startsWith('{"reply"')) spring();
      send.call(this, message);
    }
    function get() {
      const message = arrival.get.call(this);
      if (!String(message).includes(`"command":{"${command}"`)) return message;
      if (after) WebSocket.prototype.send = springThenSend;
      else spring();
      return message;
    }
    window.fault = { struck: false, disarm };
    Object.defineProperty(MessageEvent.prototype, 'data', { ...arrival, get });
  },

  disarm() {
    window.fault.disarm();
    return window.fault.struck;
  },

  cancel_dialog: () => void Dialog.open.cancel(),

  // Selects the cube, and gives a point of the window that lies on the move tool's upward arrow.
  find_arrow(name) {
    BarItems.move_tool.select();
    cubeNamed(name).select();
    const { camera, canvas } = Preview.selected;
    Transformer.updateSelection();
    Transformer.update();
    // The viewport would do this as it draws, which the rig keeps it from.
    for (const object of [scene, camera]) object.updateMatrixWorld(true);
    const centre = Transformer.getWorldPosition(new THREE.Vector3()).project(camera);
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const [clientX, bottom] = [left + ((1 + centre.x) * width) / 2, top + ((1 - centre.y) * height) / 2];
    for (let clientY = bottom - 30; clientY > top; clientY -= 5) {
      Transformer.dispatchPointerHover({ clientX, clientY, preventDefault() {} });
      if (Transformer.hoverAxis === 'Y') return [clientX, clientY - 5];
    }
    throw new Error('The arrow is out of sight.');
  },

  height_of: (name) => cubeNamed(name).from[1],

  look: () => ({
    hidden: document.hidden,
    editing: ModelProject.all.some((tab) => tab.undo.current_save),
    dialog: Boolean(Dialog.open),
    persons_cubes: ModelProject.all.find((tab) => tab.name === 'person').elements.length,
  }),
};
