const WORKER_SOURCE =
  'let timer; onmessage = ({ data }) => { clearTimeout(timer); timer = setTimeout(() => postMessage(data.id), data.delay); };';

/** One timer, kept in a worker, because a hidden window's own timers may fire only once a minute. */
export class Alarm {
  private readonly source = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));
  private readonly worker = new Worker(this.source);
  private id = 0;

  /** Replaces whatever was set before. */
  set(delay: number, ring: () => void): void {
    const id = ++this.id;
    this.worker.onmessage = ({ data }) => {
      if (data === id) ring();
    };
    this.worker.postMessage({ id, delay });
  }

  clear(): void {
    this.worker.onmessage = null;
  }

  dispose(): void {
    this.clear();
    this.worker.terminate();
    URL.revokeObjectURL(this.source);
  }
}
