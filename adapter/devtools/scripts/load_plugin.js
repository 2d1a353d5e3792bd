/* global BBPlugin, Blockbench, Plugins, Settings, console, pathToName, settings */
/* exported main */

async function main({ path, settings: wanted }) {
  const id = pathToName(path);
  for (const earlier of Plugins.all.filter((plugin) => plugin.id === id && plugin.installed)) {
    if (!earlier.disabled) earlier.unload();
    Plugins.all.remove(earlier);
  }
  for (const [key, value] of Object.entries(wanted)) Settings.stored[key] = { value };

  const plugin = new BBPlugin();
  const seen = await observe(() => plugin.loadFromFile({ path, name: path, content: '' }, false));
  // Blockbench announces a plugin whose `onload` ran to its end, and merely logs what any other threw.
  if (!seen.loaded) {
    const refusal = plugin.isInstallable();
    plugin.uninstall();
    return { failed: refusal === true ? (seen.errors[0] ?? `it registered no plugin "${id}"`) : refusal };
  }

  for (const [key, value] of Object.entries(wanted)) {
    if (!settings[key]) return { setting_missing: key };
    settings[key].set(value);
  }
  return 'loaded';
}

async function observe(load) {
  const outcome = { loaded: false, errors: [] };
  const { error } = console;
  const onLoaded = () => (outcome.loaded = true);
  console.error = (...parts) => outcome.errors.push(parts.map(String).join(' '));
  Blockbench.on('loaded_plugin', onLoaded);
  try {
    await load();
  } finally {
    console.error = error;
    Blockbench.removeListener('loaded_plugin', onLoaded);
  }
  return outcome;
}
