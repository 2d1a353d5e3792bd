// Stays connected to whichever adapter holds the port.

import { bb } from '../blockbench/api';
import type { ErrorCode, WireReply } from '../protocol';
import { Alarm } from './alarm';
import type { Endpoint } from './config';
import type { Discovery } from './discovery';
import { Socket, type Editor } from './socket';

type State = 'idle' | 'connecting' | 'authenticating' | 'connected' | 'auth_failed' | 'waiting_retry' | 'stopped';

const RETRY_MS = 500;
const RETRY_AFTER_REJECTION_MS = 5000;
/** A closed port refuses at once, so this only bounds a busy machine or a silent program. */
const PROBE_LIMIT_MS = 10_000;
/** An adapter may exit between probe and dial. More failures in a row mean that another program holds the port. */
const QUICK_REDIALS = 3;
/** Longer than the delay that Chromium may put before a WebSocket. */
const HANDSHAKE_LIMIT_MS = 10_000;

/** Our own words, as the other end's are not to be trusted before it has proved itself. */
const REJECTIONS: Partial<Record<ErrorCode, string>> = {
  E_SECRET_MISSING: 'the plugin has no secret',
  E_PROTOCOL_MISMATCH: 'the versions differ; run setup again',
  E_SESSION_EXISTS: 'another Blockbench window is connected',
};

/** Chromium delays WebSockets for seconds once some have failed, but never a plain request. */
async function answers(port: number): Promise<boolean> {
  const signal = AbortSignal.timeout(PROBE_LIMIT_MS);
  try {
    await fetch(`http://127.0.0.1:${port}/`, { mode: 'no-cors', cache: 'no-store', credentials: 'omit', signal });
    return true;
  } catch {
    return false;
  }
}

export class Connection {
  state: State = 'idle';
  /** Why the last attempt was turned away, until one succeeds. */
  rejection?: string;
  private readonly alarm = new Alarm();
  private socket?: Socket;
  /** Counts attempts, so that one which was overtaken does nothing more. */
  private attempt = 0;
  private failedDials = 0;

  constructor(
    private readonly discovery: Discovery,
    private readonly editor: Editor,
  ) {}

  /** Connects anew, in a later task, as discovery may put up Blockbench's permission box. */
  restart(): void {
    this.abandon();
    this.rejection = undefined;
    this.retry('idle', 0);
  }

  stop(): void {
    this.abandon();
    this.alarm.dispose();
    this.state = 'stopped';
  }

  reply(reply: WireReply): void {
    this.socket?.reply(reply);
  }

  private abandon(): void {
    this.attempt++;
    this.socket?.close();
    this.editor.setClients([]);
  }

  private retry(state: State, delay: number): void {
    this.state = state;
    this.alarm.set(delay, () => void this.connect());
  }

  private async connect(): Promise<void> {
    const attempt = ++this.attempt;
    const { port, endpoint } = this.discovery.find();
    const present = await answers(port);
    if (attempt !== this.attempt) return;
    if (!present) this.failedDials = 0;
    if (endpoint && present) this.dial(endpoint, attempt);
    else if (endpoint) this.retry('waiting_retry', RETRY_MS);
    else if (present) this.rejected('E_SECRET_MISSING');
    else this.retry('auth_failed', RETRY_MS);
  }

  private dial(endpoint: Endpoint, attempt: number): void {
    this.state = 'connecting';
    this.alarm.set(HANDSHAKE_LIMIT_MS, () => this.socket?.close());
    this.socket = new Socket(endpoint, this.editor, {
      opened: () => (this.state = 'authenticating'),
      welcomed: () => {
        this.alarm.clear();
        this.failedDials = 0;
        this.state = 'connected';
        this.rejection = undefined;
        bb.Blockbench.showQuickMessage('MCP adapter connected', 1500);
      },
      closed: (rejection) => {
        if (attempt !== this.attempt) return;
        this.editor.setClients([]);
        if (rejection) this.rejected(rejection);
        else this.retry('waiting_retry', ++this.failedDials > QUICK_REDIALS ? RETRY_AFTER_REJECTION_MS : RETRY_MS);
      },
    });
  }

  private rejected(code: ErrorCode): void {
    const reason = (Object.hasOwn(REJECTIONS, code) ? REJECTIONS[code] : undefined) ?? 'the secrets differ';
    if (!this.rejection) bb.Blockbench.showQuickMessage(`The MCP adapter rejected the connection: ${reason}.`, 3000);
    this.rejection = reason;
    this.retry('auth_failed', RETRY_AFTER_REJECTION_MS);
  }
}
