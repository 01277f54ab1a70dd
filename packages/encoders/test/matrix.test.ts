import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildFrame, NUMBER_DTYPES, tableCases } from '@blockframe/testing';
import { bf, failsWith } from './engine.ts';
import type { AnyFrame } from './engine.ts';

const frames = fc
  .tuple(
    tableCases({ a: { dtypes: NUMBER_DTYPES }, b: { dtypes: ['bool'] }, c: { dtypes: ['category'] } }),
    fc.constantFrom(0, 0, 0, 2100),
  )
  .filter(([table]) => table.a.values.length > 0)
  .map(([table, length]) => {
    const df = buildFrame(bf, table) as AnyFrame;
    const longer = length ? df.take(Array.from({ length }, (_, i) => i % df.length)) : df;
    return bf.encoder('hashing', { cols: 'c', nComponents: 2 }).fitTransform(longer);
  });
const orders = fc.constantFrom('C', 'F');
const toNumber = (value: unknown) => (value === null ? NaN : Number(value));

test('a matrix is the cells by row or by column', () => {
  fc.assert(
    fc.property(frames, orders, (df, order) => {
      const cells = (order === 'C' ? df.toRecords().flatMap(Object.values) : Object.values(df.toColumns()).flat()).map(
        toNumber,
      );
      expect(df.toMatrix({ order })).toEqual({
        data: Float64Array.from(cells),
        shape: df.shape,
        dtype: 'float64',
        order,
        columns: df.columns,
      });
      expect(df.toMatrix({ order, dtype: 'float32' }).data).toEqual(Float32Array.from(cells));
    }),
    { numRuns: 50 },
  );
});

test('text, gaps in integers and lost digits are refused by name', () => {
  expect(() => bf.frame({ x: [1], w: ['1'] }).toMatrix()).toThrow(failsWith('BAD_DTYPE', { column: 'w' }));
  expect(() => bf.frame({ x: [1, null] }).toMatrix({ dtype: 'int32' })).toThrow(
    failsWith('BAD_CAST', { column: 'x', row: 1 }),
  );
  expect(() => bf.frame({ x: [1, 0.5] }).toMatrix({ dtype: 'int32' })).toThrow(
    failsWith('BAD_CAST', { column: 'x', row: 1 }),
  );
  const ids = bf.frame({ id: [2n ** 60n + 1n], n: [2] });
  expect(() => ids.toMatrix()).toThrow(failsWith('BAD_CAST', { column: 'id' }));
  expect(ids.toMatrix({ dtype: 'int64' }).data).toEqual(BigInt64Array.of(2n ** 60n + 1n, 2n));
});

test('an npy file is an aligned header and the matrix, however the table was cut into parts', async () => {
  await fc.assert(
    fc.asyncProperty(frames, orders, async (df, order) => {
      const chunks: Uint8Array[] = [];
      for await (const chunk of bf.registry.formats.get('npy')!.write!([df.head(3), df.slice(3)], { order }))
        chunks.push(chunk);
      const file = Buffer.concat(chunks);
      const fields = `{'descr': '<f8', 'fortran_order': ${order === 'F' ? 'True' : 'False'}, 'shape': (${df.length}, 4), }`;
      expect(file.toString('latin1', 0, 128)).toBe(`\x93NUMPY\x01\x00\x76\x00${fields.padEnd(117)}\n`);
      expect(new Float64Array(Uint8Array.from(file.subarray(128)).buffer)).toEqual(df.toMatrix({ order }).data);
      expect(file.equals(df.toNpy({ order }))).toBe(true);
    }),
    { numRuns: 30 },
  );
});

test('runs of doubles among other columns keep their places, past one block', () => {
  const [rows, width] = [2100, 11];
  const column = (c: number) =>
    (c === 5 ? Int32Array : Float64Array).from({ length: rows }, (_, row) => row * width + c);
  const df = bf.frame(Object.fromEntries(Array.from({ length: width }, (_, c) => [`c${c}`, column(c)])));
  expect(df.toMatrix({ dtype: 'float32' }).data.findIndex((value, i) => value !== i)).toBe(-1);
});
