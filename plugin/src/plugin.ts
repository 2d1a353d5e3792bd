// The plugin's settings and menu, and its life from loading to unloading.

import { bb, type Deletable, type JsonObject, type Setting } from './blockbench/api';
import { showTextDialog } from './blockbench/dialog';
import { missingApi } from './blockbench/needs';
import { registerProperties } from './blockbench/properties';
import { BlockbenchEditor } from './calls/editor';
import { Connection } from './connection/connection';
import { Discovery, type Preferences } from './connection/discovery';
import { ID, TITLE, version } from './identity';
import { DEFAULT_PORT } from './protocol';
import { oneLine } from './scope/wording';
import { keepForeignKeys } from './tabs/foreign-keys';
import { notePersonsFiles } from './tabs/seen-files';
import { keepBasesInProjects } from './tabs/base';

const textOf = ({ value }: Setting) => (typeof value === 'string' ? value : '');

/** Returns what unloads it. */
export function load(): () => void {
  const setting = (suffix: string, options: JsonObject) =>
    new bb.Setting(ID + suffix, { ...options, category: 'general', onChange: reconnectIfChanged });
  const port = setting('_port', {
    name: 'MCP Adapter Port',
    description: 'The port that the adapter listens on, unless a config file names one.',
    type: 'number',
    value: DEFAULT_PORT,
  });
  const secret = setting('_secret', {
    name: 'MCP Shared Secret',
    description: 'Leave empty to take the secret and port from the config file.',
    type: 'password',
    value: '',
  });
  const configPath = setting('_config_path', {
    name: 'MCP Config File Path',
    description: 'Leave empty for the file that setup writes.',
    type: 'text',
    value: '',
  });
  const preferences = (): Preferences => ({ port: port.value, secret: textOf(secret), configPath: textOf(configPath) });

  const discovery = new Discovery(preferences);
  const editor: BlockbenchEditor = new BlockbenchEditor((reply) => connection.reply(reply));
  const connection = new Connection(discovery, editor);
  let connectedWith: string | undefined;

  function reconnectIfChanged() {
    const current = JSON.stringify(preferences());
    if (current !== connectedWith) connection.restart();
    connectedWith = current;
  }

  function showStatus() {
    const { source, port } = discovery.find();
    const scopes = editor.grants
      .overview()
      .map(({ state, normalized_path }): [string, string] => [
        'Scope',
        normalized_path ? `${state}: ${oneLine(normalized_path)}` : state,
      ]);
    const missing = missingApi().map((name): [string, string] => ['Missing from this Blockbench', name]);
    const rejection = connection.rejection ? ` (${connection.rejection})` : '';
    showTextDialog({
      id: `${ID}_status`,
      title: `${TITLE} ${version()}`,
      rows: [
        ['Connection', `${connection.state}, port ${port}${rejection}`],
        ['Config source', source],
        ...scopes,
        ...missing,
      ],
      buttons: ['Close'],
    });
  }

  function locateConfig() {
    bb.Blockbench.import({ type: 'MCP config file', extensions: ['json'], readtype: 'none' }, ([file]) => {
      if (file) configPath.set(file.path);
    });
  }

  function revoke() {
    editor.grants.revokeAll();
    bb.Blockbench.showQuickMessage('MCP directory access revoked', 1500);
  }

  const parts = [bb.Blockbench.on('update_settings', reconnectIfChanged)];
  try {
    parts.push(notePersonsFiles(), ...registerProperties(), ...keepBasesInProjects(), ...keepForeignKeys());
    parts.push(menuItem('_status', 'MCP Connection Status', 'lan', showStatus));
    parts.push(menuItem('_locate_config', 'Locate MCP Config File', 'folder_open', locateConfig));
    parts.push(menuItem('_revoke_scope', 'Revoke MCP Scoped Directory', 'folder_off', revoke));
  } catch (cause) {
    // Only a plugin that connects can tell `health` what this Blockbench lacks.
    if (missingApi().length === 0) throw cause;
  }
  reconnectIfChanged();

  return () => {
    editor.unload();
    // After the microtasks in which a withdrawn proposal is answered.
    setTimeout(() => connection.stop());
    for (const part of parts) part.delete();
    for (const each of [port, secret, configPath]) {
      // Blockbench reads stored values only as it starts, so a reload would lose later changes.
      bb.Settings.stored[each.id] = { value: each.master_value };
      each.delete();
    }
  };
}

function menuItem(suffix: string, name: string, icon: string, click: () => void): Deletable {
  const action = new bb.Action(ID + suffix, { name, description: name, icon, click });
  bb.MenuBar.addAction(action, 'tools');
  return action;
}
