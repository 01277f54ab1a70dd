import { createEngine } from '@blockframe/core';
import { memoryOptimizer } from '@blockframe/memory-optimizer';
import { expect, it } from 'vitest';
import { checkPlugin } from '../src/index.ts';

const base = createEngine(memoryOptimizer());
const method = (it) => [{ series: { it } }, { series: { it: { values: [1, null, 1] } } }];
const lossy = { extensions: ['.x'], read: async (engine) => engine.frame({ a: [1] }), write: async function* () {} };

it.each([
  [[{ series: { it: (s) => s } }, {}], /Give a sample/],
  [method((s) => s.column.values.length), /same answer in dictionary storage/],
  [method((s) => s.column.values.fill(7)), /must not change its input/],
  [method((s) => base.series(s.toArray())), /its input's engine/],
  [[{ reducers: { it: { reduce: (s) => s.toArray()[0].valueOf() } } }, {}], /reducers.it: Cannot read/],
  [
    [{ dtypes: { it: { name: 'it', base: 'int64', encode: Math.round, decode: Number } } }, { dtypes: { it: [0.4] } }],
    /give back/,
  ],
  [[{ formats: { it: lossy } }, { formats: { it: { a: [1, 2] } } }], /must read back/],
  [
    [
      { passes: { it: { reason: '', rewrite: (column) => base.series(Array(column.length).fill(0)).column } } },
      { passes: { it: { a: [5] } } },
    ],
    /keep every value/,
  ],
  [
    [{ passes: { it: { reason: '', rewrite: (column) => column } } }, { passes: { it: { a: [5] } } }],
    /that it changes/,
  ],
])('names the rule that a plugin breaks (%#)', async ([contributions, samples], message) => {
  await expect(checkPlugin(base, { name: 'broken', ...contributions }, samples)).rejects.toThrow(message);
});
