// One WebSocket to the adapter, from its handshake to its end.

import { randomHex } from '../bytes';
import { refuse, toWire } from '../errors';
import {
  PROTOCOL_VERSION,
  type EditorInfo,
  type ErrorCode,
  type Frame,
  type WireReply,
  type WireRequest,
} from '../protocol';
import type { Endpoint } from './config';
import { prove, verify } from './handshake';

export interface Editor {
  info(): EditorInfo;
  setClients(clients: string[]): void;
  request(request: WireRequest): void;
}

interface SocketEvents {
  opened(): void;
  welcomed(): void;
  /** With a code if either end turned the other away. */
  closed(rejection?: ErrorCode): void;
}

/** The most that UTF-8 takes for one of a string's code units. */
const MAX_BYTES_PER_UNIT = 3;

export class Socket {
  private readonly socket: WebSocket;
  private readonly nonce = randomHex(16);
  private stage: 'greeted' | 'verifying' | 'proved' | 'welcomed' | 'closed' = 'greeted';
  private maxMessageBytes = 0;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly editor: Editor,
    private readonly events: SocketEvents,
  ) {
    this.socket = new WebSocket(`ws://127.0.0.1:${endpoint.port}`);
    this.socket.onopen = () => {
      this.send({ hello: { role: 'editor', protocol_version: PROTOCOL_VERSION, nonce: this.nonce } });
      events.opened();
    };
    this.socket.onclose = () => this.close();
    this.socket.onmessage = ({ data }) => {
      // Whatever is not a frame, or not the one due, comes from something other than our adapter.
      this.receive(String(data)).catch(() => this.close(this.stage === 'welcomed' ? undefined : 'E_AUTH_FAILED'));
    };
  }

  reply(reply: WireReply): void {
    if (this.stage !== 'welcomed') return;
    const text = JSON.stringify({ reply });
    const limit = this.maxMessageBytes;
    if (text.length * MAX_BYTES_PER_UNIT <= limit || new TextEncoder().encode(text).length <= limit)
      this.socket.send(text);
    else this.send({ reply: { ...reply, outcome: { error: toWire(refuse.replyTooLarge(limit)) } } });
  }

  close(rejection?: ErrorCode): void {
    if (this.stage === 'closed') return;
    this.stage = 'closed';
    this.socket.onopen = this.socket.onmessage = null;
    this.socket.close();
    this.events.closed(rejection);
  }

  private async receive(text: string): Promise<void> {
    const frame = JSON.parse(text) as Frame;
    if ('rejected' in frame) {
      this.close(frame.rejected.code);
    } else if (this.stage === 'welcomed') {
      if ('request' in frame) this.editor.request(frame.request);
      else if ('clients' in frame) this.editor.setClients(frame.clients);
      else if ('ping' in frame) this.send({ pong: { now_ms: Date.now() } });
    } else if (this.stage === 'greeted' && 'challenge' in frame) {
      await this.answer(frame.challenge);
    } else if (this.stage === 'proved' && 'welcome' in frame) {
      this.stage = 'welcomed';
      this.maxMessageBytes = frame.welcome.max_message_bytes;
      this.events.welcomed();
    } else {
      this.close('E_AUTH_FAILED');
    }
  }

  private async answer(challenge: { nonce: string; proof: string }): Promise<void> {
    this.stage = 'verifying';
    const { port, secret } = this.endpoint;
    const transcript = { port, diallerNonce: this.nonce, listenerNonce: challenge.nonce };
    if (!(await verify('listener', secret, transcript, challenge.proof))) {
      this.send({ rejected: { code: 'E_AUTH_FAILED', message: "The plugin's secret differs from the adapter's." } });
      return this.close('E_AUTH_FAILED');
    }
    const proof = await prove('dialler', secret, transcript);
    if (this.socket.readyState !== WebSocket.OPEN) return;
    this.stage = 'proved';
    this.send({ proof: { proof, peer: { editor: this.editor.info() }, now_ms: Date.now() } });
  }

  private send(frame: Frame): void {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(frame));
  }
}
