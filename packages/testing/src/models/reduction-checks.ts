// The properties of reductions, for any engine: the same ones hold with and without an accelerator.
import fc from 'fast-check';
import type { Arbitrary, IProperty } from 'fast-check';
import { buildFrame, buildSeries, lengths } from '../columns.ts';
import type { ColumnCase } from '../columns.ts';
import type { EngineLike } from '../engine-like.ts';
import { NUMBER_DTYPES } from '../values.ts';
import type { TestDtype } from '../values.ts';
import { meetsModel, moderateCases, NO_ANSWER, reductionModel } from './reductions.ts';
import type { Expected, ReductionOptions } from './reductions.ts';

type FrameEngine = EngineLike & { frame(columns: never): unknown };
type Methods = Record<string, (...args: unknown[]) => { toArray(): unknown[] }>;

/**
 * Throws unless `compute` gives the expected values, or throws `NO_VALUES` where one has no answer.
 * @example assertModel(() => [series.sum()], [reductionModel('sum', values, 'int8')])
 */
export function assertModel(compute: () => unknown[], expected: readonly Expected[]): void {
  const mustThrow = expected.some(({ value }) => value === NO_ANSWER);
  let actual: unknown[];
  try {
    actual = compute();
  } catch (error) {
    if (mustThrow && (error as { code?: string }).code === 'NO_VALUES') return;
    throw error;
  }
  const wrong = expected.findIndex((one, i) => !meetsModel(actual[i], one));
  if (wrong >= 0)
    throw new Error(`Result ${wrong} is ${fc.stringify(actual[wrong])}, not ${fc.stringify(expected[wrong])}.`);
  if (actual.length !== expected.length) throw new Error(`There are ${actual.length} results, not ${expected.length}.`);
}

function call(
  receiver: unknown,
  name: string,
  { q, ...options }: ReductionOptions & { axis?: number },
): ReturnType<Methods[string]> {
  return q === undefined ? (receiver as Methods)[name](options) : (receiver as Methods)[name](q, options);
}

/**
 * A Series' reduction equals its model, in every storage.
 * @example fc.assert(seriesMeetsModel(bf, ...REDUCTION_CASES[0]))
 */
export function seriesMeetsModel(
  engine: EngineLike,
  name: string,
  dtypes: readonly TestDtype[],
  options: Arbitrary<ReductionOptions>,
): IProperty<[ColumnCase, ReductionOptions]> {
  return fc.property(moderateCases(dtypes), options, (column, chosen) =>
    assertModel(
      () => [call(buildSeries(engine, column), name, chosen)],
      [reductionModel(name, column.values, column.dtype, chosen)],
    ),
  );
}

/**
 * A frame's reduction equals its model down the columns and along the rows, for any mix of numbers.
 * @example fc.assert(frameMeetsModel(bf, 'mean', fc.constant({})))
 */
export function frameMeetsModel(
  engine: FrameEngine,
  name: string,
  options: Arbitrary<ReductionOptions>,
): IProperty<[ColumnCase[], ReductionOptions]> {
  const tables = fc
    .tuple(
      lengths.filter((length) => length < 40),
      fc.constantFrom(1, 2, 3, 5, 13, 26),
      fc.constantFrom<readonly TestDtype[]>(NUMBER_DTYPES, ['int64', 'uint8'], ['float64']),
      fc.boolean(),
    )
    .chain(([length, width, dtypes, gaps]) =>
      fc.array(moderateCases(dtypes, { length, gaps }), { minLength: width, maxLength: width }),
    );
  return fc.property(tables, options, (columns, chosen) => {
    const frame = buildFrame(engine, Object.fromEntries(columns.map((column, i) => [i, column])));
    assertModel(
      () => call(frame, name, chosen).toArray(),
      columns.map(({ values, dtype }) => reductionModel(name, values, dtype, chosen)),
    );
    const dtype = columns.some((column) => column.dtype.startsWith('float')) ? 'float64' : 'int64';
    const rows = columns[0].values.map((_, row) =>
      reductionModel(
        name,
        columns.map(({ values }) => values[row]),
        dtype,
        chosen,
      ),
    );
    assertModel(
      () =>
        call(frame, name, { ...chosen, axis: 1 })
          .toArray()
          .map((value) => (name.startsWith('idx') ? Number(value) : value)),
      rows,
    );
  });
}
