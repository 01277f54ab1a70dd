import { columnBytes } from '../column/bytes.ts';
import { dtypeOf, makeColumn, storageOf } from '../column/column.ts';
import type { Column, Storage } from '../column/column.ts';
import { typeOfArray } from '../column/values.ts';
import { isTypedArray } from '../dtypes.ts';
import type { TypedArray } from '../dtypes.ts';
import { withColumns } from '../rows.ts';
import type { FrameData } from '../types.ts';

/** Columns of one dtype that lie in one buffer. A text, dictionary or sparse column is a block of its own. */
export interface Block {
  readonly dtype: string;
  readonly storage: Storage;
  readonly columns: readonly string[];
  readonly bytes: number;
}

const canShare = (column: Column): boolean => storageOf(column) === 'dense' && isTypedArray(column.values);
const bufferOf = (column: Column): ArrayBufferLike => (column.values as TypedArray).buffer;

/** The positions of the columns, grouped by a key; a column that cannot share a buffer stands alone. */
function groupColumns(data: readonly Column[], keyOf: (column: Column) => string): number[][] {
  const groups = new Map<string | number, number[]>();
  data.forEach((column, i) => {
    const key = canShare(column) ? `${dtypeOf(column)} ${column.unit} ${keyOf(column)}` : i;
    if (!groups.get(key)?.push(i)) groups.set(key, [i]);
  });
  return [...groups.values()];
}

/** The blocks are read off the columns' buffers, so they cannot fall out of step with them. */
export function blocksOf({ data, columns }: FrameData): Block[] {
  const buffers = new Map<ArrayBufferLike, string>();
  const numbered = (column: Column): string => {
    if (!buffers.has(bufferOf(column))) buffers.set(bufferOf(column), String(buffers.size));
    return buffers.get(bufferOf(column))!;
  };
  return groupColumns(data, numbered).map((members) => ({
    dtype: dtypeOf(data[members[0]]),
    storage: storageOf(data[members[0]]),
    columns: members.map((i) => columns[i]),
    bytes: members.reduce((total, i) => total + columnBytes(data[i]), 0),
  }));
}

/**
 * The same frame with its dense columns gathered into one block a dtype, one column after another.
 * @example consolidate(df).blocks
 */
export function consolidate<F extends FrameData>(frame: F): F {
  const data = [...frame.data];
  const { length } = frame.labels;
  for (const members of groupColumns(data, () => '')) {
    const first = data[members[0]];
    if (members.length === 1 || members.every((i) => bufferOf(data[i]) === bufferOf(first))) continue;
    const block = frame.engine.allocate(typeOfArray(first.values as TypedArray), members.length * length);
    members.forEach((i, place) => {
      block.set(data[i].values as never, place * length);
      data[i] = makeColumn({ ...data[i], values: block.subarray(place * length, (place + 1) * length) });
    });
  }
  return withColumns(frame, data);
}
