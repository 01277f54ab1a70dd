import { createEngine } from '@blockframe/core';
import type { EngineCore } from '@blockframe/core';
import { answerTask } from '../executors/tasks.ts';
import type { TaskMessage, TaskReply, WorkerFacilities } from '../executors/tasks.ts';
import { packError } from '../stages/failure.ts';
import { importJob } from './bundle.ts';
import { readSplit, scanPiece } from './file-splits.ts';
import type { FilePiece, FileSplit } from './file-splits.ts';
import { diskStore } from './scratch.ts';

/**
 * What a thread of the executor `threads` runs. The executor's generated entry calls it; other code need not.
 * @example export default threadHandler({ file, folder }, loadJob, engine);
 */
export function threadHandler(
  { file, folder }: { file: string; folder: string },
  loadJob: () => Promise<unknown>,
  hostEngine: EngineCore = createEngine(),
): (message: TaskMessage) => Promise<TaskReply> {
  return async (message) => {
    try {
      const job = await importJob(file, loadJob);
      const engine = job.engine ?? hostEngine;
      const readerOf = (piece: FilePiece): EngineCore =>
        'extent' in piece || engine.registry.formats.has(piece.format) ? engine : hostEngine;
      const facilities: WorkerFacilities = {
        store: diskStore(folder),
        scan: (piece: FilePiece) => scanPiece(readerOf(piece), piece, folder),
        readSplit: async (split: FileSplit) => readSplit(engine, split, folder),
      };
      return await answerTask(engine, job, message, facilities);
    } catch (error) {
      return { error: packError(error) };
    }
  };
}
