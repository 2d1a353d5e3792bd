// The config file that `setup` writes.

export interface Endpoint {
  port: number;
  secret: string;
}

export function validPort(value: unknown): number | undefined {
  const port = typeof value === 'string' && /^\d+$/.test(value.trim()) ? Number(value) : value;
  return typeof port === 'number' && Number.isInteger(port) && port >= 1 && port <= 65535 ? port : undefined;
}

/** Undefined if the file is not a usable config. */
export function parseConfig(bytes: Uint8Array, fallbackPort: number): Endpoint | undefined {
  let config: unknown;
  try {
    config = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
  const { secret, port, version = 1, mode = 'shared-secret' } = Object(config) as Record<string, unknown>;
  if (typeof secret !== 'string' || secret === '') return undefined;
  if ((version !== 1 && version !== '1') || mode !== 'shared-secret') return undefined;
  return { port: validPort(port) ?? fallbackPort, secret };
}
