import { createEngine } from '@blockframe/core';
import { makeColumn, makeFrame } from '@blockframe/core/kit';
import { ALL_DTYPES, buildFrame, tableCases } from '@blockframe/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { assembleParquet, encodeRowGroup, ioArrow, loadIpcCodec } from '../src/index.ts';
import { bf, collect, contents, FORMATS, writeParts } from './formats.ts';

const saved = { dtypes: ALL_DTYPES.filter((dtype) => dtype !== 'object') };
const tables = tableCases({ a: saved, 'b.c': saved, é: saved }).map(
  (table) => buildFrame(bf, table) as ReturnType<typeof bf.frame>,
);
const times = <T>(length: number, value: (row: number) => T) => Array.from({ length }, (_, row) => value(row));

describe.each(FORMATS)('$name', ({ name, write, read }) => {
  const survives = async (df: Parameters<typeof write>[0]) => {
    expect(contents(await read(await write(df)))).toEqual(contents(df));
  };

  test('keeps every dtype, gap, label and storage', () =>
    fc.assert(
      fc.asyncProperty(tables, fc.constantFrom('range', 'offset', 'column'), (df, labels) =>
        survives(labels === 'range' ? df : labels === 'offset' ? df.slice(1) : df.setIndex('a' as never)),
      ),
    ));

  test('parts with their own dictionaries and storage read as the whole', () =>
    fc.assert(
      fc.asyncProperty(tables, fc.nat(40), fc.nat(40), async (df, first, second) => {
        const parts = [
          df.slice(0, first),
          df.slice(first, first + second).asStorage('dictionary'),
          df.slice(first + second).asStorage('dense'),
        ];
        const back = await read(await writeParts(name, parts));
        expect([back.dtypes, back.toColumns(), back.index.toArray()]).toEqual([
          df.dtypes,
          df.toColumns(),
          df.index.toArray(),
        ]);
      }),
    ));

  test('keeps a table of several pages', async () => {
    const rows = 150_001;
    const df = bf.frame(
      {
        real: times(rows, (row) => (row % 7 ? row / 3 : NaN)),
        close: times(rows, (row) => (row % 5 ? (row % 300) - 1e12 : NaN)),
        text: times(rows, (row) => (row > 90_000 ? null : 'é'.repeat(row % 1000 ? 3 : 99) + row)),
        few: times(rows, (row) => (row % 9 ? `f${row % 10}`.repeat(row % 10 ? 1 : 200) : null)),
        kind: times(rows, (row) => `k${row % 70_000}`),
      },
      { dtypes: { kind: 'category' } },
    );
    expect((await read(await write(df))).equals(df)).toBe(true);
  });

  test.each(['us', 'ns'] as const)('keeps each tick of a datetime in %s', async (unit) => {
    const values = BigInt64Array.of(-1n, 1_700_000_000_123_457n);
    const back = await read(await write(makeFrame(bf, ['at'], [makeColumn({ dtype: 'datetime', values, unit })])));
    expect(back.data[0]).toMatchObject({ unit, values });
  });

  test.each([[0.001], [1.000001], [1 / 3], [3e14], [Infinity]])('keeps a duration of %d ms', (ms) =>
    survives(makeFrame(bf, ['took'], [makeColumn({ dtype: 'timedelta', values: Float64Array.of(ms, NaN, -2) })])),
  );

  test('keeps categories that are not text', () =>
    survives(
      bf.frame({ n: [3, null, 3], flag: [true, false, null], at: [new Date(5), null, null] }).astype('category'),
    ));

  test('keeps rows without columns, and labels named as a column', async () => {
    await survives(bf.frame({ a: [1, 2, 3] }).drop('a'));
    await survives(
      bf
        .frame({ a: [1], __index_level_0__: [2] })
        .setIndex('a')
        .assign({ a: 'x' }),
    );
  });

  test("keeps a plugin's dtype, and asks for the plugin where it is missing", async () => {
    const df = bf.frame({ home: [new URL('https://example.org/a'), null] }, { dtypes: { home: 'url' as never } });
    await survives(df);
    const plain = createEngine(ioArrow());
    const reading = plain[name === 'parquet' ? 'readParquet' : 'readArrow'](await write(df));
    await expect(reading).rejects.toMatchObject({ code: 'UNKNOWN_DTYPE', column: 'home' });
  });

  test('shares no memory with its input, which may start at any offset', async () => {
    const df = bf.frame({ x: [1.5, 2.5], s: ['a', 'b'], n: Int8Array.of(1, 2) });
    for (const offset of [0, 3]) {
      const padded = Buffer.from(Uint8Array.of(...new Uint8Array(offset), ...(await write(df))).buffer);
      const back = await read(padded.subarray(offset));
      padded.fill(0);
      expect(contents(back)).toEqual(contents(df));
    }
  });

  test('reads the columns asked for, with the labels', async () => {
    const df = bf.frame({ key: ['x'], a: [1], b: [2], c: [3] }).setIndex('key');
    expect(contents(await read(await write(df), { columns: ['c', 'a'] }))).toEqual(contents(df.select('c', 'a')));
  });
});

test('row groups survive a transfer, in either compression', () =>
  fc.assert(
    fc.asyncProperty(tables, async (df) => {
      const groups = [await encodeRowGroup(df.slice(0, 5)), await encodeRowGroup(df.slice(5), { codec: 'none' })];
      const moved = groups.map((group) => structuredClone(group, { transfer: [group.bytes.buffer] }));
      expect((await bf.readParquet(await collect(assembleParquet(moved)))).toColumns()).toEqual(df.toColumns());
    }),
  ));

test('the synchronous codec keeps everything', async () => {
  const ipc = await loadIpcCodec();
  fc.assert(fc.property(tables, (df) => void expect(contents(ipc.decode(bf, ipc.encode(df)))).toEqual(contents(df))));
});
