import { generate, propertyKey } from '../codegen.ts';
import { columnToArray } from '../column/read.ts';
import type { FrameData, Read, Row } from '../types.ts';

type RecordMaker = (lists: readonly unknown[][], length: number) => object[];

/** With fewer rows, compiling a loop costs more than it saves. */
const WORTH_COMPILING = 256;

/** An object literal makes records ten times faster than setting one key after another. */
function compileMaker(names: readonly string[]): RecordMaker | undefined {
  const fields = names.map((name, i) => `${propertyKey(name)}: lists[${i}][row]`).join(',');
  const loop = `for (let row = 0; row < length; row++) records[row] = {${fields}};`;
  return generate<RecordMaker>(['lists', 'length'], `const records = new Array(length); ${loop} return records;`);
}

/**
 * One plain object a row.
 * @example toRecords(df) // [{ city: 'Oslo', rain: 763 }]
 */
export function toRecords<S>(frame: FrameData<S>): Row<S>[] {
  const { columns, labels } = frame;
  const lists = frame.data.map(columnToArray);
  const make = labels.length >= WORTH_COMPILING ? compileMaker(columns) : undefined;
  if (make) return make(lists, labels.length) as Row<S>[];
  // Copies of one object share its shape, and `__proto__` is then an own key like any other.
  const blank = Object.fromEntries(columns.map((name) => [name, null as unknown]));
  return Array.from({ length: labels.length }, (_, row) => {
    const record = { ...blank };
    for (let i = 0; i < columns.length; i++) record[columns[i]] = lists[i][row];
    return record as Row<S>;
  });
}

/**
 * One new array a column.
 * @example toColumns(df) // { city: ['Oslo'], rain: [763] }
 */
export function toColumns<S>(frame: FrameData<S>): { [K in keyof S]: Read<S[K]>[] } {
  return Object.fromEntries(frame.columns.map((name, i) => [name, columnToArray(frame.data[i])])) as never;
}
