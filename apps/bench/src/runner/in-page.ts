import type { Reply, Request } from '../protocol.ts';
import type { Workload } from '../workload.ts';
import { callsOn } from './calls.ts';
import { NotFetched } from './page-files.ts';

/** Chromium's count includes array buffers. */
const allocated = (): number => (performance as unknown as { memory: Record<string, number> }).memory.usedJSHeapSize;

function watchMemory(): () => number {
  const before = allocated();
  return () => Math.max(0, allocated() - before);
}

export function serve(workloads: readonly Workload[]): void {
  const calls = callsOn(workloads, { watchMemory });
  async function answer({ call, request }: Request): Promise<Reply> {
    try {
      return { value: await calls[call](request as never) };
    } catch (error) {
      if (!(error instanceof NotFetched)) return { error: (error as Error).stack ?? String(error) };
      await error.fetch();
      return answer({ call, request });
    }
  }
  Object.assign(globalThis, { answer });
}
