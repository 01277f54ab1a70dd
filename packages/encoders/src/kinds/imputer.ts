import { isna } from '@blockframe/core';
import type { SeriesData } from '@blockframe/core';
import {
  columnFromValues,
  countPresent,
  dtypeOf,
  entriesOf,
  fillGaps,
  kernelsOf,
  sortOrder,
  takeColumn,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { count, mean, median } from '@blockframe/nanops';
import { countSlots, family, findCategories } from '../categories.ts';
import { columnError } from '../column-error.ts';
import type { EncoderKind, FittedColumn } from '../kind.ts';
import { expectSaved, loadValues, savedRecord, saveValues } from '../saved.ts';
import { choiceSetting, flagSetting } from '../settings.ts';
import { doublesOf, isNumbers, refuseUnbounded } from './scalers.ts';

export interface ImputerOptions {
  /** What fills the gaps; the `mean` by default. */
  strategy: 'mean' | 'median' | 'most_frequent' | 'constant';
  /** The value for `constant`, and for a column that had only gaps in training. */
  fillValue: string | number | boolean | null;
  /** Adds `name_missing` after each column that had gaps in training. */
  addIndicator: boolean;
}

/** The smallest of the most frequent values, so that the order of the rows does not matter. */
function mostFrequent(series: SeriesData): Column {
  const { categories, slots } = findCategories(series);
  const counts = countSlots(slots, categories.values.length);
  const best = sortOrder([categories.values]).reduce((top, slot) => (counts[slot] > counts[top] ? slot : top));
  return entriesOf(takeColumn(categories.values, Int32Array.of(best)));
}

function fillerOf(series: SeriesData, { strategy, fillValue }: ImputerOptions, hasValues: boolean): Column {
  if (strategy === 'constant' || !hasValues) {
    if (fillValue !== null) return columnFromValues([fillValue]);
    throw columnError(
      'BAD_OPTION',
      series,
      `${hasValues ? 'the strategy is constant' : 'it has only gaps'}, so the imputer needs a fillValue`,
    );
  }
  if (strategy === 'most_frequent') return mostFrequent(series);
  const numbers = doublesOf(series);
  const centre = strategy === 'mean' ? mean(numbers) : median(numbers);
  return Number.isFinite(centre) ? columnFromValues([centre]) : refuseUnbounded(numbers);
}

function filled(series: SeriesData, filler: Column): Column {
  const { column } = series;
  const isFraction = column.dtype === 'bool' && family(filler) === 'number';
  // Whether mixed values are `json` depends on which rows a frame happens to have.
  const mixes = column.dtype === 'json' || filler.dtype === 'json';
  if ((mixes || family(column) === family(filler)) && !column.custom)
    return fillGaps(column, filler, kernelsOf(series));
  if (countPresent(column) === 0) return takeColumn(filler, new Uint8Array(column.length));
  if (isFraction || column.dtype === 'timedelta') return fillGaps(doublesOf(series).column, filler);
  throw columnError(
    'BAD_DTYPE',
    series,
    `it is ${dtypeOf(column)}, but the imputer fills it with ${filler.dtype}. Convert it, or leave it out`,
  );
}

const fitted = (filler: Column, indicated: boolean): FittedColumn => ({
  transform: (series) => [
    [series.name!, filled(series, filler)],
    ...(indicated ? [[`${series.name}_missing`, isna(series).column] as const] : []),
  ],
  toJSON: () => ({ filler: saveValues(filler), indicated }),
});

export const imputer = (): EncoderKind<ImputerOptions> => ({
  settings: {
    strategy: choiceSetting('mean', 'median', 'most_frequent', 'constant'),
    fillValue: {
      initial: null,
      expected: 'text, a finite number or a boolean',
      accepts: (value) =>
        value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value),
    },
    addIndicator: flagSetting(false),
  },
  selects(series, { strategy, fillValue }) {
    if (strategy === 'mean' || strategy === 'median') return isNumbers(series);
    if (series.column.custom || series.column.dtype === 'object') return false;
    return (
      strategy === 'most_frequent' ||
      fillValue === null ||
      family(series.column) === family(columnFromValues([fillValue]))
    );
  },
  fit(series, options) {
    const present = count(series);
    return fitted(fillerOf(series, options, present > 0), options.addIndicator && present < series.length);
  },
  load(saved) {
    const { filler, indicated } = savedRecord(saved, 'a column');
    const value = loadValues(filler);
    expectSaved(
      value.length === 1 && countPresent(value) === 1 && typeof indicated === 'boolean',
      'an imputer needs one value',
    );
    return fitted(value, indicated);
  },
});
