import type { Chunk, ChunkResult, ChunkTask } from './chunk.ts';

/** Where chunks wait for the plan. */
export interface ChunkStore {
  add(chunk: Chunk): void;
  /** Gives the chunks back in order, once. */
  drain(): Iterable<Chunk>;
  clear(): void;
}

/** Other threads. */
export interface Crew {
  /** How many chunks may be under way at once. */
  readonly depth: number;
  /** Undefined if the calling thread should do this one. A chunk that fails resolves to its task, to be redone there. */
  offer(task: ChunkTask, last: boolean): Promise<ChunkResult | ChunkTask> | undefined;
}

/** What differs between a browser and Node. */
export interface Runtime {
  readonly store: ChunkStore;
  readonly crew?: Crew;
  /** Lets timers, messages and painting run. */
  pause(): Promise<void>;
}

export function memoryStore(): ChunkStore {
  let chunks: Chunk[] = [];
  return {
    add: (chunk) => void chunks.push(chunk),
    *drain() {
      for (chunks.reverse(); chunks.length > 0;) yield chunks.pop()!;
    },
    clear: () => void (chunks = []),
  };
}
