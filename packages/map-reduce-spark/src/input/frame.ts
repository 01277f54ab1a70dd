import { slice } from '@blockframe/core';
import type { FrameData } from '@blockframe/core';
import { frameBytes } from '@blockframe/map-reduce';
import type { Cluster } from '../cluster.ts';
import type { FramePiece } from '../steps.ts';
import { TASKS_PER_CORE, USUAL_SPLIT } from './input.ts';
import type { Input } from './input.ts';

/** Uploads a frame as one file of Arrow streams, from which each map task reads its own. */
export async function frameInput(
  cluster: Cluster,
  frame: FrameData,
  { cores, batchRows, splitBytes }: { cores: number; batchRows: number; splitBytes: number | undefined },
): Promise<Input> {
  const length = Math.max(frame.labels.length, 1);
  const bytes = frameBytes(frame);
  const tasks = Math.max(splitBytes ? 1 : TASKS_PER_CORE * cores, bytes / (splitBytes ?? USUAL_SPLIT));
  const wanted = Math.ceil(length / tasks);
  // Whole batches, so that the mapper gets the same ones as it does inline.
  const step = batchRows === Infinity ? wanted : Math.ceil(wanted / batchRows) * batchRows;
  const streams = Array.from({ length: Math.ceil(length / step) }, (_, i) =>
    cluster.ipc.encode(slice(frame, i * step, (i + 1) * step)),
  );
  const upload = await cluster.session.upload(streams, '.arrows');
  let end = 0;
  const pieces = streams.map(({ length }, i): [string, FramePiece] => [
    String(i),
    { upload, offset: (end += length) - length, length, firstRow: i * step },
  ]);
  const query = `SELECT id AS source, X'' AS payload FROM range(0, ${pieces.length}, 1, ${pieces.length})`;
  return { pieces: new Map(pieces), query, bytes };
}
