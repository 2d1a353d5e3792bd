// What became of recent commands that mutate, for a client that missed the reply.

import { REMEMBERED_CALLS, type CallOutcome, type Outcome } from '../protocol';

interface Remembered {
  client: string;
  call: number;
  reply: Promise<Outcome>;
  state: CallOutcome;
}

const keyOf = (client: string, call: number) => `${call} ${client}`;

export class Outcomes {
  private readonly recent = new Map<string, Remembered>();
  /** Per client, the call after which every one that arrived and mutates is in `recent`. */
  private readonly knownAfter = new Map<string, number>();

  /** Runs a call, unless it is a repeat of one that mutates. */
  once(client: string, call: number, mutates: boolean, run: () => Promise<Outcome>): Promise<Outcome> {
    if (!this.knownAfter.has(client)) this.knownAfter.set(client, call);
    if (!mutates) return run();
    const earlier = this.recent.get(keyOf(client, call));
    if (earlier) return earlier.reply;

    const reply = run().then((outcome) => {
      remembered.state = 'ok' in outcome ? 'applied' : 'not_applied';
      return outcome;
    });
    const remembered: Remembered = { client, call, reply, state: 'running' };
    this.recent.set(keyOf(client, call), remembered);
    for (const [key, oldest] of this.recent) {
      if (this.recent.size <= REMEMBERED_CALLS) break;
      this.recent.delete(key);
      this.knownAfter.set(oldest.client, Math.max(oldest.call, this.knownAfter.get(oldest.client) ?? 0));
    }
    return reply;
  }

  recall(client: string, call: number): CallOutcome {
    const neverArrived = call > (this.knownAfter.get(client) ?? Infinity);
    return this.recent.get(keyOf(client, call))?.state ?? (neverArrived ? 'not_applied' : 'unknown');
  }
}

/** The outcomes kept under this name in the window, where they outlast a reload of the plugin. */
export function lastingOutcomes(name: string): Outcomes {
  const window = globalThis as Record<symbol, Outcomes | undefined>;
  return (window[Symbol.for(name)] ??= new Outcomes());
}
