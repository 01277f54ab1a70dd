import { createEngine } from '@blockframe/core';
import { surveyChunk } from './prepare/chunk.ts';
import type { ChunkResult, ChunkTask } from './prepare/chunk.ts';

// A chunk needs no methods, so a thread starts without loading the plugins.
const engine = createEngine();

/** What a thread of the pool runs. A task that fails goes back whole, and the caller redoes it for the error. */
export default function surveyOnThread(task: ChunkTask): ChunkResult | ChunkTask {
  try {
    return surveyChunk(engine, task);
  } catch {
    return task;
  }
}
