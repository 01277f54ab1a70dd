import { generate, propertyKey } from '../codegen.ts';
import { columnToArray, gapOf, toNumbers } from '../column/read.ts';
import type { FrameData, Read, Row } from '../types.ts';

type RecordMaker = (lists: readonly ArrayLike<unknown>[], length: number) => object[];

/** Until so many records of one shape are made, compiling a loop costs more than it saves. */
const WORTH_COMPILING = 256;

/** By a frame's list of names, which its slices and filtered copies share. */
const shapes = /* @__PURE__ */ new WeakMap<readonly string[], { rows: number; make?: RecordMaker }>();

/** The source of an object literal, which makes records ten times faster than setting one key after another. */
export function recordLiteral(names: readonly string[], field: (position: number) => string): string {
  return `{${names.map((name, i) => `${propertyKey(name)}: ${field(i)}`).join(',')}}`;
}

/** Makes a new record of any row of `lists`, with no generated code. */
export function recordReader(names: readonly string[], lists: readonly ArrayLike<unknown>[]): (row: number) => object {
  // Copies of one object share its shape, and `__proto__` is then an own key like any other.
  const blank = Object.fromEntries(names.map((name) => [name, null as unknown]));
  return (row) => {
    const record = { ...blank };
    for (let i = 0; i < names.length; i++) record[names[i]] = lists[i][row];
    return record;
  };
}

function compileMaker(names: readonly string[]): RecordMaker | undefined {
  const record = recordLiteral(names, (i) => `list${i}[row]`);
  const locals = names.map((_, i) => `const list${i} = lists[${i}];`).join('');
  const loop = `for (let row = 0; row < length; row++) records[row] = ${record};`;
  return generate<RecordMaker>(
    ['lists', 'length'],
    `${locals} const records = new Array(length); ${loop} return records;`,
  );
}

/**
 * One plain object a row.
 * @example toRecords(df) // [{ city: 'Oslo', rain: 763 }]
 */
export function toRecords<S>(frame: FrameData<S>): Row<S>[] {
  const { columns, labels } = frame;
  const lists = frame.data.map((column) => (gapOf(column) === null ? columnToArray(column) : toNumbers(column)));
  const shape = shapes.get(columns) ?? { rows: 0 };
  shapes.set(columns, shape);
  if ((shape.rows += labels.length) >= WORTH_COMPILING) shape.make ??= compileMaker(columns);
  if (shape.make) return shape.make(lists, labels.length) as Row<S>[];
  const read = recordReader(columns, lists);
  return Array.from({ length: labels.length }, (_, row) => read(row) as Row<S>);
}

/**
 * One new array a column.
 * @example toColumns(df) // { city: ['Oslo'], rain: [763] }
 */
export function toColumns<S>(frame: FrameData<S>): { [K in keyof S]: Read<S[K]>[] } {
  return Object.fromEntries(frame.columns.map((name, i) => [name, columnToArray(frame.data[i])])) as never;
}
