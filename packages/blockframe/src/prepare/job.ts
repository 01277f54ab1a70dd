import type { AnyEngine, FrameData } from '@blockframe/core';
import { deliverNotices } from '@blockframe/core/kit';
import { info } from '@blockframe/memory-optimizer';
import type { Frame } from '../types.ts';
import type { Chunk } from './chunk.ts';
import type { Input } from './inputs/input.ts';
import type { PrepareOptions } from './options.ts';
import { partRows, partsOf } from './parts.ts';
import { reportOn } from './report.ts';
import type { PrepareReport } from './report.ts';
import type { Runtime } from './runtime.ts';
import { Survey } from './survey.ts';

/** The report, and the table. */
export interface Prepared extends PrepareReport {
  readonly frame: Frame;
}

/** Hands each chunk's malformed rows over as it passes. Only now is it sure that none will be read again. */
function* handingOver(chunks: Iterable<Chunk>, { onBadRow }: PrepareOptions): Generator<Chunk> {
  let offset = 0;
  for (const chunk of chunks) {
    for (const bad of chunk.setAside) onBadRow!(bad.row === undefined ? bad : { ...bad, row: offset + bad.row });
    offset += chunk.rows;
    yield chunk;
  }
}

/** Surveys the input, settles the plan, then builds the table or streams it to `write`. */
export async function runPrepare(
  engine: AnyEngine,
  input: Input,
  options: PrepareOptions,
  runtime: Runtime,
  write?: (parts: AsyncIterable<FrameData>) => Promise<void>,
): Promise<Prepared | PrepareReport> {
  try {
    const survey = new Survey(engine, input, options, runtime);
    const report = reportOn(await survey.run(), survey.optimizer);
    deliverNotices(report.notices, options.onNotice);
    const { plan, rows } = report;
    const chunks = handingOver(runtime.store.drain(), options);
    if (options.reportOnly) {
      while (!chunks.next().done) options.signal?.throwIfAborted();
      return report;
    }
    if (!write) {
      const [frame] = [...partsOf(engine, chunks, plan, Infinity, input.labels)];
      const columns = info(frame).columns.map(({ name, dtype, storage, bytes }) => ({ name, dtype, storage, bytes }));
      return {
        ...report,
        columns,
        bytesAfter: columns.reduce((total, { bytes }) => total + bytes, 0),
        frame: frame as Frame,
      };
    }
    const parts = async function* (): AsyncGenerator<FrameData> {
      let written = 0;
      for (const part of partsOf(engine, chunks, plan, partRows(plan), input.labels)) {
        yield part;
        written += part.labels.length;
        options.onProgress?.({ stage: 'write', fraction: rows === 0 ? 1 : written / rows, rows: written });
        options.signal?.throwIfAborted();
      }
    };
    await write(parts());
    return report;
  } finally {
    runtime.store.clear();
  }
}
