import type { SeriesData } from '@blockframe/core';
import {
  countPresent,
  dtypeOf,
  gapsColumn,
  isNumeric,
  kernelsOf,
  makeColumn,
  mapValues,
  toDoubles,
  withColumn,
} from '@blockframe/core/kit';
import type { Column, ColumnKernels } from '@blockframe/core/kit';
import { max, mean, min, std } from '@blockframe/nanops';
import { columnError } from '../column-error.ts';
import type { EncoderKind, FittedColumn, Outputs, Settings } from '../kind.ts';
import { expectSaved, savedNumbers, savedRecord } from '../saved.ts';
import { flagSetting } from '../settings.ts';

export interface StandardScalerOptions {
  /** Whether to subtract the mean; true by default. */
  withMean: boolean;
  /** Whether to divide by the standard deviation; true by default. */
  withStd: boolean;
}

export interface MinMaxScalerOptions {
  /** What the smallest and the largest training values become; [0, 1] by default. */
  featureRange: readonly [number, number];
  /** Whether later values beyond those are held at the range's ends. */
  clip: boolean;
}

export const isNumbers = ({ column }: SeriesData): boolean =>
  isNumeric(column.dtype) && !column.categorical && !column.custom;

/** A column that holds numbers, booleans or only gaps, or an error. */
export function numericColumn(series: SeriesData): Column {
  const { column } = series;
  if (!column.custom && (isNumeric(column.dtype) || column.dtype === 'bool' || column.dtype === 'timedelta'))
    return column;
  if (countPresent(column) === 0) return gapsColumn('float64', column.length);
  throw columnError(
    'BAD_DTYPE',
    series,
    `it is ${dtypeOf(column)}, where numbers are needed. Encode it first, or leave it out`,
  );
}

/** The column's numbers as doubles, for nanops to reduce. */
export const doublesOf = (series: SeriesData): SeriesData<number> =>
  withColumn<number>(
    series,
    mapDoubles(series, (values) => values),
  );

/** Throws for a statistic that came out infinite or NaN although the column has values. */
export function refuseUnbounded(numbers: SeriesData<number>): never {
  const row = toDoubles(numbers.column).findIndex((value) => Math.abs(value) === Infinity);
  if (row >= 0)
    throw columnError('BAD_INPUT', numbers, 'an infinity cannot be fitted on. Replace it or drop the row', row);
  throw columnError('BAD_INPUT', numbers, 'its values are so large that their statistics overflow. Apply log1p first');
}

function mapDoubles(
  series: SeriesData,
  change: (values: Float64Array, rowOf: (at: number) => number) => Float64Array,
): Column {
  return mapValues(numericColumn(series), (source, rowOf) =>
    makeColumn({ dtype: 'float64', values: change(toDoubles(source), rowOf) }),
  );
}

/** A value becomes `(value - origin) / span * width + start`, held between `low` and `high`. */
interface Line {
  readonly start: number;
  readonly width: number;
  readonly low: number;
  readonly high: number;
}

function rescale(
  values: Float64Array,
  origin: number,
  span: number,
  line: Line,
  kernels?: ColumnKernels,
): Float64Array {
  const { start, width, low, high } = line;
  let scaled = kernels?.rescale?.(values, origin, span, width, start);
  if (!scaled) {
    scaled = new Float64Array(values.length);
    for (let i = 0; i < values.length; i++) scaled[i] = ((values[i] - origin) / span) * width + start;
  }
  if (low === -Infinity) return scaled;
  for (let i = 0; i < scaled.length; i++) scaled[i] = scaled[i] < low ? low : scaled[i] > high ? high : scaled[i];
  return scaled;
}

const UNBOUNDED = { low: -Infinity, high: Infinity };

function scaler<Options>(
  settings: Settings<Options>,
  measure: (
    numbers: SeriesData<number>,
    range: readonly [number, number],
    options: Options,
  ) => [origin: number, span: number],
  lineOf: (options: Options) => Line,
): EncoderKind<Options> {
  const fitted = (origin: number, span: number, options: Options): FittedColumn => ({
    transform: (series) => [
      [series.name!, mapDoubles(series, (values) => rescale(values, origin, span, lineOf(options), kernelsOf(series)))],
    ],
    toJSON: () => ({ origin, span }),
  });
  return {
    settings,
    selects: isNumbers,
    fit(series, options) {
      const numbers = doublesOf(series);
      const range = [min(numbers), max(numbers)] as const;
      if (Number.isNaN(range[0])) return fitted(0, 1, options);
      const [origin, span] = measure(numbers, range, options);
      return [...range, origin, span].every(Number.isFinite)
        ? fitted(origin, span || 1, options)
        : refuseUnbounded(numbers);
    },
    load(saved, options) {
      const parts = savedRecord(saved, 'a column');
      const [origin, span] = savedNumbers([parts.origin, parts.span], 2, 'origin and span');
      expectSaved(span > 0, 'a span is not above 0');
      return fitted(origin, span, options);
    },
  };
}

export const standardScaler = (): EncoderKind<StandardScalerOptions> =>
  scaler<StandardScalerOptions>(
    { withMean: flagSetting(true), withStd: flagSetting(true) },
    (numbers, [least, most], { withMean, withStd }) => {
      // Rounding can give a constant column a tiny deviation, and dividing by that would give noise.
      const [centre, spread] = least === most ? [least, 1] : [mean(numbers), std(numbers, { ddof: 0 })];
      return [withMean ? centre : 0, withStd ? spread : 1];
    },
    () => ({ start: 0, width: 1, ...UNBOUNDED }),
  );

export const minMaxScaler = (): EncoderKind<MinMaxScalerOptions> =>
  scaler<MinMaxScalerOptions>(
    {
      featureRange: {
        initial: [0, 1],
        expected: 'two numbers, the smaller first',
        accepts: (range) =>
          Array.isArray(range) && range.length === 2 && range.every(Number.isFinite) && range[0] < range[1],
      },
      clip: flagSetting(false),
    },
    (_, [least, most]) => [least, most - least],
    ({ featureRange: [low, high], clip }) => ({ start: low, width: high - low, ...(clip ? { low, high } : UNBOUNDED) }),
  );

function logColumn(series: SeriesData): Outputs {
  const column = mapDoubles(series, (values, rowOf) => {
    const logs = new Float64Array(values.length);
    for (let i = 0; i < values.length; i++) {
      if (values[i] <= -1)
        throw columnError(
          'BAD_INPUT',
          series,
          `log1p needs a value above -1, not ${values[i]}. Clip the column, or leave it out`,
          rowOf(i),
        );
      logs[i] = Math.log1p(values[i]);
    }
    return logs;
  });
  return [[series.name!, column]];
}

const fittedLog = (): FittedColumn => ({ transform: logColumn, toJSON: () => null });

export const log1p = (): EncoderKind<Record<never, never>> => ({
  settings: {},
  selects: isNumbers,
  fit: fittedLog,
  load: fittedLog,
});
