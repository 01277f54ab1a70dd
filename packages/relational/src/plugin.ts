import type { GroupByData, Options, Plugin } from '@blockframe/core';
import { agg, size } from './aggregate.ts';
import { cut, qcut } from './bins.ts';
import { between, clip, mask, where } from './conditions.ts';
import { crosstab } from './crosstab.ts';
import { dropDuplicates, duplicated } from './duplicates.ts';
import { apply, filter } from './group-apply.ts';
import { cumcount, head, ngroup, tail } from './group-rows.ts';
import { getGroup, groupby, selectInGroups } from './groupby.ts';
import { isin } from './isin.ts';
import { melt } from './melt.ts';
import { merge } from './merge.ts';
import { pivotTable } from './pivot.ts';
import { sample } from './sample.ts';
import { diff, shift } from './shift.ts';
import { sortIndex, sortValues } from './sort.ts';
import type { RelationalFrame, RelationalFunctions, RelationalSeries } from './table-methods.ts';
import { nlargest, nsmallest } from './top.ts';
import { CUMULATIVES, transform } from './transform.ts';

/** A GroupBy's methods depend on its keys, so `groupby`'s own result type declares them. */
export interface RelationalTypes {
  series: RelationalSeries;
  frame: RelationalFrame;
  functions: RelationalFunctions;
}

const SHORTCUTS = 'sum prod mean median min max var std sem skew kurt any all count nunique first last idxmin idxmax';

/** A method for each name, which runs that reducer on every column. */
const shortcuts = (run: typeof agg, names: readonly string[]): Plugin['groupBy'] =>
  Object.fromEntries(
    names.map((name) => [name, (grouped: GroupByData, options?: Options) => run(grouped, name, options)]),
  );

/**
 * Sort, groupby, merge, pivot and the other operations on whole tables.
 * @example createEngine(nanops(), relational()).frame({ k: [1, 1], x: [2, 4] }).groupby('k').mean()
 */
export function relational(): Plugin<RelationalTypes> {
  const shared = {
    sortValues,
    sortIndex,
    nlargest,
    nsmallest,
    duplicated,
    dropDuplicates,
    sample,
    isin,
    where,
    mask,
    clip,
  };
  return {
    name: 'relational',
    requires: ['nanops'],
    series: { ...shared, between },
    frame: { ...shared, groupby, merge, pivotTable, melt },
    functions: { crosstab, cut, qcut },
    groupBy: {
      ...{ agg, size, transform, apply, filter, getGroup, head, tail, cumcount, ngroup, shift, diff },
      ...shortcuts(agg, SHORTCUTS.split(' ')),
      ...shortcuts(transform, CUMULATIVES),
      select: selectInGroups,
      quantile: (grouped: GroupByData, q: number = 0.5, options?: Options) =>
        agg(grouped, 'quantile', { ...options, q }),
    },
  };
}
