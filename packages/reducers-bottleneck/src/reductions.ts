import {
  BlockframeError,
  isFrame,
  isSeries,
  makeColumn,
  mapColumns,
  toDoubles,
  withColumn,
} from '@blockframe/core/kit';
import type { FrameData } from '@blockframe/core';
import type { Column, NumberArray } from '@blockframe/core/kit';
import {
  checkKind,
  columnOf,
  DEFAULTS,
  interpolate,
  measureSpread,
  readSettings,
  reduce,
  reductionNamed,
  varianceOf,
} from '@blockframe/nanops';
import type { Accelerator, Axis, Kernels, ReduceFunction, Settings } from '@blockframe/nanops';
import { turnedOff } from './kernels/accelerator.ts';
import { someValue, sumOfSquares } from './kernels/primitives.ts';

export interface BnOptions {
  /** For a frame: 0 (the default) reduces each column, 1 each row. */
  axis?: Axis;
  /** False keeps this call on the plain loops. */
  useBottleneck?: boolean;
}

export interface BnSpreadOptions extends BnOptions {
  /** The divisor is the count less this. 0 by default, as in bottleneck. */
  ddof?: number;
}

/** bottleneck's reductions. A typed array or a Series gives a value, and a frame a Series. */
export interface BnReductions {
  /**
   * The sum, gaps aside. It is exact for integers, before one rounding.
   * @example bn.nansum(Float64Array.of(1, NaN, 3)) // 4
   */
  nansum: ReduceFunction<BnOptions, 'sum'>;
  /**
   * The mean, gaps aside.
   * @example bn.nanmean(Float64Array.of(1, NaN, 3)) // 2
   */
  nanmean: ReduceFunction<BnOptions, 'centre'>;
  /**
   * The standard deviation, gaps aside.
   * @example bn.nanstd(Float64Array.of(1, NaN, 3)) // 1
   */
  nanstd: ReduceFunction<BnSpreadOptions, 'number'>;
  /**
   * The variance, gaps aside.
   * @example bn.nanvar(Float64Array.of(1, NaN, 3), { ddof: 1 }) // 2
   */
  nanvar: ReduceFunction<BnSpreadOptions, 'number'>;
  /**
   * The smallest value, gaps aside. An empty input is an error.
   * @example bn.nanmin(Float64Array.of(1, NaN, 3)) // 1
   */
  nanmin: ReduceFunction<BnOptions, 'value'>;
  /**
   * The largest value, gaps aside. An empty input is an error.
   * @example bn.nanmax(Float64Array.of(1, NaN, 3)) // 3
   */
  nanmax: ReduceFunction<BnOptions, 'value'>;
  /**
   * The median; missing if there is a gap.
   * @example bn.median(Float64Array.of(1, 9, 3)) // 3
   */
  median: ReduceFunction<BnOptions, 'centre'>;
  /**
   * The median, gaps aside.
   * @example bn.nanmedian(Float64Array.of(1, NaN, 3)) // 2
   */
  nanmedian: ReduceFunction<BnOptions, 'centre'>;
  /**
   * The sum of the squares, as a double; NaN if there is a gap.
   * @example bn.ss(Float64Array.of(1, 2)) // 5
   */
  ss: ReduceFunction<BnOptions, 'number'>;
  /**
   * The position of the first smallest value. It throws if there is none.
   * @example bn.nanargmin(Float64Array.of(NaN, 4, 2)) // 2
   */
  nanargmin: ReduceFunction<BnOptions, 'number'>;
  /**
   * The position of the first largest value. It throws if there is none.
   * @example bn.nanargmax(Float64Array.of(NaN, 4, 2)) // 1
   */
  nanargmax: ReduceFunction<BnOptions, 'number'>;
  /**
   * Whether there is a gap.
   * @example bn.anynan(Float64Array.of(1, NaN)) // true
   */
  anynan: ReduceFunction<BnOptions, 'boolean'>;
  /**
   * Whether there is nothing but gaps.
   * @example bn.allnan(Float64Array.of(1, NaN)) // false
   */
  allnan: ReduceFunction<BnOptions, 'boolean'>;
}

type General = (input: unknown, settings: Settings, accelerator: Accelerator) => unknown;

const OPTIONS = ['axis', 'useBottleneck'];
const SPREAD_OPTIONS = [...OPTIONS, 'ddof'];
const HALF = [0.5];

const isFloats = (input: unknown): input is Float64Array | Float32Array =>
  input instanceof Float64Array || input instanceof Float32Array;

/** The arrays that go straight to a kernel. All else, and every rare case, goes through nanops. */
const isCommonArray = (input: unknown): input is NumberArray => isFloats(input) || input instanceof Int32Array;

function named(name: string, skipna: boolean = true): General {
  const reduction = reductionNamed(name);
  return (input, settings, accelerator) =>
    reduce(reduction, input, skipna ? settings : { ...settings, skipna }, accelerator);
}

function refusingEmpty(name: 'min' | 'max'): General {
  return (input, settings, accelerator) => {
    const length =
      isFrame(input) && settings.axis === 1 ? input.columns.length : (input as ArrayLike<unknown> | null)?.length;
    if (length === 0)
      throw new BlockframeError('NO_VALUES', `bn.nan${name} needs at least one value. For a gap instead, use ${name}.`);
    return named(name)(input, settings, accelerator);
  };
}

function doublesOf(column: Column, name: string | null): Float64Array {
  checkKind('ss', column, name, reductionNamed('var').kinds);
  return toDoubles(column);
}

const squares = (values: Float64Array): Float64Array => values.map((value) => value * value);

const sumSquares: General = (input, settings, accelerator) => {
  const sum = (squared: unknown): unknown => named('sum', false)(squared, settings, accelerator);
  if (isFrame(input))
    return sum(
      mapColumns(input, (column, name) => makeColumn({ dtype: 'float64', values: squares(doublesOf(column, name)) })),
    );
  const values = doublesOf(columnOf('bn.ss', input), isSeries(input) ? input.name : null);
  return settings.axis === 0 && accelerator.kernelsFor(values) ? sumOfSquares(values) : sum(squares(values));
};

function gapTest(test: (count: number, size: number) => boolean): General {
  return (input, settings, accelerator) => {
    const counts = named('count')(input, settings, accelerator);
    if (!isSeries(counts)) return test(counts as number, (input as ArrayLike<unknown>).length);
    const { columns, labels } = input as FrameData;
    const size = settings.axis === 1 ? columns.length : labels.length;
    return withColumn(
      counts,
      makeColumn({ dtype: 'bool', values: Uint8Array.from(toDoubles(counts.column), (count) => +test(count, size)) }),
    );
  };
}

const HEAD = 1024;

/** It looks further in steps, since an answer near the start is found sooner than a whole chunk is copied. */
function hasValue(values: NumberArray, gap: boolean): boolean {
  if (!isFloats(values)) return !gap;
  const long = values.length > 4 * HEAD;
  for (let i = 0; i < (long ? 64 : 16); i++) if ((values[i] !== values[i]) === gap) return true;
  return long
    ? someValue(values.subarray(0, HEAD), gap) || someValue(values.subarray(HEAD), gap)
    : someValue(values, gap);
}

function medianOf(values: NumberArray, kernels: Kernels): number {
  const { neighbours } = kernels.select(values, HALF);
  return interpolate(neighbours[0], neighbours[1], 0.5, 'midpoint');
}

/** The reducing functions of `bn`, on the kernels of `accelerator`. */
export function bnReductions(accelerator: Accelerator): BnReductions {
  const defaults = { ...DEFAULTS, ddof: 0 };
  /** `direct` is a shortcut past the layers for a common array; undefined leaves the case to `general`. */
  const define = (
    name: string,
    general: General,
    direct: (values: NumberArray, kernels: Kernels, settings: Settings) => unknown,
    known = OPTIONS,
  ): never =>
    ((input: unknown, options?: object) => {
      const settings = options === undefined ? defaults : readSettings(`bn.${name}`, options, known, defaults);
      const chosen = settings.useBottleneck ? accelerator : turnedOff;
      const kernels = isCommonArray(input) && settings.axis === 0 && chosen.kernelsFor(input);
      return (kernels ? direct(input, kernels, settings) : undefined) ?? general(input, settings, chosen);
    }) as never;
  const found = (position: number): number | undefined => (position < 0 ? undefined : position);
  return {
    nansum: define('nansum', named('sum'), (values, kernels) => kernels.total(values, false, false)[1]),
    nanmean: define('nanmean', named('mean'), (values, kernels) => {
      const [count, sum] = kernels.total(values, false, true);
      return sum / count;
    }),
    nanstd: define(
      'nanstd',
      named('std'),
      (values, kernels, { ddof }) => Math.sqrt(varianceOf(measureSpread(values, kernels), ddof)),
      SPREAD_OPTIONS,
    ),
    nanvar: define(
      'nanvar',
      named('var'),
      (values, kernels, { ddof }) => varianceOf(measureSpread(values, kernels), ddof),
      SPREAD_OPTIONS,
    ),
    nanmin: define('nanmin', refusingEmpty('min'), (values, kernels) => values[kernels.extreme(values, false)]),
    nanmax: define('nanmax', refusingEmpty('max'), (values, kernels) => values[kernels.extreme(values, true)]),
    median: define('median', named('median', false), (values, kernels) =>
      hasValue(values, true) ? NaN : medianOf(values, kernels),
    ),
    nanmedian: define('nanmedian', named('median'), medianOf),
    ss: define('ss', sumSquares, sumOfSquares),
    nanargmin: define('nanargmin', named('argmin'), (values, kernels) => found(kernels.extreme(values, false))),
    nanargmax: define('nanargmax', named('argmax'), (values, kernels) => found(kernels.extreme(values, true))),
    anynan: define(
      'anynan',
      gapTest((count, size) => count < size),
      (values) => hasValue(values, true),
    ),
    allnan: define(
      'allnan',
      gapTest((count) => count === 0),
      (values) => !hasValue(values, false),
    ),
  };
}
