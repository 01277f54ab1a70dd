import { readFileSync } from 'node:fs';
import { BlockframeError } from '@blockframe/core';
import { columnToArray, makeColumn, makeFrame } from '@blockframe/core/kit';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { bf, everyDtype, FORMATS, readByName, writeParts } from './formats.ts';

const fixture = (name: string) => readFileSync(new URL(`fixtures/foreign/${name}`, import.meta.url));

function replaced(bytes: Uint8Array, from: string, to: string): Uint8Array {
  return Buffer.from(Buffer.from(bytes).toString('latin1').replaceAll(from, to), 'latin1');
}

describe.each(FORMATS)('$name', ({ name, write, read }) => {
  test('refuses an object column by name', async () => {
    await expect(write(bf.frame({ ok: [1], set: [new Set()] }))).rejects.toMatchObject({
      code: 'UNSUPPORTED_DTYPE',
      column: 'set',
    });
  });

  test('a file cut at any byte is an error that says so', async () => {
    const bytes = await writeParts(name, [bf.frame({ a: [1, 0] }), bf.frame({ a: [0, 0] })]);
    for (let size = 6; size < bytes.length; size++) {
      await expect(read(bytes.subarray(0, size))).rejects.toMatchObject({ code: 'TRUNCATED_FILE' });
    }
  });

  test.each([
    ['', /empty/],
    ['PK\x03\x04', /spreadsheet/],
    ['a,b\n1,2\n', /which format/],
  ])('names what %j is', async (text, advice) => {
    const error = { code: 'WRONG_FORMAT', message: expect.stringMatching(advice) };
    await expect(read(new TextEncoder().encode(text))).rejects.toMatchObject(error);
  });

  test('refuses a newer format version', async () => {
    const newer = replaced(await write(everyDtype()), '"version":1', '"version":2');
    await expect(read(newer)).rejects.toMatchObject({ code: 'NEWER_FORMAT' });
  });

  test("does not apply our metadata to another writer's values", async () => {
    const df = bf.frame({ doc: [[1111], [2222]], kept: [[1], [2]] }, { index: ['x', 'y'] });
    const bytes = name === 'parquet' ? await df.toParquet({ codec: 'none' }) : await write(df);
    const unsigned =
      name === 'parquet'
        ? replaced(bytes, '\x18\nblockframe\x19', '\x18\nother tool\x19')
        : replaced(bytes, 'writer', 'other_');
    const back = await read(replaced(unsigned, '[1111]', 'plain!'));
    expect(back.toColumns()).toEqual({ doc: ['plain!', '[2222]'], kept: [[1], [2]] });
    expect(back.index.toArray()).toEqual(['x', 'y']);
  });

  test('refuses text that is not UTF-8', async () => {
    const bytes = await write(bf.frame({ s: ['abc'] }));
    await expect(read(replaced(bytes, 'abc', 'a\xffc'))).rejects.toMatchObject({ code: 'BAD_FILE', column: 's' });
  });

  test('refuses a damaged json value when it is read, not when it is used', async () => {
    const bytes = await write(bf.frame({ doc: [{ key: 1 }] }));
    await expect(read(replaced(bytes, '"key":', '"key";'))).rejects.toMatchObject({ code: 'BAD_FILE', column: 'doc' });
  });

  test('refuses parts that disagree, and none', async () => {
    const mixed = writeParts(name, [bf.frame({ a: [1] }), bf.frame({ a: ['x'] })]);
    await expect(mixed).rejects.toMatchObject({ code: 'SCHEMA_MISMATCH', column: 'a' });
    await expect(writeParts(name, [])).rejects.toMatchObject({ code: 'BAD_INPUT' });
  });

  test("a later part takes the first one's finer time unit", async () => {
    const fine = makeFrame(bf, ['at'], [makeColumn({ dtype: 'datetime', unit: 'us', values: BigInt64Array.of(1n) })]);
    const back = await read(await writeParts(name, [fine, bf.frame({ at: [new Date(2)] })]));
    expect(back.data[0].values).toEqual(BigInt64Array.of(1n, 2000n));
  });

  test('refuses unknown options, unknown columns and a path', async () => {
    const bytes = await write(everyDtype());
    await expect(read(bytes, { usecols: [] } as never)).rejects.toMatchObject({ code: 'BAD_OPTION' });
    await expect(read(bytes, { columns: ['nope'] })).rejects.toMatchObject({ code: 'UNKNOWN_COLUMN' });
    await expect(read('data.parquet' as never)).rejects.toMatchObject({ code: 'BAD_INPUT' });
  });
});

test('refuses a file that expands past the limit', async () => {
  const zeros = await bf.frame({ a: new Int32Array(1e5) }).toParquet();
  const refusal = { code: 'LIMIT_EXCEEDED', message: expect.stringContaining('maxDecompressedBytes') };
  await expect(bf.readParquet(zeros, { maxDecompressedBytes: 1e5 })).rejects.toMatchObject(refusal);
  await expect(bf.readArrow(fixture('pandas.feather'), { maxDecompressedBytes: 50 })).rejects.toMatchObject(refusal);
});

test.each([
  'pyarrow.parquet',
  'polars.parquet',
  'duckdb.parquet',
  'pyarrow-delta.parquet',
  'pyarrow.arrow',
  'polars.arrow',
  'pandas.feather',
])('a changed byte in %s gives a usable frame or a BlockframeError', (name) => {
  const bytes = fixture(name);
  return fc.assert(
    fc.asyncProperty(fc.noBias(fc.nat(bytes.length - 1)), fc.nat(255), async (at, byte) => {
      const outcome = await readByName(name, Uint8Array.from(bytes).with(at, byte)).catch((error: unknown) => error);
      if (outcome instanceof BlockframeError) return;
      const { data, labels } = outcome as ReturnType<typeof everyDtype>;
      for (const column of data) expect(columnToArray(column)).toHaveLength(labels.length);
    }),
  );
});

test.each([
  [2n ** 53n - 1n, 'int64'],
  [2n ** 53n, 'bigint64'],
  [1n - 2n ** 53n, 'int64'],
  [-(2n ** 53n), 'bigint64'],
])("another writer's %d reads as %s", async (value, dtype) => {
  const column = (await bf.readArrow(replaced(await bf.frame({ n: [value] }).toArrow(), 'writer', 'other_'))).col('n');
  expect([column.dtype, BigInt(column.get(0))]).toEqual([dtype, value]);
});

test('a damaged count of text buffers is refused before they are listed', async () => {
  const damaged = Uint8Array.from(fixture('polars.arrow')).with(1403, 223);
  await expect(bf.readArrow(damaged)).rejects.toThrow(/more buffers than its batch/);
});

test('a damaged decimal scale is refused with the schema, before ten is raised to it', async () => {
  const damaged = Uint8Array.from(fixture('polars.arrow')).with(7326, 241);
  await expect(bf.readArrow(damaged)).rejects.toThrow(/as Arrow: a decimal has a scale/);
});

test('Snappy works without WebAssembly', async () => {
  const df = everyDtype();
  const withWasm = await df.toParquet();
  vi.resetModules();
  vi.stubGlobal('WebAssembly', undefined);
  try {
    const { readParquet, toParquet } = await import('../src/index.ts');
    for (const bytes of [withWasm, await toParquet(df)]) expect((await readParquet(bf, bytes)).equals(df)).toBe(true);
  } finally {
    vi.unstubAllGlobals();
  }
});
