import fc from 'fast-check';
import { expect, test } from 'vitest';
import { engine } from 'blockframe';
import { loadIpcCodec } from '@blockframe/io-arrow';
import { collectParts, planJob } from '@blockframe/map-reduce';
import { buildFrame, tableCases } from '@blockframe/testing';
import { fetchResult } from '../src/result.ts';
import { SCHEMA } from '../src/rows.ts';
import type { Row } from '../src/rows.ts';
import { runStep } from '../src/worker/tasks.ts';

const ipc = await loadIpcCodec();

async function rowsOf(job: object, step: object, input: [source: string, payload: Uint8Array][]) {
  async function* sources() {
    for (const source of new Set(input.map(([source]) => source))) {
      const payloads = input
        .filter(([own]) => own === source)
        .map(([, bytes]) => Buffer.from(bytes).toString('base64'));
      yield [source, [payloads]];
    }
  }
  const rows: Row[] = [];
  for await (const row of runStep({ engine, job, ipc }, step as never, sources() as never)) rows.push(row);
  return rows;
}

/** The steps of a job, with a sort for Spark's shuffle. Each part is a file, and the last is mapped first. */
async function runSteps(job: object, parts: object[], partitions: number, pieceCount = parts.length) {
  const plan = planJob(job);
  const work = { params: {}, budget: 1 << 20, resultBytes: 200, tagged: partitions > 1, pieceCount };
  const pieces = new Map(parts.map((_, i) => [`${i}`, { file: { path: 'a.arrows', format: 'arrows', options: {} } }]));
  const step = { kind: 'map', pieces, parts: plan.reducer ? [...Array(partitions).keys()] : [], ...work };
  let rows = await rowsOf(job, step, parts.map((part, i) => [`${i}`, ipc.encode(part as never)]).reverse() as never);
  if (plan.reducer) {
    rows.sort(
      (a, b) => a.part - b.part || +(a.seq !== SCHEMA) - +(b.seq !== SCHEMA) || a.piece - b.piece || a.seq - b.seq,
    );
    const shuffled = rows.map(({ part, seq, payload }) => [
      `${part} ${seq === SCHEMA ? 'schemas' : 'blocks'}`,
      payload,
    ]);
    rows = await rowsOf(job, { kind: 'reduce', ...work }, shuffled as never);
  }
  return collectParts(
    engine,
    fetchResult({ engine, ipc, rows: () => rows } as never, { outline: plan, pieceCount, query: '' }, undefined),
  );
}

const JOBS = [
  { mapper: (batch) => batch.toRecords() },
  { groupCols: 'key', orderCols: 'value', ascending: false },
  { groupCols: 'key', reducer: (group) => group.head(2), ignoreIndex: true },
  { reducer: (group) => [{ rows: group.length }] },
];

test('the steps give the inline result for any dtypes, pieces and partitions', async () => {
  const tables = tableCases({ key: {}, value: {} });
  await fc.assert(
    fc.asyncProperty(
      tables,
      fc.constantFrom(...JOBS),
      fc.nat(30),
      fc.integer({ min: 1, max: 3 }),
      async (table, job, cut, partitions) => {
        const df = buildFrame(engine, table);
        fc.pre(!Object.values(df.dtypes).includes('object'));
        const parts = [df.slice(0, cut), df.slice(cut)].map((part) => part.resetIndex({ drop: true }));
        const [result, expected] = [await runSteps(job, parts, partitions), await engine.runJob(job, df)];
        expect(result.toColumns()).toEqual(expected.toColumns());
        if (!job.mapper) expect(result.dtypes).toEqual(expected.dtypes);
      },
    ),
    { numRuns: 60 },
  );
});

test.each(JOBS.slice(0, 2))('a piece that Spark passes over is an error', async (job) => {
  const df = engine.frame({ key: [1], value: [2] });
  await expect(runSteps(job, [df], 2, 2)).rejects.toMatchObject({ code: 'FILE_CHANGED' });
});
