// Encoders whose outputs are a formula of a category's number: its digits, or its row of a contrast matrix.
import { castColumn, DTYPES, gatherInto, makeColumn } from '@blockframe/core/kit';
import type { Column, NumberArray, ValueDtype } from '@blockframe/core/kit';
import { categoryKind, checkWidth, lookUpSlots, policySettings } from '../category-kind.ts';
import type { PolicyOptions } from '../category-kind.ts';
import type { EncoderKind, Settings } from '../kind.ts';
import { integerSetting } from '../settings.ts';

export type LevelOptions = PolicyOptions<'indicator', 'indicator'>;

export interface BaseNOptions extends LevelOptions {
  /** The base of the digits; 2 by default. */
  base: number;
}

interface Formula {
  readonly width: number;
  readonly dtype: ValueDtype;
  cell(level: number, output: number): number;
}

const levelSettings = (): Settings<LevelOptions> => policySettings(['indicator'], ['indicator']);

function levelKind<Options extends LevelOptions>(
  settings: Settings<Options>,
  formulaFor: (levels: number, options: Options) => Formula,
): EncoderKind<Options> {
  return categoryKind<Options>({
    settings,
    encode({ series, categories: { values, sawGaps }, slots }, options) {
      const { handleMissing, handleUnknown } = options;
      const size = values.length;
      const gapLevel = handleMissing === 'value' && !sawGaps ? -1 : size;
      const unknownLevel = handleUnknown === 'indicator' ? Math.max(gapLevel + 1, size) : -1;
      const { width, dtype, cell } = formulaFor(Math.max(size, gapLevel + 1, unknownLevel + 1), options);
      checkWidth(series, width, Math.max(slots.length, size));
      const mayHaveGaps = handleMissing === 'return_nan' || handleUnknown === 'return_nan';
      const output = (place: number): Column => {
        const table = new Float64Array(size + 2).map((_, slot) => {
          const level = slot < size ? slot : slot === size ? gapLevel : unknownLevel;
          return level < 0 ? 0 : cell(level, place);
        });
        if (mayHaveGaps) return castColumn(lookUpSlots(slots, table, 'float64', options), dtype);
        return makeColumn({
          dtype,
          values: gatherInto(new DTYPES[dtype].array!(slots.length) as NumberArray, table, slots),
        });
      };
      return Array.from({ length: width }, (_, place) => [`${series.name}_${place}`, output(place)]);
    },
  });
}

/** Levels count from 1 here, so that all zeros are left for what training did not see. */
function digits(levels: number, base: number): Formula {
  if (base === 1) return { width: levels + 1, dtype: 'uint8', cell: (level, output) => +(level + 1 === output) };
  let width = 0;
  while (base ** width <= levels) width++;
  return {
    width,
    dtype: 'uint8',
    cell: (level, output) => Math.floor((level + 1) / base ** (width - 1 - output)) % base,
  };
}

export const binary = (): EncoderKind<LevelOptions> => levelKind(levelSettings(), (levels) => digits(levels, 2));

export const baseN = (): EncoderKind<BaseNOptions> =>
  levelKind<BaseNOptions>({ ...levelSettings(), base: integerSetting(2, 1, 256) }, (levels, { base }) =>
    digits(levels, base),
  );

const contrast = (
  dtype: ValueDtype,
  cell: (level: number, output: number, levels: number) => number,
): EncoderKind<LevelOptions> =>
  levelKind(levelSettings(), (levels) => ({
    width: Math.max(levels - 1, 0),
    dtype,
    cell: (level, output) => cell(level, output, levels),
  }));

/** Each level against the mean of the levels before it. */
export const helmert = (): EncoderKind<LevelOptions> =>
  contrast('int32', (level, output) => (level <= output ? -1 : level === output + 1 ? level : 0));

/** Each level against the mean of all levels. */
export const sum = (): EncoderKind<LevelOptions> =>
  contrast('int8', (level, output, levels) => (level === levels - 1 ? -1 : +(level === output)));

/** Each level against the one before it. */
export const backwardDifference = (): EncoderKind<LevelOptions> =>
  contrast('float64', (level, output, levels) => (level <= output ? output + 1 - levels : output + 1) / levels);
