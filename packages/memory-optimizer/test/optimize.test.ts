import { createEngine } from '@blockframe/core';
import { columnBytes, columnFromValues, columnToArray, dtypeOf, sliceColumn } from '@blockframe/core/kit';
import { buildSeries, columnCases, ORDERED_DTYPES } from '@blockframe/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { conformColumn, memoryOptimizer, Optimizer } from '../src/index.ts';
import type { DecisionPass, RewritePass } from '../src/index.ts';

const bf = createEngine(memoryOptimizer());
const quiet = { onNotice() {} };
const one = (values: unknown[], options = {}) =>
  bf
    .frame({ x: values })
    .optimize({ ...quiet, ...options })
    .col('x');
const repeated = (values: unknown[], times = 50) => Array.from({ length: times }, () => values).flat();

describe('optimize', () => {
  test('keeps every value, never grows, and takes the bytes that the plan says', () => {
    fc.assert(
      fc.property(columnCases(), (c) => {
        const df = bf.frame({ x: buildSeries(bf, c) });
        const small = df.optimize({ dates: false });
        const [plan] = df.optimizationPlan({ dates: false }).columns;
        expect(small.col('x').toArray()).toEqual(c.values);
        expect(plan.after).toEqual({
          dtype: small.dtypes.x,
          storage: small.info().columns[0].storage,
          bytes: small.col('x').memoryUsage(),
        });
        expect(plan.after.bytes).toBeLessThanOrEqual(df.col('x').memoryUsage());
      }),
      { numRuns: 500 },
    );
  });

  test('gives integers the narrowest width', () => {
    const bounds = fc
      .constantFrom(7, 8, 15, 16, 31, 32)
      .chain((bits) => fc.constantFrom(2 ** bits, 2 ** bits - 1, -(2 ** bits), -(2 ** bits) - 1));
    fc.assert(
      fc.property(fc.array(bounds, { minLength: 1, maxLength: 3 }), (values) => {
        const fits = (bits: number) =>
          values.every((v) => v >= 0 && v < 2 ** bits) ||
          values.every((v) => v >= -(2 ** (bits - 1)) && v < 2 ** (bits - 1));
        expect(one(values).dtype).toMatch(`int${[8, 16, 32].find(fits) ?? 64}`);
      }),
    );
  });

  test('makes dates only of a column that is wholly ISO 8601', () => {
    expect(one(['2020-01-02', null, '2020-01-02T03:00+01:00']).toArray()).toEqual([
      new Date('2020-01-02'),
      null,
      new Date('2020-01-02T02:00Z'),
    ]);
    expect(one(['2020-01-02', '2020-02-30']).dtype).toBe('string');
    expect(one(['2020-01-02'], { dates: false }).dtype).toBe('string');
  });

  test('says why ambiguous dates stay text', () => {
    const codes: string[] = [];
    one(['03/04/2021'], { onNotice: ({ code }: { code: string }) => codes.push(code) });
    expect(codes).toEqual(['AMBIGUOUS_DATES']);
  });

  test('chooses categories by bytes, or by a given ratio', () => {
    expect(one(repeated(['elm', 'oak'])).dtype).toBe('category');
    expect(one(['elm', 'oak']).dtype).toBe('string');
    expect(one(['elm', 'oak'], { categoryRatio: 1 }).dtype).toBe('category');
    expect(one(repeated(['elm', 'oak']), { categoryRatio: 0.01 }).dtype).toBe('string');
  });

  test('stores repeated json once', () => {
    expect(one(repeated([[1, 2], { a: 1 }])).info().columns[0]).toMatchObject({ dtype: 'json', storage: 'dictionary' });
  });

  test('rounds floats only within a tolerance', () => {
    fc.assert(
      fc.property(
        fc.array(fc.double({ noNaN: true, noDefaultInfinity: true })),
        fc.constantFrom(1e-3, 1e-7),
        (values, tolerance) =>
          (one(values, { tolerance }).toArray() as number[]).every(
            (got, i) => Math.abs(got - values[i]) <= tolerance * Math.abs(values[i]),
          ),
      ),
    );
    expect([undefined, 1e-6, 1e-3].map((tolerance) => one([0.1], { tolerance }).dtype)).toEqual([
      'float64',
      'float32',
      'float16',
    ]);
  });

  test('fills gaps with a sentinel that is not a value', () => {
    const filled = one([200, null], { sentinel: -1 });
    expect([filled.dtype, filled.toArray()]).toEqual(['int16', [200, -1]]);
    expect(() => one([-1, null], { sentinel: -1 })).toThrow(/holds the sentinel/);
    expect(() => one([0.5, null], { sentinel: { x: -1 } })).toThrow(/for integers/);
  });

  test('suggests cleaning, and cleans only when asked', () => {
    const values = ['Yes', 'False', 'NONE', 'nul', null];
    expect(one(values).toArray()).toEqual(values);
    expect(bf.frame({ values }).optimizationPlan().columns[0].suggestions).toEqual([
      'The option clean would make it bool and turn "NONE", "nul" into gaps.',
    ]);
    expect(one(values, { clean: true }).toArray()).toEqual([true, false, null, null, null]);
    expect(one(['no', 'maybe', 'N/A'], { clean: ['x'] }).toArray()).toEqual(['no', 'maybe', null]);
  });

  test('obeys dtype overrides, and refuses one that loses a value', () => {
    expect(one([1, 2], { dtypes: { x: 'float64' } }).dtype).toBe('float64');
    expect(one(repeated(['2020-01-02']), { dtypes: { x: 'string' } }).dtype).toBe('string');
    expect(() => one([300], { dtypes: { x: 'int8' } })).toThrow(/does not fit/);
  });

  test.each([
    { tolerence: 1 },
    { tolerance: -1 },
    { sentinel: 0.5 },
    { clean: ['y'] },
    { skip: ['nothing'] },
    { plan: {} },
  ])('refuses %j', (options) => {
    expect(() => one([1], options)).toThrow(expect.objectContaining({ name: 'BlockframeError' }));
  });

  test('keeps no view of a larger buffer', () => {
    const many = Array.from({ length: 5000 }, (_, i) => i + 0.1);
    const [numbers, texts] = bf
      .frame({ many, text: many.map(String) })
      .slice(10, 20)
      .optimize().data;
    expect((numbers.values as Float64Array).buffer.byteLength).toBe(80);
    expect((texts.values as unknown as { chunks: { bytes: Uint8Array }[] }).chunks[0].bytes.buffer.byteLength).toBe(40);
  });

  test("runs a plugin's passes", () => {
    const lower: RewritePass = {
      reason: 'Case is noise.',
      rewrite: (column) => columnFromValues(columnToArray(column).map((text) => String(text).toLowerCase())),
    };
    const rows: DecisionPass<number> = {
      gather: (column) => column.length,
      merge: (counts) => counts.reduce((a, b) => a + b),
      decide: (_, count) => ({ change: { dictionary: true, categorical: true }, reason: `${count} rows.` }),
    };
    const df = bf.use({ name: 'mine', passes: { lower, rows } }).frame({ x: ['A', 'b'] });
    expect(df.optimize().toColumns().x).toEqual(['a', 'b']);
    expect(df.optimizationPlan().columns[0].steps.map((step) => step.reason)).toEqual(['Case is noise.', '2 rows.']);
  });
});

describe('a plan', () => {
  const planOf = (values: unknown[], options = {}) =>
    JSON.parse(JSON.stringify(bf.frame({ x: values }).optimizationPlan(options)));

  test('loses nothing of any later data', () => {
    fc.assert(
      fc.property(columnCases(), columnCases(), (first, later) => {
        const plan = JSON.parse(
          JSON.stringify(bf.frame({ x: buildSeries(bf, first) }).optimizationPlan({ dates: false })),
        );
        const got = bf
          .frame({ x: buildSeries(bf, later) })
          .optimize({ plan })
          .col('x')
          .toArray();
        const comparable = (value: unknown) =>
          typeof value === 'bigint' && Number.isSafeInteger(Number(value)) ? Number(value) : (value ?? NaN);
        expect(got.map(comparable)).toEqual(later.values.map(comparable));
      }),
      { numRuns: 500 },
    );
  });

  test.each([
    [[1000], [1], 'int16'],
    [[1], [200], 'int16'],
    [[1], [0.5], 'float64'],
    [[0.5], [70000.5], 'float32'],
    [[1], [null], 'int8'],
    [repeated(['a']), ['b'], 'category'],
    [['2020-01-01'], ['soon'], 'string'],
    [['soon'], ['2020-01-01'], 'string'],
  ])('made for %j gives %j the dtype %s', (first, later, dtype) => {
    expect(one(later, { plan: planOf(first) }).dtype).toBe(dtype);
  });
});

describe('profiles of chunks', () => {
  function inChunks(column: ReturnType<typeof columnFromValues>, size: number) {
    const optimizer = new Optimizer(bf, { dates: false });
    const starts = Array.from({ length: Math.max(Math.ceil(column.length / size), 1) }, (_, i) => i * size);
    const chunks = starts.map((start) =>
      optimizer.profile('x', sliceColumn(column, start, Math.min(start + size, column.length))),
    );
    const profile = optimizer.merge(structuredClone(chunks.map((chunk) => chunk.profile)));
    const plan = optimizer.decide('x', profile);
    return {
      profile,
      plan,
      column: conformColumn(
        chunks.map((chunk) => optimizer.pack('x', chunk)),
        plan.target,
        'x',
      ),
    };
  }

  test('give the plan and the column of the whole', () => {
    fc.assert(
      fc.property(columnCases({ dtypes: [...ORDERED_DTYPES, 'json'] }), fc.integer({ min: 1, max: 40 }), (c, size) => {
        const { column } = buildSeries(bf, c);
        const chunked = inChunks(column, size);
        expect(chunked.plan).toEqual(inChunks(column, 1e9).plan);
        expect(columnToArray(chunked.column)).toEqual(c.values);
        expect([dtypeOf(chunked.column), columnBytes(chunked.column)]).toEqual([
          chunked.plan.after.dtype,
          chunked.plan.after.bytes,
        ]);
      }),
      { numRuns: 500 },
    );
  });

  test('stay bounded, and agree, for very many distinct texts', () => {
    const column = columnFromValues(Array.from({ length: 300_000 }, (_, i) => `id-${i}`));
    const { plan, profile } = inChunks(column, 70_000);
    expect(plan).toEqual(inChunks(column, 1e9).plan);
    expect(plan.after.dtype).toBe('string');
    expect(profile.distinct!.keys.byteLength).toBeLessThan(1.6e6);
  });
});

test('memory reports count values, codes, gaps and labels', () => {
  const df = bf
    .frame({ a: Int16Array.of(1, 2), b: ['é', null], c: Int16Array.of(3, 4) }, { index: [5, 7] })
    .consolidate();
  expect(df.memoryUsage().index.toArray()).toEqual(['Index', 'a', 'b', 'c']);
  expect(df.memoryUsage().toArray()).toEqual([16, 4, 14, 4]);
  expect(df.col('a').memoryUsage({ index: false })).toBe(4);
  expect(df.info()).toMatchObject({
    bytes: 38,
    dtypes: [{ dtype: 'string' }, { dtype: 'int16', columns: 2, bytes: 8 }],
  });
  expect(String(df.info())).toContain('2 rows x 3 columns in 2 blocks: 38 B');
});

describe('a plan for later data', () => {
  const planFor = (values: unknown[], options = {}) => bf.frame({ x: values }).optimizationPlan(options);

  test('gives up nanoseconds for a date that they cannot reach', () => {
    const plan = planFor(['2020-01-01T00:00:00.123456789Z']);
    expect(one(['9999-01-01', null], { plan }).toArray()).toEqual([new Date('9999-01-01'), null]);
  });

  test('fills gaps with the sentinel though the first data had none', () => {
    const plan = planFor([1, 200], { sentinel: -1 });
    expect(one([200, null], { plan }).toArray()).toEqual([200, -1]);
    expect(one([null], { plan }).toArray()).toEqual([-1]);
    expect(one([200], { plan }).dtype).toBe('uint8');
    expect(() => one([-1, null], { plan })).toThrow(/holds the sentinel/);
  });
});
