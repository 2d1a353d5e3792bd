// Blockbench gives plugins Node's Buffer.

export const toBase64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64');
export const fromBase64 = (text: string): Buffer => Buffer.from(text, 'base64');
export const includesText = (bytes: Uint8Array, text: string): boolean => Buffer.from(bytes).lastIndexOf(text) >= 0;
export const toHex = (bytes: ArrayBuffer): string => Buffer.from(bytes).toString('hex');

export async function sha256(bytes: Uint8Array): Promise<string> {
  return toHex(await crypto.subtle.digest('SHA-256', new Uint8Array(bytes)));
}

export function randomHex(byteCount: number): string {
  return toHex(crypto.getRandomValues(new Uint8Array(byteCount)).buffer);
}
