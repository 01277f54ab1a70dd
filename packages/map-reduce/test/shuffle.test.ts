import { deserialize, serialize } from 'node:v8';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildFrame, columnCases, buildSeries, ORDERED_DTYPES } from '@blockframe/testing';
import { coordinate } from '../src/executors/coordinator.ts';
import { answerTask } from '../src/executors/tasks.ts';
import {
  collectParts,
  packFrame,
  parseSize,
  partitionIds,
  sortBlocks,
  stackFrames,
  tasksAtOnce,
  unpackFrame,
} from '../src/index.ts';
import { bf } from './engine.ts';
import { traceJob } from './jobs/trace.ts';
import { expectedGroups, jobCases } from './model.ts';

const byKey = { groupCols: ['k'], orderCols: [], ascending: [] };

function memoryStore() {
  const blocks = new Map<string, Buffer>();
  const store = {
    written: 0,
    write(block) {
      blocks.set(String(++store.written), serialize(block));
      return String(store.written);
    },
    read: (name) => deserialize(blocks.get(name)!),
    remove: (name) => void blocks.delete(name),
  };
  return store;
}

test('tasks agree with the model for any number of workers and any memory limit', async () => {
  const store = memoryStore();
  await fc.assert(
    fc.asyncProperty(
      jobCases,
      fc.integer({ min: 1, max: 3 }),
      fc.constantFrom(1, 2000, 2 ** 30),
      async (jobCase, size, memoryLimit) => {
        const job = traceJob(jobCase.settings);
        const input = buildFrame(bf, jobCase.table).assign({ id: jobCase.table.a.values.map((_, id) => id) });
        const pool = {
          size,
          run: async (message) => structuredClone(await answerTask(bf, job, structuredClone(message), { store })),
        };
        const result = await collectParts(
          bf,
          coordinate({ engine: bf, input, params: {} } as never, pool, { memoryLimit, store }),
        );
        expect(result.toRecords().map(({ ids }) => ids)).toEqual(expectedGroups(jobCase));
      },
    ),
  );
  expect(store.written).toBeGreaterThan(0);
});

test('runs that were spilled before a key became json are sorted again', async () => {
  const blocks = [[10, 9], [9, 100], ['a'], [10]].map((k) => bf.frame({ k }));
  const sorted = [];
  for await (const { frame } of sortBlocks(blocks, byKey, { budget: 1, store: memoryStore() })) sorted.push(frame);
  expect(stackFrames(sorted).toColumns().k).toEqual(['a', 10, 10, 100, 9, 9]);
});

test('a key has one partition, whatever its dtype and storage', () => {
  const idsOf = (k) => [...partitionIds(bf.frame({ k }), byKey, 1009)];
  fc.assert(
    fc.property(columnCases({ dtypes: ORDERED_DTYPES }), (column) => {
      expect(idsOf(buildSeries(bf, column))).toEqual(column.values.flatMap((value) => idsOf([value])));
    }),
  );
  expect(idsOf([1, 'a', true, null, 2n ** 60n])).toEqual([[1n], ['a'], [true], [NaN], [2n ** 60n]].flatMap(idsOf));
  expect(idsOf([-0])).toEqual(idsOf([0]));
});

test('whole numbers spread evenly over the partitions', () => {
  const sizes = new Array(8).fill(0);
  for (const id of partitionIds(bf.frame({ k: Array.from({ length: 8000 }, (_, i) => i) }), byKey, 8)) sizes[id]++;
  expect(Math.min(...sizes)).toBeGreaterThan(900);
});

test('a packed frame survives a clone', () => {
  fc.assert(
    fc.property(columnCases(), (column) => {
      const df = bf.frame({ k: buildSeries(bf, column) });
      const copy = unpackFrame(bf, structuredClone(packFrame(df)));
      expect([copy.dtypes, copy.toColumns()]).toEqual([df.dtypes, df.toColumns()]);
    }),
  );
  const urls = bf.frame({ k: [new URL('https://example.com/')] }, { dtypes: { k: 'url' } });
  expect(unpackFrame(bf, structuredClone(packFrame(urls))).toColumns()).toEqual(urls.toColumns());
});

test('a packed slice carries none of the other rows', () => {
  const df = bf.frame({ n: new Float64Array(1e4), text: Array.from({ length: 1e4 }, String) }).slice(5000, 5001);
  const [n, text] = packFrame(df).data;
  expect([n.values.buffer.byteLength, text.values.chunks[0].bytes.buffer.byteLength]).toEqual([8, 9]);
});

test('an object that a clone would strip of its class is refused', () => {
  class Point {}
  expect(() => packFrame(bf.frame({ k: [new Map([[1, new Point()]])] }))).toThrow(/"k" holds an instance of "Point"/);
});

test('running options bound the tasks by cores and by memory', () => {
  expect(tasksAtOnce({ cpu: 3, memory: 0 }, 8, 100)).toBe(2);
  expect(tasksAtOnce({ cpu: 0.5, memory: 30 }, 8, 100)).toBe(3);
  expect(tasksAtOnce({ cpu: 16, memory: 0 }, 8, 100)).toBe(1);
  expect(() => bf.withRunningOptions({ memory: 4 }, () => null)).toThrow(/"4GB"/);
});

test('sizes are bytes or have a unit', () => {
  expect([10, '10', '2kb', '1.5 GiB', '256M'].map((size) => parseSize('size', size))).toEqual([
    10,
    10,
    2048,
    1.5 * 2 ** 30,
    2 ** 28,
  ]);
  for (const size of ['lots', '', -1, NaN, '0MB']) expect(() => parseSize('size', size)).toThrow(/must be a size/);
});
