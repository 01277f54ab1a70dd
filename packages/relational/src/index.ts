export { relational } from './plugin.ts';
export type { RelationalTypes } from './plugin.ts';
export type { RelationalFrame, RelationalFunctions, RelationalSeries } from './table-methods.ts';
export type { GroupByMethods, Grouped } from './groupby-methods.ts';
export { MAX_ROWS } from './checks.ts';

export { sortIndex, sortValues } from './sort.ts';
export type { SortValuesOptions } from './sort.ts';
export { nlargest, nsmallest } from './top.ts';
export type { TopOptions } from './top.ts';

export { getGroup, groupby } from './groupby.ts';
export type { GroupbyOptions } from './groupby.ts';
export { agg, size } from './aggregate.ts';
export type { Aggfunc, AggSpec, NamedAgg } from './outputs.ts';
export { transform } from './transform.ts';
export { apply, filter } from './group-apply.ts';
export type { GroupApplyOptions } from './group-apply.ts';
export { cumcount, head, ngroup, tail } from './group-rows.ts';
export { diff, shift } from './shift.ts';
export type { ShiftOptions } from './shift.ts';

export { merge } from './merge.ts';
export type { MergeOptions } from './merge.ts';
export { dropDuplicates, duplicated } from './duplicates.ts';
export type { DropDuplicatesOptions, DuplicatedOptions } from './duplicates.ts';

export { pivotTable } from './pivot.ts';
export type { PivotTableOptions } from './pivot.ts';
export { crosstab } from './crosstab.ts';
export type { CrosstabOptions } from './crosstab.ts';
export { melt } from './melt.ts';
export type { MeltOptions } from './melt.ts';

export { isin } from './isin.ts';
export type { Members } from './isin.ts';
export { between, clip, mask, where } from './conditions.ts';
export type { BetweenOptions, ClipOptions } from './conditions.ts';
export { cut, qcut } from './bins.ts';
export type { CutOptions, QcutOptions } from './bins.ts';
export { sample } from './sample.ts';
export type { SampleOptions } from './sample.ts';
