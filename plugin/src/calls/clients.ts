// Who is attached, and which tab each one works in.

import { CLIENT_GRACE_MS } from '../protocol';

interface Client {
  /** When it was last attached, if it is not now. */
  goneSince?: number;
  usedProject: boolean;
  project: string | null;
  /** The person's choice of tab as it stood at the client's last call. */
  seenChoice?: symbol | null;
}

export class Clients {
  private readonly known = new Map<string, Client>();

  constructor(
    private readonly onExpired: (client: string) => void,
    private readonly now: () => number = Date.now,
  ) {}

  setAttached(attached: string[]): void {
    this.sweep();
    for (const [id, client] of this.known) {
      client.goneSince = attached.includes(id) ? undefined : (client.goneSince ?? this.now());
    }
  }

  /** Forgets those whose grace has run out. */
  sweep(): void {
    for (const [id, { goneSince }] of this.known) {
      if (goneSince === undefined || this.now() - goneSince < CLIENT_GRACE_MS) continue;
      this.known.delete(id);
      this.onExpired(id);
    }
  }

  heardFrom(id: string): void {
    this.sweep();
    this.known.set(id, { usedProject: false, project: null, ...this.known.get(id), goneSince: undefined });
  }

  setProject(id: string, project: string | null): void {
    const client = this.known.get(id);
    if (!client) return;
    client.project = project;
    client.usedProject ||= project !== null;
  }

  setSeenChoice(id: string, choice: symbol | null): void {
    const client = this.known.get(id);
    if (client) client.seenChoice = choice;
  }

  seenChoice(id: string): symbol | null | undefined {
    return this.known.get(id)?.seenChoice;
  }

  isAttached(id: string): boolean {
    return this.known.has(id) && this.known.get(id)?.goneSince === undefined;
  }

  /** Whether no other client has used a project. */
  isSole(id: string): boolean {
    return ![...this.known].some(([other, client]) => other !== id && client.usedProject);
  }

  /** One that has left claims no tab, so that a restarted client finds its project at once. */
  isAnothers(id: string, project: string): boolean {
    return [...this.known].some(
      ([other, client]) => other !== id && client.goneSince === undefined && client.project === project,
    );
  }
}
