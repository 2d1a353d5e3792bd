// Finding the adapter's port and secret.

import { bb, folderAccess, type ScopedFs } from '../blockbench/api';
import { DEFAULT_PORT } from '../protocol';
import { normalise, parentOf } from '../scope/paths';
import { parseConfig, validPort, type Endpoint } from './config';

export interface Preferences {
  port: unknown;
  secret: string;
  configPath: string;
}

export interface Discovered {
  /** For the status dialog. */
  source: string;
  port: number;
  endpoint?: Endpoint;
}

export class Discovery {
  /** The answer for the current config path, so that the person is asked once. */
  private permission?: { path: string; fs: ScopedFs | undefined };

  constructor(private readonly preferences: () => Preferences) {}

  find(): Discovered {
    const { secret, configPath, port: portSetting } = this.preferences();
    const port = validPort(portSetting) ?? DEFAULT_PORT;
    if (secret !== '') return { source: 'Settings', port, endpoint: { port, secret } };

    const usual = `${bb.SystemInfo.user_data_directory}/../minecraft-blockbench-mcp/config.json`;
    const path = normalise(configPath.trim() || usual);
    if (path === undefined) return { source: 'No path: the config file path is not absolute', port };
    if (this.permission?.path !== path) {
      this.permission = { path, fs: folderAccess(parentOf(path), 'To read the port and secret of the MCP adapter.') };
    }
    const { fs } = this.permission;
    if (!fs) return { source: `Access not granted: ${path}`, port };
    try {
      if (!fs.existsSync(path)) return { source: `File missing: ${path}`, port };
      const endpoint = parseConfig(fs.readFileSync(path), port);
      return endpoint
        ? { source: `File: ${path}`, port: endpoint.port, endpoint }
        : { source: `File invalid: ${path}`, port };
    } catch {
      return { source: `File unreadable: ${path}`, port };
    }
  }
}
