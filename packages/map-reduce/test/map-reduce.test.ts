import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildFrame } from '@blockframe/testing';
import { applyGroupChunks } from '../src/index.ts';
import { bf, total } from './engine.ts';
import { traceJob } from './jobs/trace.ts';
import { expectedGroups, jobCases } from './model.ts';

const names = bf.frame({ text: ['name key', 'name', 'key', 'name', 'key name'] });
const splitWords = (batch) =>
  batch
    .col('text')
    .toArray()
    .flatMap((line) => line.split(' '))
    .map((word) => ({ word, count: 1 }));

class Total {
  count = 0;
  call(batch, { end }) {
    this.count += total(batch, 'count');
    if (end) return [{ word: batch.col('word').get(0), count: this.count }];
  }
}

const COUNTS = [
  { word: 'key', count: 3 },
  { word: 'name', count: 4 },
];
const rows = bf.frame({ k: ['b', 'a', null, 'b', 'a', 'b'], v: [1, 2, 3, 4, 5, 6] });
const failure = (job: Promise<unknown>) => job.then(() => expect.unreachable()).catch((error) => error);

test('a word-counting mapper and a class reducer give key 3 and name 4', async () => {
  expect((await names.mapReduce(splitWords, Total, { groupCols: ['word'] })).toRecords()).toEqual(COUNTS);
});

test('groups come in key order, and their rows by orderCols and then as they were', async () => {
  await fc.assert(
    fc.asyncProperty(jobCases, async (jobCase) => {
      const df = buildFrame(bf, jobCase.table).assign({ id: jobCase.table.a.values.map((_, id) => id) });
      const result = await bf.runJob(traceJob(jobCase.settings), df);
      expect(result.toRecords().map(({ ids }) => ids)).toEqual(expectedGroups(jobCase));
    }),
  );
});

describe('batches', () => {
  async function seen(kind: 'function' | 'class', options) {
    const calls: string[] = [];
    const note = (batch, { end }) => void calls.push(batch.col('v').toArray().join('') + (end ? '.' : ''));
    const stage =
      kind === 'function'
        ? note
        : class {
            call = note;
          };
    await rows.mapReduce(null, stage, { groupCols: 'k', ...options });
    return calls.join(' ');
  }

  test('a function gets its whole group unless reducerBatchRows is set', async () => {
    expect(await seen('function', { batchRows: 1 })).toBe('25. 146. 3.');
    expect(await seen('function', { reducerBatchRows: 2 })).toBe('25. 14 6. 3.');
  });

  test('a class gets batches, and `end` on the last', async () => {
    expect(await seen('class', { batchRows: 2 })).toBe('25. 14 6. 3.');
    expect(await seen('class', { batchRows: 1, reducerBatchRows: null })).toBe('25. 146. 3.');
  });

  test('many groups of many sizes each arrive once, and without the categories of all the others', async () => {
    const k = Array.from({ length: 40_000 }, (_, i) => (i % 2 ? 'k' + (i % 2000) : 'heavy'));
    const reducer = (group) => [{ rows: group.length, categories: group.data[0].values.length }];
    const result = await bf.frame({ k }, { dtypes: { k: 'category' } }).mapReduce(null, reducer);
    expect(result.toRecords().slice(1)).toEqual(new Array(1000).fill({ rows: 20, categories: 1 }));
    expect(result.col('rows').get(0)).toBe(20_000);
  });

  test('a mapper gets 1024 rows unless told otherwise', async () => {
    const df = bf.frame({ v: new Int8Array(2050) });
    const sizes = async (options) =>
      (await df.mapReduce((batch, { end }) => [{ n: batch.length, end }], null, options)).toColumns();
    expect(await sizes({})).toEqual({ n: [1024, 1024, 2], end: [false, false, true] });
    expect((await sizes({ batchRows: null })).n).toEqual([2050]);
    expect((await sizes({ batchRows: 1, mapperBatchRows: 1025 })).n).toEqual([1025, 1025]);
  });
});

describe('results', () => {
  test('the key is all the mapped columns by default', async () => {
    const result = await names.mapReduce(splitWords, (group) => [{ ...group.toRecords()[0], count: group.length }]);
    expect(result.toRecords()).toEqual(COUNTS);
  });

  test('without a reducer, rows are grouped only if the job says how', async () => {
    expect((await rows.mapReduce((batch) => batch)).equals(rows)).toBe(true);
    expect((await rows.mapReduce(null, null, { groupCols: 'k' })).col('v').toArray()).toEqual([2, 5, 1, 4, 6, 3]);
    expect((await names.mapReduce(splitWords, null, { groupCols: 'word', combiner: Total })).toRecords()).toEqual(
      COUNTS,
    );
  });

  test('dtypes widen across batches, and a key that a record lacks is missing', async () => {
    const made = [{ k: null }, { k: 2, x: 1 }, { k: 0.5, x: 'a' }, { x: 3 }, { k: 2 }];
    const df = bf.frame({ i: made.map((_, i) => i) });
    const mapper = (batch) => bf.frame([made[batch.col('i').get(0)]]);
    const result = await df.mapReduce(mapper, null, { groupCols: 'k', batchRows: 1 });
    expect(result.toColumns()).toEqual({ k: [0.5, 2, 2, NaN, NaN], x: ['a', 1, null, null, 3] });
  });

  test('a record may be reused after it is returned', async () => {
    const reused = [{ v: 0 }];
    const result = await rows.applyChunk((batch) => ((reused[0].v = batch.col('v').get(0)), reused), { batchRows: 2 });
    expect(result.col('v').toArray()).toEqual([1, 3, 5]);
  });

  test('labels follow the rows, come from a column, or count from 0', async () => {
    const big = (batch) => batch.filter(batch.col('v').gt(2));
    const labels = async (result) => (await result).index.toArray();
    expect(await labels(rows.applyChunk(big, { batchRows: 4 }))).toEqual([2, 3, 4, 5]);
    expect(await labels(rows.mapReduce(big, (group) => group, { groupCols: 'k' }))).toEqual([4, 3, 5, 2]);
    expect(await labels(rows.applyChunk(big, { ignoreIndex: true }))).toEqual([0, 1, 2, 3]);
    expect(await labels(names.mapReduce(splitWords, Total, { groupCols: 'word' }))).toEqual([0, 1]);
    expect(await labels(names.mapReduce(splitWords, Total, { groupCols: 'word', reducerIndex: 'word' }))).toEqual([
      'key',
      'name',
    ]);
    const first = (group) => group.head(1);
    expect(await labels(names.mapReduce(splitWords, first, { groupCols: 'word', mapperIndex: ['word'] }))).toEqual([
      'key',
      'name',
    ]);
  });

  test('declared dtypes are applied, and shape an empty result', async () => {
    const options = { groupCols: 'word', reducerDtypes: { word: 'category', count: 'uint8' } };
    expect((await names.mapReduce(splitWords, Total, options)).dtypes).toEqual(options.reducerDtypes);
    const empty = await names.head(0).mapReduce(splitWords, Total, options);
    expect([empty.length, empty.dtypes]).toEqual([0, options.reducerDtypes]);
    expect((await rows.applyChunk((batch) => batch.head(0))).dtypes).toEqual(rows.dtypes);
    expect((await rows.head(0).mapReduce(null, null, { groupCols: 'k' })).dtypes).toEqual(rows.dtypes);
  });

  test('applyChunk on groups follows the sort and dropna of groupby', async () => {
    const sums = async (sort, dropna) =>
      (
        await applyGroupChunks({ frame: rows, keys: ['k'], sort, dropna } as never, (group) => [
          { v: total(group, 'v') },
        ])
      ).toColumns().v;
    expect(await sums(true, true)).toEqual([7, 11]);
    expect(await sums(false, false)).toEqual([11, 7, 3]);
  });
});

describe('failures', () => {
  test('name the stage, the batch or the key, and the cause', async () => {
    const cause = new Error('bad value');
    const stage = async (batch) => {
      if (batch.col('v').toArray().includes(4)) throw cause;
    };
    expect(await failure(rows.applyChunk(stage, { batchRows: 2 }))).toMatchObject({
      code: 'STAGE_FAILED',
      stage: 'mapper',
      batch: 1,
      cause,
      message: 'The mapper failed on batch 1 (rows 2 to 3): bad value',
    });
    expect(await failure(rows.mapReduce(null, stage, { groupCols: 'k' }))).toMatchObject({
      key: ['b'],
      message: 'The reducer failed on the key { "k": "b" }: bad value',
    });
  });

  test('a value that does not fit its dtype is traced to its key', async () => {
    const reducer = (group) => [{ v: 20 * total(group, 'v') }];
    const error = await failure(
      rows.mapReduce(null, reducer, { groupCols: 'k', reducerDtypes: { v: 'int8' }, orderCols: 'v' }),
    );
    expect(error).toMatchObject({ key: ['a'], cause: { code: 'BAD_CAST' } });
  });

  test.each(['nothing', 'call', 'close', 'result'])('every instance is closed once when %s fails', async (fault) => {
    let log = '';
    class Logged {
      constructor() {
        log += '(';
      }
      call() {
        if (log === '()(' && fault === 'call') throw new Error('call');
        return log === '()(' && fault === 'result' ? (5 as never) : null;
      }
      async close() {
        log += ')';
        if (log === '()()' && fault !== 'nothing') throw new Error('close');
      }
    }
    const outcome = await rows.mapReduce(null, Logged, { groupCols: 'k', batchRows: 1 }).catch((error) => error);
    expect(log).toBe(fault === 'nothing' ? '()()()' : '()()');
    expect(outcome.cause?.message).toEqual(
      { call: 'call', close: 'close', result: expect.stringContaining('returned 5') }[fault],
    );
  });

  test.each([
    [null, Total, { combiner: Total }, 'BAD_JOB'],
    ['split', Total, {}, 'BAD_JOB'],
    [splitWords, Total, { groupCols: 'wrod' }, 'UNKNOWN_COLUMN'],
    [splitWords, Total, { orderCols: 'wrod' }, 'UNKNOWN_COLUMN'],
    [splitWords, Total, { reducerDtypes: { wrod: 'string' } }, 'UNKNOWN_COLUMN'],
    [splitWords, Total, { reducerDtypes: { word: 'strng' } }, 'UNKNOWN_DTYPE'],
    [splitWords, Total, { groupcols: 'word' }, 'BAD_OPTION'],
    [splitWords, Total, { batchRows: 0 }, 'BAD_OPTION'],
    [splitWords, Total, { orderCols: 'word', ascending: [true, false] }, 'BAD_OPTION'],
    [splitWords, Total, { combiner: () => [{ word: 'a', n: 1 }] }, 'BAD_RESULT'],
    [() => ({ word: 'a' }), Total, {}, 'STAGE_FAILED'],
    [() => [Promise.resolve({})], Total, {}, 'STAGE_FAILED'],
    [() => [{ word: new Map() }], Total, {}, 'BAD_DTYPE'],
  ])('bad job %# is refused', async (mapper, reducer, options, code) => {
    expect((await failure(names.mapReduce(mapper as never, reducer, options as never))).code).toBe(code);
  });
});

test('progress ends at the total of each stage', async () => {
  const events = [];
  await names.mapReduce(splitWords, Total, { onProgress: (event) => events.push(event) });
  expect(events).toContainEqual({ stage: 'map', done: 5, total: 5 });
  expect(events.at(-1)).toEqual({ stage: 'reduce', done: 7, total: 7 });
});

test('a timer can abort a job whose stages never wait', async () => {
  const spin = () => {
    for (const start = performance.now(); performance.now() - start < 1;);
  };
  const job = bf.frame({ v: new Int8Array(1e5) }).applyChunk(spin, { batchRows: 1, signal: AbortSignal.timeout(5) });
  expect((await failure(job)).name).toBe('TimeoutError');
});

test('a value is taken as it was when the stage returned it', async () => {
  const [seen, nested, time] = [[], { lengths: [] }, new Date(0)];
  const mapper = (batch, { end }) => {
    seen.push(batch.length);
    nested.lengths.push(batch.length);
    time.setTime(seen.length);
    return [{ seen, time, ...(seen.length > 1 && { nested }), end }];
  };
  const result = (
    await names.applyChunk((batch, context) => mapper(batch.head(1), context), { batchRows: 2 })
  ).toColumns();
  expect(result.seen).toEqual([[1], [1, 1], [1, 1, 1]]);
  expect(result.nested).toEqual([null, { lengths: [1, 1] }, { lengths: [1, 1, 1] }]);
  expect(result.time.map(Number)).toEqual([1, 2, 3]);
});

test('rows that close() returns are an error, not a loss', async () => {
  class Late {
    call() {}
    close = async () => [{ total: 1 }];
  }
  await expect(names.mapReduce(null, Late)).rejects.toThrow(/close\(\) returned rows.*when end is true/);
});

test('says how to return one record', () =>
  expect(names.applyChunk(() => ({ n: 1 }))).rejects.toThrow(/Put a single record in a list/));

test.each([{ signal: new AbortController() }, { onProgress: true }, { ascending: 'desc' }])('refuses %o', (options) =>
  expect(names.mapReduce(splitWords, Total, options)).rejects.toMatchObject({ code: 'BAD_OPTION' }),
);
