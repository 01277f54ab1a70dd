import { createEngine } from '@blockframe/core';
import type { CustomDtype, Frame, FrameData } from '@blockframe/core';
import {
  columnToArray,
  concatBytes,
  dtypeOf,
  labelsColumn,
  makeColumn,
  makeSeries,
  storageOf,
  TICKS_PER_MS,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { ioArrow, toArrow, toParquet } from '../src/index.ts';

const url: CustomDtype = {
  name: 'url',
  base: 'string',
  encode: (value) => (value as URL).href,
  decode: (href) => new URL(href as string),
};

export const bf = createEngine(ioArrow(), { name: 'urls', dtypes: { url } });

export const FORMATS = [
  { name: 'parquet', write: (df: FrameData) => toParquet(df), read: bf.readParquet },
  { name: 'arrow', write: (df: FrameData) => toArrow(df), read: bf.readArrow },
  { name: 'arrows', write: (df: FrameData) => toArrow(df, { format: 'stream' }), read: bf.readArrow },
];

export async function collect(pieces: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const all = [];
  for await (const piece of pieces) all.push(piece);
  return concatBytes(all);
}

export const writeParts = (format: string, parts: Iterable<FrameData>) =>
  collect(bf.registry.formats.get(format)!.write!(parts, {}));

const columnContents = (column: Column) => ({
  dtype: dtypeOf(column),
  unit: column.unit,
  storage: storageOf(column),
  coded: column.codes !== null,
  values: columnToArray(column),
});

/** All that a save and a load must keep. */
export const contents = ({ columns, data, labels }: FrameData) => ({
  columns,
  data: data.map(columnContents),
  labels: { ...columnContents(labelsColumn(labels)), name: labels.name },
});

export const readByName = (name: string, bytes: Uint8Array): Promise<Frame> =>
  name.endsWith('.parquet') ? bf.readParquet(bytes) : bf.readArrow(bytes);

function plainValue(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Uint8Array) return Buffer.from(value).toString('hex');
  if (typeof value !== 'object' || value === null) return Number.isNaN(value) ? null : value;
  if (Array.isArray(value)) return value.map(plainValue);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plainValue(item)]));
}

function plainColumn(column: Column): unknown[] {
  if (column.dtype !== 'datetime') return columnToArray(column).map(plainValue);
  const ticks = columnToArray(
    makeColumn({ ...column, dtype: column.unit === 'ms' ? 'int64' : 'bigint64', unit: 'ms' }),
  );
  const nanoseconds = BigInt(1e6 / TICKS_PER_MS[column.unit]);
  return ticks.map((tick) => (plainValue(tick) === null ? null : String(BigInt(tick as bigint) * nanoseconds)));
}

/** The columns and labels in the form that python/rows.py gives them: JSON, with dates as nanoseconds. */
export function plainValues({ columns, data, labels }: FrameData): Record<string, unknown[]> {
  const entries = columns.map((name, i) => [name, plainColumn(data[i])]);
  if (labels.column) entries.push([labels.name ?? '__index_level_0__', plainColumn(labels.column)]);
  return Object.fromEntries(entries);
}

/** A table of every dtype that a file can keep, with and without gaps. The golden files hold it. */
export function everyDtype(): Frame {
  const numbers = [
    'int8',
    'int16',
    'int32',
    'int64',
    'uint8',
    'uint16',
    'uint32',
    'float16',
    'float32',
    'float64',
    'timedelta',
  ] as const;
  const fine = (unit: 'us' | 'ns') =>
    makeSeries(bf, makeColumn({ dtype: 'datetime', unit, values: BigInt64Array.of(-1n, 0n, 1_700_000_000_123_457n) }));
  const df = bf.frame({
    ...Object.fromEntries(numbers.map((dtype) => [dtype, bf.series([1, null, 100], { dtype })])),
    full: Int16Array.of(-1, 2, 3),
    bigint64: [1n, null, -(2n ** 63n)],
    biguint64: [2n ** 64n - 1n, 0n, 1n],
    bool: [true, null, false],
    string: ['é', null, ''],
    coded: bf.series(['x', 'x', 'y']).asStorage('dictionary'),
    thin: bf.series([NaN, 0.5, NaN]).asStorage('sparse'),
    kind: bf.series(['b', null, 'a'], { dtype: 'category' }),
    level: bf.series([7, 7, null], { dtype: 'category' }),
    datetime: [new Date('9999-12-31'), null, new Date(-1)],
    us: fine('us'),
    ns: fine('ns'),
    json: [[1, 'a'], null, { b: true }],
    key: ['r0', 'r1', 'r2'],
  });
  return df.setIndex('key') as Frame;
}
