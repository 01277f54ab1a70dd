import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expandByKernel } from '../src/codecs/lz4-kernel.ts';
import { decompressLz4Frame, expandPlainly } from '../src/codecs/lz4.ts';

const ascii = (text: string) => [...Buffer.from(text)];

function expand(size: number, ...blocks: number[][]): string {
  const body = blocks.flatMap((block) => [block.length, 0, 0, 0, ...block]);
  const output = new Uint8Array(size);
  decompressLz4Frame(Uint8Array.of(0x04, 0x22, 0x4d, 0x18, 0x40, 0x40, 0xc0, ...body, 0, 0, 0, 0), output);
  return Buffer.from(output).toString();
}

test('a match may be long, overlap its output, and reach into the block before', () => {
  const long = 'abcdefghij'.repeat(4);
  const text = `${'ab'.repeat(141)}!${long}${long}?ghij.`;
  const first = [0x2f, ...ascii('ab'), 2, 0, 255, 6, 0x10, ...ascii('!')];
  const second = [0xff, 25, ...ascii(long), 40, 0, 21, 0x10, ...ascii('?')];
  expect(expand(text.length, first, second, [0x00, 5, 0, 0x10, ...ascii('.')])).toBe(text);
});

test.each([
  ['a match before the start', [0x10, 97, 2, 0, 0x10, 98]],
  ['a match at no distance', [0x10, 97, 0, 0, 0x10, 98]],
  ['a match past the end', [0x1f, 97, 1, 0, 200, 0x10, 98]],
  ['too few literals', [0x60, 97]],
  ['a length that is cut off', [0xf0, 255]],
])('%s is refused', (_, block) => expect(() => expand(6, block)).toThrow('damaged'));

test('a block gives what copying byte by byte gives', () => {
  const rest = (size: number) =>
    size < 15 ? [] : [...Array(Math.floor((size - 15) / 255)).fill(255), (size - 15) % 255];
  const literals = fc.uint8Array({ minLength: 1, maxLength: 130, size: 'max' });
  const sequences = fc.array(fc.tuple(literals, fc.oneof(fc.nat(17), fc.nat(400)), fc.oneof(fc.nat(20), fc.nat(400))));
  fc.assert(
    fc.property(sequences, (list) => {
      const block: number[] = [];
      const expected: number[] = [];
      for (const [bytes, back, extra] of list) {
        const distance = 1 + (back % expected.push(...bytes));
        for (let i = 0; i < extra + 4; i++) expected.push(expected.at(-distance)!);
        block.push(16 * Math.min(bytes.length, 15) + Math.min(extra, 15), ...rest(bytes.length), ...bytes);
        block.push(distance & 255, distance >> 8, ...rest(extra));
      }
      for (const expandBlock of [expandByKernel, expandPlainly]) {
        const output = new Uint8Array(expected.length);
        expect(expandBlock(Uint8Array.from(block), output, 0)).toBe(expected.length);
        expect([...output]).toEqual(expected);
      }
    }),
  );
});
