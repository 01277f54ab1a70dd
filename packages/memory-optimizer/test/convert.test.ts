import { createEngine } from '@blockframe/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { memoryOptimizer } from '../src/index.ts';

const { toNumeric, toDatetime, series } = createEngine(memoryOptimizer());
const dates = fc.array(fc.date({ min: new Date('1000-01-01'), max: new Date('9999-12-31'), noInvalidDate: true }));

test('toNumeric reads back printed numbers, whatever the downcast', () => {
  const numbers = fc.array(
    fc.oneof(fc.integer(), fc.nat(300), fc.float({ min: -1e6, max: 1e6 }), fc.double({ min: -1e15, max: 1e15 })),
  );
  fc.assert(
    fc.property(numbers, fc.constantFrom('integer', 'unsigned', 'float', undefined), (values, downcast) => {
      expect(toNumeric(values.map(String), { downcast }).toArray()).toEqual(values.map((value) => value + 0));
    }),
  );
});

test('toNumeric names what it cannot read, or makes it a gap', () => {
  expect(() => toNumeric(series(['1', '1', '2 kg'], { name: 'w' }))).toThrow(
    'Column "w", row 2: "2 kg" is not a number',
  );
  expect(toNumeric([1, '2.5', true, [], ''], { errors: 'coerce' }).toArray()).toEqual([1, 2.5, 1, NaN, NaN]);
  expect(() => toNumeric(['9007199254740993', '0.5'])).toThrow(/lose digits/);
});

test('toDatetime reads back printed dates', () => {
  const reorder = (date: Date) => date.toISOString().replace(/(\d+)-(\d+)-(\d+)T/, '$3.$2.$1 ');
  fc.assert(
    fc.property(dates, (values) => {
      expect(toDatetime(values.map((date) => date.toISOString())).toArray()).toEqual(values);
      expect(toDatetime(values.map(reorder), { format: '%d.%m.%Y %T.%f%z' }).toArray()).toEqual(values);
      expect(toDatetime(values.map(Number), { unit: 'ms' }).toArray()).toEqual(values);
      expect(
        toDatetime(
          values.map((date) => BigInt(+date) * 1000n),
          { unit: 'us' },
        ).toArray(),
      ).toEqual(values);
    }),
  );
});

test.each([
  ['2021/3/4', '2021-03-04'],
  ['4 March 2021', '2021-03-04'],
  ['Mar 4, 2021 12:05 AM', '2021-03-04T00:05Z'],
  ['Thu, 04 Mar 2021 10:00:00 GMT', '2021-03-04T10:00Z'],
  ['20210304', '2021-03-04'],
  ['04/04/2021', '2021-04-04'],
])('toDatetime recognises %s', (text, iso) => {
  expect(toDatetime([text]).get(0)).toEqual(new Date(iso));
});

test('toDatetime never guesses an order or a unit', () => {
  expect(() => toDatetime(['03/04/2021'], { errors: 'coerce' })).toThrow(/dayfirst/);
  expect(() => toDatetime(['13/04/2021', '04/13/2021'])).toThrow(/some dates with the day first/);
  expect(() => toDatetime([1e9])).toThrow(/Pass unit/);
  expect(() => toDatetime(['31/04/2021'], { format: '%d/%m/%Y' })).toThrow(/Row 0/);
});

test('toDatetime keeps digits below a millisecond', () => {
  expect(toDatetime([1.000001, null], { unit: 's' }).astype('string').toArray()).toEqual([
    '1970-01-01T00:00:01.000001Z',
    null,
  ]);
  expect(toDatetime([-1], { unit: 'ns' }).astype('string').get(0)).toBe('1969-12-31T23:59:59.999999999Z');
});
