// Proof of the shared secret, which itself never crosses the socket.

import { toHex } from '../bytes';

export interface Transcript {
  port: number;
  diallerNonce: string;
  listenerNonce: string;
}

type Prover = 'listener' | 'dialler';

const utf8 = (text: string) => new TextEncoder().encode(text);

const keyOf = (secret: string) =>
  crypto.subtle.importKey('raw', utf8(secret), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign', 'verify']);

const messageOf = (prover: Prover, { port, diallerNonce, listenerNonce }: Transcript) =>
  utf8([prover, 'editor', port, diallerNonce, listenerNonce].join('\n'));

export async function prove(prover: Prover, secret: string, transcript: Transcript): Promise<string> {
  return toHex(await crypto.subtle.sign('HMAC', await keyOf(secret), messageOf(prover, transcript)));
}

export async function verify(prover: Prover, secret: string, transcript: Transcript, proof: string): Promise<boolean> {
  if (!/^[0-9a-f]{64}$/i.test(proof)) return false;
  const signature = new Uint8Array(Buffer.from(proof, 'hex'));
  return crypto.subtle.verify('HMAC', await keyOf(secret), signature, messageOf(prover, transcript));
}
