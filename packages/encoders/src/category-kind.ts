import type { SeriesData } from '@blockframe/core';
import { factorize, gatherInto, makeColumn } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { enforcePolicies, findCategories, isCategorical, relate, slotsOf } from './categories.ts';
import type { Categories, Policies, Slots } from './categories.ts';
import { columnError } from './column-error.ts';
import type { EncoderKind, FittedColumn, Outputs, Settings, Training } from './kind.ts';
import { expectSaved, loadValues, savedNumbers, savedRecord, saveValues } from './saved.ts';
import { choiceSetting } from './settings.ts';

export interface PolicyOptions<Unknown = never, Missing = never> {
  /** What a category that training did not see becomes: the kind's neutral `value` (the default), a gap, or an error. */
  handleUnknown: 'value' | 'return_nan' | 'error' | Unknown;
  /** What a gap becomes: with `value` (the default), a category of its own if training saw gaps. */
  handleMissing: 'value' | 'return_nan' | 'error' | Missing;
}

export const policySettings = <const Unknown = never, const Missing = never>(
  unknown: readonly Unknown[] = [],
  missing: readonly Missing[] = [],
): Settings<PolicyOptions<Unknown, Missing>> => ({
  handleUnknown: choiceSetting<PolicyOptions<Unknown>['handleUnknown']>('value', 'return_nan', 'error', ...unknown),
  handleMissing: choiceSetting<PolicyOptions<never, Missing>['handleMissing']>(
    'value',
    'return_nan',
    'error',
    ...missing,
  ),
});

/** One column's rows as slots. */
export interface Coded {
  readonly series: SeriesData;
  readonly categories: Categories;
  readonly slots: Slots;
}

/** What sets one category encoder apart from the others. */
export interface Coding<Options> {
  readonly settings: Settings<Options>;
  readonly supervised?: boolean;
  /** Categories that the options fix in advance. */
  given?(series: SeriesData, options: Options): Column | undefined;
  /** A number for each slot, where the outputs depend on more than which categories there are. */
  learn?(coded: Coded, options: Options, target?: Float64Array): Float64Array;
  encode(coded: Coded, options: Options, learned: Float64Array | undefined): Outputs;
  /** For a supervised kind: `learn`, and the training rows encoded out of fold. */
  crossFit?(coded: Coded, options: Options, training: Training): { learned: Float64Array; outputs: Outputs };
}

/** Each row's number from a table by slot, or a gap where a policy asks for one. */
export function lookUpSlots(slots: Slots, table: Float64Array, dtype: 'int64' | 'float64', policies: Policies): Column {
  const values = table.slice();
  if (policies.handleMissing === 'return_nan') values[values.length - 2] = NaN;
  if (policies.handleUnknown === 'return_nan') values[values.length - 1] = NaN;
  return makeColumn({ dtype, values: gatherInto(new Float64Array(slots.length), values, slots) });
}

/** Above any real use: more outputs than this mean that an identifier was taken for a category. */
const MOST_OUTPUTS = 100_000;
const MOST_DENSE_CELLS = 2 ** 29;

export function checkWidth(series: SeriesData, outputs: number, denseRows: number = 0): void {
  if (outputs <= MOST_OUTPUTS && outputs * denseRows <= MOST_DENSE_CELLS) return;
  const reason = `its categories would make ${outputs} columns, which is too many. Leave it out of cols, or use the hashing, binary or target encoder`;
  throw columnError('TOO_LARGE', series, reason);
}

/** The logic that all category encoders share: finding, matching and saving categories, and the policies. */
export function categoryKind<Options extends Policies>(coding: Coding<Options>): EncoderKind<Options> {
  const code = (series: SeriesData, options: Options): Coded => {
    const found = findCategories(series);
    const given = coding.given?.(series, options);
    const slots = given ? relate(series, found.categories.values, found.slots, given) : found.slots;
    const categories = given ? { values: given, sawGaps: false } : found.categories;
    enforcePolicies(series, slots, categories.values.length, options);
    return { series, categories, slots };
  };

  const fittedColumn = (categories: Categories, options: Options, learned?: Float64Array): FittedColumn => ({
    transform(series) {
      const slots = slotsOf(series, categories.values);
      enforcePolicies(series, slots, categories.values.length, options);
      return coding.encode({ series, categories, slots }, options, learned);
    },
    toJSON: () => ({
      categories: saveValues(categories.values),
      sawGaps: categories.sawGaps,
      ...(learned && { learned: [...learned] }),
    }),
  });

  return {
    settings: coding.settings,
    supervised: coding.supervised,
    selects: isCategorical,
    fit(series, options, target) {
      const coded = code(series, options);
      return fittedColumn(coded.categories, options, coding.learn?.(coded, options, target));
    },
    fitTransform(series, options, training) {
      const coded = code(series, options);
      const crossed = training && coding.crossFit!(coded, options, training);
      const learned = crossed ? crossed.learned : coding.learn?.(coded, options);
      const outputs = crossed ? crossed.outputs : coding.encode(coded, options, learned);
      return { fitted: fittedColumn(coded.categories, options, learned), outputs };
    },
    load(saved, options) {
      const { categories, sawGaps, learned } = savedRecord(saved, 'a column');
      const values = loadValues(categories);
      expectSaved(typeof sawGaps === 'boolean', 'sawGaps is not true or false');
      expectSaved(factorize(values).firsts.length === values.length, 'a category is repeated or missing');
      const table = coding.learn && Float64Array.from(savedNumbers(learned, values.length + 2, 'learned'));
      return fittedColumn({ values, sawGaps }, options, table);
    },
  };
}
