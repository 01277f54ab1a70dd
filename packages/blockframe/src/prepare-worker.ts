import { createEngine } from '@blockframe/core';
import { Tinypool } from 'tinypool';
import { surveyChunk } from './prepare/chunk.ts';
import type { ChunkTask } from './prepare/chunk.ts';

// A chunk needs no methods, so a thread starts without loading the plugins.
const engine = createEngine();

/** What a thread of the pool runs. A task that fails goes back whole, and the caller redoes it for the error. */
export default function surveyOnThread(task: ChunkTask): unknown {
  try {
    const result = surveyChunk(engine, task);
    return Tinypool.move({
      [Tinypool.transferableSymbol]: result.spent ? [result.spent] : [],
      [Tinypool.valueSymbol]: result,
    } as never);
  } catch {
    return task;
  }
}
