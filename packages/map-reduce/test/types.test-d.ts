import { expectTypeOf } from 'vitest';
import { createEngine } from '@blockframe/core';
import type { Frame, OpenSchema } from '@blockframe/core';
import { mapReducePlugin } from '../src/index.ts';
import { runJob } from '../src/node.ts';

const bf = createEngine(mapReducePlugin());
const df = bf.frame({ text: ['a'], n: [1] });

class Total {
  call(batch: Frame, { end }: { end: boolean }) {
    if (end) return [{ rows: batch.length }];
  }
}

const result = await df.mapReduce(
  (batch) => {
    expectTypeOf(batch.col('n').toArray()).toEqualTypeOf<number[]>();
    return batch.applyChunk((inner) => inner);
  },
  bf.withRunningOptions({ cpu: 2 }, Total),
);
await result.applyChunk((batch) => batch.select('anything'));

const anyFrame = (batch: Frame<OpenSchema, (typeof bf)['$plugins']>) => batch.col('text').toArray();
await df.mapReduce(anyFrame, Total);
await df.applyChunk(Total);

const job = bf.defineJob({
  params: { least: 1 },
  mapper(batch, { params }) {
    expectTypeOf(params).toEqualTypeOf<{ least: number }>();
    return batch.applyChunk(() => undefined);
  },
  reducer: Total,
});
(await bf.runJob(job, df)).col('rows');
(await runJob(bf, job, ['a.csv'])).col('rows');
expectTypeOf(await runJob(bf, 'job.ts', df, { out: 'a.csv' })).toBeVoid();

// @ts-expect-error a misspelt column
await df.mapReduce((batch) => batch.select('txet'));
// @ts-expect-error a stage returns a frame, records or nothing
await df.applyChunk(() => 5);
// @ts-expect-error a misspelt option
await df.mapReduce(null, Total, { groupcols: 'text' });
