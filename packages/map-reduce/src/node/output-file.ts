import type { EngineCore, FrameData } from '@blockframe/core';
import { lookUp, makeFrame, rangeLabels } from '@blockframe/core/kit';
import { formatOf } from '@blockframe/io';
import type { FileOptions } from '@blockframe/io';
import { frameBytes } from '../shuffle/blocks.ts';
import { stackFrames } from '../schema.ts';

/** A part becomes a row group or a record batch, and small ones compress badly. */
const PART_BYTES = 1 << 23;

/** Refuses an unknown format now, not after the job has run. */
export function checkOutput(engine: EngineCore, out: string, { format }: FileOptions): void {
  lookUp(engine.registry, 'formats', format ?? formatOf(engine, out));
}

/** A result in parts of a good size for a file, and of the engine whose formats are to write them. */
export async function* forFormat(engine: EngineCore, parts: AsyncIterable<FrameData>): AsyncGenerator<FrameData> {
  let waiting: FrameData[] = [];
  let bytes = 0;
  let rows = 0;
  const take = (): FrameData => {
    const { columns, data, labels } = stackFrames(waiting);
    waiting = [];
    bytes = 0;
    rows += labels.length;
    return makeFrame(engine, columns, data, labels.column ? labels : rangeLabels(labels.length, rows - labels.length));
  };
  for await (const part of parts) {
    waiting.push(part);
    bytes += frameBytes(part);
    if (bytes >= PART_BYTES) yield take();
  }
  if (waiting.length > 0) yield take();
}
