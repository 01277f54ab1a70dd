import workerUrl from '../worker/main.ts?worker&url';
import type { CallName, InputOf, OutputOf, Reply, Report, Request } from '../worker/protocol.ts';

// A worker obeys the page's Content-Security-Policy only if it starts from a blob.
const entry = URL.createObjectURL(
  new Blob([`import ${JSON.stringify(new URL(workerUrl, location.href))};`], { type: 'text/javascript' }),
);

export interface Watch {
  readonly signal?: AbortSignal;
  readonly report?: Report;
}

interface Pending extends Watch {
  readonly request: Request;
  resolve(value: never): void;
  reject(reason: unknown): void;
}

/** A worker that starts on demand. To abort a call is to end the worker, which stops any loop. */
export class WorkerClient {
  private worker: Worker | undefined;
  private readonly pending = new Map<number, Pending>();
  private nextId = 0;

  call<Name extends CallName>(name: Name, input: InputOf<Name>, watch: Watch = {}): Promise<OutputOf<Name>> {
    return new Promise((resolve, reject) => {
      watch.signal?.throwIfAborted();
      const request = { id: this.nextId++, name, input };
      this.pending.set(request.id, { request, resolve, reject, ...watch });
      watch.signal?.addEventListener('abort', () => this.abort(request.id));
      this.send(request);
    });
  }

  /** Ends the worker and frees its memory. A later call starts another. */
  stop(reason: unknown = new DOMException('The work was cancelled.', 'AbortError')): void {
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.pending.values()) reject(reason);
    this.pending.clear();
  }

  private abort(id: number): void {
    if (!this.pending.has(id)) return;
    const others = [...this.pending.values()].filter(({ request }) => request.id !== id);
    for (const { request } of others) this.pending.delete(request.id);
    this.stop();
    for (const other of others) {
      this.pending.set(other.request.id, other);
      this.send(other.request);
    }
  }

  private send(request: Request): void {
    if (!this.worker) {
      this.worker = new Worker(entry, { type: 'module' });
      this.worker.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(data);
      this.worker.onerror = ({ message }) => this.stop(new Error(message || 'The worker could not start. Reload.'));
    }
    this.worker.postMessage(request);
  }

  private receive(reply: Reply): void {
    const call = this.pending.get(reply?.id);
    if (!call) return;
    if ('progress' in reply) return call.report?.(reply.progress);
    this.pending.delete(reply.id);
    if ('failure' in reply) call.reject(reply.failure);
    else call.resolve(reply.value as never);
  }
}
