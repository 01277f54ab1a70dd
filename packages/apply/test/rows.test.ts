import { execFileSync } from 'node:child_process';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Frame, OpenSchema, Unchecked } from '@blockframe/core';
import { buildFrame, NUMBER_DTYPES, tableCases } from '@blockframe/testing';
import { sourceOf } from '../src/sources.ts';
import { bf, cycle, LONG, thrownBy, withCode } from './engine.ts';

type Any = Frame<OpenSchema, (typeof bf)['$plugins']>;
const compile = (source: string) => new Function(`return ${source}`)() as (row: Unchecked) => Unchecked;

const keysRead = (callback: (row: unknown) => unknown) => sourceOf(callback).proofs.keysRead;

const frames = fc
  .tuple(tableCases({ a: { dtypes: NUMBER_DTYPES }, b: { dtypes: ['int64'] }, c: {} }), fc.constantFrom(0, 0, 0, 1400))
  .map(([table, length]) => {
    const df = buildFrame(bf, table) as Any;
    return length ? df.take(cycle([...Array(df.length).keys()], length)) : df;
  });

const PROVED: [string, string[]][] = [
  ['(r) => r.b % 3 ? r.a * r.b : r.b', ['b', 'a']],
  ['({ a, c: other = 1 }) => a + typeof other', ['a', 'c']],
  ['function (r) { const { a } = r; return [1].map(() => r?.["b"] + a)[0]; }', ['a', 'b']],
  ['({ m(r) { return r[`c`]; } }).m', ['c']],
  ['(r, k = r.a) => ({ r: k }).r', ['a']],
  ['(r) => r.a.toFixed(1)', ['a']],
  ['() => 1', []],
];
const UNPROVED = [
  '(r) => r',
  '(r) => ({ r })',
  '(r) => Object.keys(r).length',
  '(r) => r["abc"[2]]',
  '(r) => "c" in r',
  '(r) => r.hasOwnProperty("c")',
  '(r) => (r?.hasOwnProperty)("c")',
  '(r) => r.valueOf``.c',
  '(r) => eval("r.c")',
  '(r) => { let a; return ({ a } = r).c; }',
  '(r) => { const { a, ...rest } = r; return rest.c; }',
  '(r) => { r = { ...r }; return r.c; }',
  '(r) => { r.a++; return r.a; }',
  '(r) => { [r.a] = [1]; return r.a; }',
  '(r) => { ({ x: r.a } = { x: 1 }); return r.a; }',
  '(r) => delete r.a',
  '(r) => [{ a: 1 }].map((r) => r.a)[0]',
  '({ ["abc"[2]]: c }) => c',
  '({ a, ...rest }) => rest.c',
  '(r = {}) => r.c',
  '(...all) => all[0].c',
  'function () { return arguments[0].c; }',
  'function self(r) { return self.arguments[0].c; }',
  'function (r) { with (r) return c; }',
  '((r) => r.c).bind(null)',
  'new Proxy((r) => r.c, {})',
  'Object.keys',
];

test.each(PROVED)('%s reads only %j', (source, keys) => expect(keysRead(compile(source))).toEqual(new Set(keys)));
test.each(UNPROVED)('%s proves nothing', (source) => expect(keysRead(compile(source))).toBeUndefined());

test('a function cannot lie about its source', () => {
  expect(keysRead(Object.assign(compile('(r) => r.a'), { toString: () => '(r) => r.b' }))).toEqual(new Set('a'));
});

test('apply, filter and assign agree with a plain loop over records', () => {
  const sources = fc.oneof(fc.constantFrom(...PROVED.map(([source]) => source)), fc.constantFrom(...UNPROVED.slice(2)));
  fc.assert(
    fc.property(frames, sources.map(compile), (df, callback) => {
      const want = df.toRecords().map((row) => callback(row));
      expect(df.apply(callback, { axis: 1 }).toArray()).toEqual(bf.series(want).toArray());
      expect(df.assign({ z: callback }).col('z').toArray()).toEqual(bf.series(want).toArray());
      expect(df.filter(callback).index.toArray()).toEqual(df.index.toArray().filter((_, i) => want[i]));
    }),
  );
});

test('expanded records are the frame that those records make', () => {
  const record = fc.constantFrom<object>(
    { x: 1, y: true },
    { x: 0.5, y: null },
    { x: 'a', y: false },
    { y: true, x: 2 },
    { z: 'é' },
    {},
    [1, 'b'],
    [true],
    { 0: 2, 1: 'c' },
  );
  const runs = fc.array(fc.tuple(record, fc.constantFrom(1, 2, 4096)), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(runs, (parts) => {
      const records = parts.flatMap(([value, length]) => cycle([value], length));
      const got = bf
        .frame({ i: records.map((_, i) => i) })
        .apply((row) => records[row.i], { axis: 1, resultType: 'expand' });
      const want = bf.frame(records.map((record) => ({ ...record })));
      expect([got.columns, got.equals(want)]).toEqual([want.columns, true]);
    }),
  );
});

test.each([
  '(r) => ({ x: r.i % 2 ? "a" : r.i, 1: r.i > 3, x2: null, ["y"]: r.i / 2, x2: [r.i] })',
  '({ i }) => { const half = i / 2; return { half, odd: i % 2 === 1 || null }; }',
  '({ i }) => { if (i === 4100) return { z: 1 }; return { x: i }; }',
  '({ i }) => ({ x: i, ...(i > 4100 && { z: 1 }) })',
  '({ i }) => ({ [i > 4100 ? "z" : "x"]: i })',
  '({ i }) => ({ __proto__: null, x: i })',
])('%s expands to the frame of its records', (source) => {
  const df = bf.frame({ i: [...Array(LONG).keys()] });
  const got = df.apply(compile(source), { axis: 1, resultType: 'expand' });
  const want = bf.frame(df.toRecords().map(compile(source)));
  expect([got.columns, got.equals(want)]).toEqual([want.columns, true]);
});

test.each([2, 20, LONG])('with %i rows, odd names are safe and each row is its own', (length) => {
  const names = ['__proto__', 'a"b', 'c\nd', '\u2028', '${x}', '*/', 'constructor'];
  const df = bf.frame(Object.fromEntries(names.map((name, i) => [name, cycle([i, 9], length)])));
  const kept: Record<string, number>[] = [];
  df.apply((row) => kept.push(row), { axis: 1 });
  expect(kept.slice(0, 2).map(Object.entries)).toEqual([
    names.map((name, i) => [name, i]),
    names.map((name) => [name, 9]),
  ]);
  const plain = df.drop('constructor');
  expect(plain.apply((row) => row, { axis: 1, resultType: 'expand' }).equals(plain)).toBe(true);
});

test.each([2, LONG])('with %i rows, a function cannot change the frame', (length) => {
  const make = () => bf.frame({ a: cycle([1.5, 2], length), j: cycle([[1]], length), d: cycle([new Date(0)], length) });
  const df = make().asStorage({ j: 'dictionary', d: 'dictionary' });
  const seen = df.apply((row) => row.j!.push(0) + row.d!.setTime(+row.d! + 1), { axis: 1 });
  expect(seen.unique().toArray()).toEqual([3]);
  for (const axis of [0, 1] as const) df.apply((values) => values.fill(0)[0], { axis, raw: true, columns: ['a'] });
  expect(df.equals(make())).toBe(true);
  expect(thrownBy(() => df.apply(() => 0, { raw: true }))).toMatchObject(withCode('BAD_DTYPE', { column: 'j' }));
});

test('raw rows are the numbers of the records', () => {
  fc.assert(
    fc.property(frames, (df) => {
      const got = df.apply((values, k) => values[0] - values[1] * k, {
        axis: 1,
        raw: true,
        columns: ['a', 'b'],
        args: [2],
      });
      expect(got.toArray()).toEqual(df.toRecords().map(({ a, b }) => a - b * 2));
    }),
    { numRuns: 30 },
  );
});

test('results of two kinds, or of the wrong width, are refused at their row', () => {
  const df = bf.frame({ a: [0, 1], b: [2, 3] });
  const mixed = () => df.apply((row) => (row.a ? 5 : { x: 1 }), { axis: 1, resultType: 'expand' });
  expect(thrownBy(mixed)).toMatchObject(withCode('BAD_RESULT', { row: 1 }));
  expect(thrownBy(() => df.apply(() => [1], { axis: 1, resultType: 'broadcast' }))).toMatchObject(
    withCode('BAD_RESULT', { row: 0 }),
  );
  expect(() => df.apply(() => 1, { axis: 1, resultType: 'widen' as never })).toThrow(/"expand", "reduce", "broadcast"/);
});

test('the answers are the same without code generation or WebAssembly', () => {
  const contents = `
    import { createEngine } from '@blockframe/core';
    import { applyPlugin } from '../src/index.ts';
    const a = Array.from({ length: ${LONG} }, (_, i) => (i % 7 ? i : null));
    const df = createEngine(applyPlugin()).frame({ a, w: a.map(String) });
    const rows = df.apply((r) => ({ x: r.a % 3, y: r.w + '!' }), { axis: 1, resultType: 'expand' });
    console.log(JSON.stringify([rows.dtypes, rows, df.col('a').apply(Math.sqrt), df.col('w').str.title(),
      df.col('a').map(new Map([[1, 2], [4, 5]])), df.col('w').map((w) => 'é' + w).str.upper().str.endswith('9')]));`;
  const tsconfig = `${import.meta.dirname}/../../../tsconfig.json`;
  const [{ text }] = buildSync({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    write: false,
    tsconfig,
  }).outputFiles;
  const run = (...flags: string[]) => execFileSync(process.execPath, flags, { input: text, encoding: 'utf8' });
  const normal = run();
  expect(normal).toContain('{"x":2,"y":"4199!"}');
  expect(run('--disallow-code-generation-from-strings')).toBe(normal);
  expect(run('--import', 'data:text/javascript,delete globalThis.WebAssembly')).toBe(normal);
});
