/* global Blockbench, Plugins, window, setTimeout */
/* exported main */

async function main() {
  if (!window.Blockbench || !Blockbench.setup_successful) return false;
  // Installed plugins load only after the plugin store has answered or timed out.
  await Plugins.loading_promise;
  await new Promise((resolve) => setTimeout(resolve));
  return true;
}
