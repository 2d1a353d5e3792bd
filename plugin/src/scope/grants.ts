// Which client may use which directory.

import { refuse } from '../errors';
import type { ScopeStatus } from '../protocol';

type Standing<Access> =
  | { state: 'unconfirmed' }
  | { state: 'confirmed'; path: string; access: Access }
  | { state: 'proposed' | 'revoked' | 'expired'; path: string };

/** Keeps the last granted path across loads of the plugin. It never gives access. */
export interface Memory {
  path: string | null;
}

export interface Proposal {
  readonly client: string;
  readonly path: string;
  /** Called if the proposal ends before the person answers. */
  withdrawn(): void;
}

export class Grants<Access> {
  private readonly standings = new Map<string, Standing<Access>>();
  private fromEarlierLoad: string | null;
  private pending?: Proposal;

  constructor(private readonly memory: Memory) {
    this.fromEarlierLoad = memory.path;
  }

  status(client: string): ScopeStatus {
    return statusOf(this.standing(client));
  }

  /** Every grant or proposal, or else the state that a new client would find. */
  overview(): ScopeStatus[] {
    const clients = new Set([...this.standings.keys(), ...(this.pending ? [this.pending.client] : [])]);
    return clients.size > 0 ? [...clients].map((client) => this.status(client)) : [statusOf(this.newcomer())];
  }

  access(client: string): { path: string; access: Access } {
    const standing = this.standing(client);
    if (standing.state === 'confirmed') return standing;
    if (standing.state === 'expired') throw refuse.scopeExpired(standing.path);
    throw standing.state === 'revoked' ? refuse.scopeRevoked() : refuse.scopeNotConfirmed();
  }

  propose(proposal: Proposal): void {
    if (this.pending) throw refuse.proposalPending();
    this.pending = proposal;
  }

  /** Ends the pending proposal: with `access` it becomes the grant, without it an earlier grant resumes. */
  settle(access?: Access): void {
    if (!this.pending) return;
    const { client, path } = this.pending;
    this.pending = undefined;
    if (access !== undefined) {
      this.standings.set(client, { state: 'confirmed', path, access });
      this.memory.path = path;
      this.fromEarlierLoad = null;
    } else if (this.standings.get(client)?.state !== 'confirmed') {
      this.standings.set(client, { state: 'unconfirmed' });
    }
  }

  revokeAll(): void {
    if (this.pending) this.standings.set(this.pending.client, { state: 'revoked', path: this.pending.path });
    this.withdraw();
    for (const [client, standing] of this.standings) {
      if (standing.state === 'confirmed') this.standings.set(client, { state: 'revoked', path: standing.path });
      else if (standing.state === 'expired') this.standings.delete(client);
    }
    this.memory.path = this.fromEarlierLoad = null;
  }

  /** The client has been away for too long. */
  expire(client: string): void {
    if (this.pending?.client === client) this.withdraw();
    const standing = this.standings.get(client);
    if (standing?.state === 'confirmed') this.standings.set(client, { state: 'expired', path: standing.path });
  }

  /** Ends all access but keeps the memory, as unloading does. */
  close(): void {
    this.withdraw();
    this.standings.clear();
  }

  private withdraw(): void {
    const proposal = this.pending;
    this.pending = undefined;
    proposal?.withdrawn();
  }

  private standing(client: string): Standing<Access> {
    if (this.pending?.client === client) return { state: 'proposed', path: this.pending.path };
    return this.standings.get(client) ?? this.newcomer();
  }

  private newcomer(): Standing<Access> {
    return this.fromEarlierLoad === null ? { state: 'unconfirmed' } : { state: 'expired', path: this.fromEarlierLoad };
  }
}

function statusOf(standing: Standing<unknown>): ScopeStatus {
  return 'path' in standing ? { state: standing.state, normalized_path: standing.path } : { state: standing.state };
}
