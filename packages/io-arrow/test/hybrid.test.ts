import { concatBytes } from '@blockframe/core/kit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packFlags, unpackFlags } from '../src/bytes.ts';
import { packCodes, readCodes, readPresence, runHeader } from '../src/parquet/hybrid.ts';

test('codes of every width are packed from the lowest bit up, and read back', () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 32 }),
      fc.array(fc.noBias(fc.integer()), { minLength: 1, maxLength: 40 }),
      (width, seeds) => {
        const codes = Uint32Array.from(seeds, (seed) => seed >>> (32 - width));
        const packed = packCodes(codes, 0, width);
        const bits = [...codes].flatMap((code) => Array.from({ length: width }, (_, bit) => (code >>> bit) & 1));
        expect([...unpackFlags(packed, bits.length)]).toEqual(bits);
        expect(
          readCodes(
            concatBytes([runHeader(codes.length, true), packed]),
            width,
            new Uint32Array(codes.length),
            2 ** width,
          ),
        ).toEqual(codes);
      },
    ),
    { numRuns: 500 },
  );
});

test('runs of levels mark their rows from any first row', () => {
  const repeated = fc.tuple(fc.integer({ min: 1, max: 100 }), fc.nat(1)).map(([count, flag]) => ({
    flags: new Uint8Array(count).fill(flag),
    bytes: [runHeader(count, false), Uint8Array.of(flag)],
  }));
  const packed = fc.uint8Array({ minLength: 1, maxLength: 12 }).map((bits) => ({
    flags: unpackFlags(bits, 8 * bits.length),
    bytes: [runHeader(8 * bits.length, true), bits],
  }));
  fc.assert(
    fc.property(fc.array(fc.oneof(repeated, packed)), fc.nat(70), fc.nat(7), (runs, first, cut) => {
      const flags = concatBytes(runs.map((run) => run.flags)).subarray(0, -cut || undefined);
      const bitmap = new Int32Array(Math.ceil((first + flags.length) / 32));
      const present = readPresence(concatBytes(runs.flatMap((run) => run.bytes)), flags.length, bitmap, first);
      const expected = new Uint8Array(32 * bitmap.length);
      expected.set(flags, first);
      expect([present, new Uint8Array(bitmap.buffer)]).toEqual([flags.filter(Boolean).length, packFlags(expected)]);
    }),
  );
});

test('a code beyond the dictionary is refused wherever it stands', () => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 30 }), fc.nat(99), (width, place) => {
      const limit = 2 ** width - 1;
      const codes = new Uint32Array(100).fill(limit - 1).with(place, limit);
      const bytes = concatBytes([runHeader(100, true), packCodes(codes, 0, width)]);
      expect(() => readCodes(bytes, width, new Uint32Array(100), limit)).toThrow('out of its range');
    }),
  );
  const repeated = concatBytes([runHeader(9, false), Uint8Array.of(3)]);
  expect(() => readCodes(repeated, 2, new Uint8Array(9), 3)).toThrow('out of its range');
});

test('a page that lacks the width of its codes is refused', () => {
  const empty = new Uint8Array(0);
  expect(() => readCodes(empty, empty[0], new Uint8Array(1), 1)).toThrow('bits');
});
