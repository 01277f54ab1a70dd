import fc from 'fast-check';
import type { Arbitrary } from 'fast-check';
import type { EngineLike, SeriesLike, Storage } from './engine-like.ts';
import { ALL_DTYPES, gapOf, valueOf } from './values.ts';
import type { TestDtype } from './values.ts';

export const STORAGES: readonly Storage[] = ['dense', 'dictionary', 'sparse'];

/** A column as plain data: `values` is the reference model's input, and `buildSeries` makes the real thing. */
export interface ColumnCase {
  readonly dtype: TestDtype;
  readonly storage: Storage;
  /** As `toArray` must return them: a gap is NaN for numbers and null otherwise. */
  readonly values: unknown[];
  /** The Series is a slice that starts this far into its buffers. */
  readonly offset: number;
}

export interface ColumnOptions {
  dtypes?: readonly TestDtype[];
  storages?: readonly Storage[];
  length?: number;
  /** Replaces the dtype's own values, for example to leave out extremes. */
  value?: Arbitrary<unknown>;
  gaps?: boolean;
}

/** Mostly short, and often within one of a vector's or a bitmap word's width. */
export const lengths: Arbitrary<number> = fc.oneof(
  fc.nat(12),
  fc
    .tuple(fc.constantFrom(2, 4, 8, 16, 32, 64, 128), fc.integer({ min: -1, max: 1 }))
    .map(([width, off]) => width + off),
);

function valuesOf(dtype: TestDtype, length: number, options: ColumnOptions): Arbitrary<unknown[]> {
  const any = options.value ?? valueOf(dtype);
  const few = fc.array(any, { minLength: 1, maxLength: 4 }).map((pool) => fc.constantFrom(...pool));
  const gapsInTen = options.gaps === false ? fc.constant(0) : fc.constantFrom(0, 0, 1, 1, 5, 9, 10);
  return fc.tuple(fc.oneof(fc.constant(any), few), gapsInTen).chain(([present, gaps]) => {
    const cell = fc.oneof(
      { weight: 10 - gaps, arbitrary: present },
      { weight: gaps, arbitrary: fc.constant(gapOf(dtype)) },
    );
    return fc.array(cell, { minLength: length, maxLength: length });
  });
}

/**
 * Columns of every dtype and storage, with gaps, extremes and odd offsets.
 * @example fc.property(columnCases(), (c) => expect(buildSeries(bf, c).toArray()).toEqual(c.values))
 */
export function columnCases(options: ColumnOptions = {}): Arbitrary<ColumnCase> {
  const length = options.length === undefined ? lengths : fc.constant(options.length);
  return fc.tuple(fc.constantFrom(...(options.dtypes ?? ALL_DTYPES)), length).chain(([dtype, rows]) =>
    fc.record({
      dtype: fc.constant(dtype),
      storage: fc.constantFrom(...(options.storages ?? STORAGES)),
      values: valuesOf(dtype, rows, options),
      offset: fc.constantFrom(0, 0, 1, 3, 33),
    }),
  );
}

/**
 * Several columns of one length, each with its own options.
 * @example tableCases({ key: { dtypes: ['string'] }, value: { dtypes: NUMBER_DTYPES } })
 */
export function tableCases<Name extends string>(
  columns: Record<Name, ColumnOptions>,
): Arbitrary<Record<Name, ColumnCase>> {
  return lengths.chain((length) => {
    const entries = Object.entries<ColumnOptions>(columns).map(([name, options]) => [
      name,
      columnCases({ ...options, length }),
    ]);
    return fc.record(Object.fromEntries(entries), { noNullPrototype: true }) as Arbitrary<Record<Name, ColumnCase>>;
  });
}

/**
 * The Series that a case describes, labelled from 0.
 * @example buildSeries(bf, { dtype: 'int8', storage: 'sparse', values: [1, NaN], offset: 3 })
 */
export function buildSeries<S extends SeriesLike>(
  engine: EngineLike<S>,
  { dtype, storage, values, offset }: ColumnCase,
): S {
  const before = Array.from({ length: offset }, (_, i) => values.at(-1 - (i % values.length)));
  const whole = engine.series([...before, ...values] as never, { dtype } as never).asStorage(storage) as S;
  return (whole.slice(offset) as { resetIndex(options: { drop: true }): S }).resetIndex({ drop: true });
}

/**
 * The DataFrame that `tableCases` describes.
 * @example buildFrame(bf, table)
 */
export function buildFrame<F>(engine: EngineLike & { frame(columns: never): F }, table: Record<string, ColumnCase>): F {
  const columns = Object.entries(table).map(([name, column]) => [name, buildSeries(engine, column)]);
  return engine.frame(Object.fromEntries(columns) as never);
}
