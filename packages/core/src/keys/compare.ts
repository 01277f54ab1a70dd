import { layoutOf } from '../column/column.ts';
import type { Column } from '../column/column.ts';
import { toNumbers } from '../column/read.ts';
import { TextCursor } from '../column/text.ts';
import type { Text } from '../column/text.ts';
import type { BigIntArray } from '../dtypes.ts';
import { BlockframeError } from '../errors.ts';

/** UTF-8 byte order, which is the order of code points. */
export function compareBytes(a: TextCursor, b: TextCursor): number {
  const shared = Math.min(a.end - a.start, b.end - b.start);
  for (let i = 0; i < shared; i++) {
    const difference = a.bytes[a.start + i] - b.bytes[b.start + i];
    if (difference !== 0) return difference;
  }
  return a.end - a.start - (b.end - b.start);
}

/**
 * The one definition of key order, between positions in the values of two dense columns that are held alike
 * and have no NaN. Text and `json` go by code point, never by locale. Objects have no order.
 */
export function valueComparator(left: Column, right: Column = left): (a: number, b: number) => number {
  const layout = layoutOf(left);
  if (layout === 'objects') {
    throw new BlockframeError('BAD_DTYPE', 'Values of dtype object have no order. Convert them with astype first.');
  }
  if (layout === 'text') {
    const first = new TextCursor(left.values as Text);
    const second = new TextCursor(right.values as Text);
    return (a, b) => compareBytes(first.seek(a), second.seek(b));
  }
  const [first, second] = [left, right].map((column) =>
    layoutOf(column) === 'bigints' ? (column.values as BigIntArray) : toNumbers(column),
  );
  return (a, b) => (first[a] < second[b] ? -1 : +(first[a] > second[b]));
}
