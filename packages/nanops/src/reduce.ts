// Runs a reduction on whatever it is given: a list, a Series, a frame's columns or rows, or groups.
import {
  columnFromValues,
  encodeColumn,
  groupSizes,
  idsOf,
  isFrame,
  isSeries,
  makeColumn,
  makeSeries,
  plainAllocate,
  presentRows,
  sequence,
  narrowCodes,
  takeLabels,
  toNumbers,
  valueAt,
} from '@blockframe/core/kit';
import type { FrameData, SeriesData } from '@blockframe/core';
import type { Column, Distinct, Labels, NumberArray, ValueDtype } from '@blockframe/core/kit';
import { ANY_KIND, checkKind, kindOf, resultColumn } from './dtype-rules.ts';
import {
  areDoubles,
  checkOneAxis,
  chosenColumns,
  columnOf,
  idsOfEntries,
  kindAcross,
  namesAsLabels,
  stackColumns,
} from './inputs.ts';
import type { NamedColumns } from './inputs.ts';
import type { Accelerator } from './kernels.ts';
import { plainKernels } from './loops.ts';
import type { Reduction } from './reduction.ts';
import { acceleratorOf, Sample } from './sample.ts';
import { countNeeded } from './settings.ts';
import type { Settings } from './settings.ts';
import { Sweep } from './sweep.ts';

const labelsAt = (labels: Labels, rows: Int32Array): Column => takeLabels(labels, rows).column!;

const namesAt = (names: readonly string[], places: Int32Array): Column =>
  makeColumn({ ...namesAsLabels(names).column!, codes: narrowCodes(places, names.length) });

export function reduceSample(reduction: Reduction, sample: Sample, settings: Settings, labels?: Labels): unknown {
  checkKind(reduction.name, sample.column, sample.name, reduction.kinds);
  const result = reduction.reduce(sample, settings);
  if (reduction.locates !== 'label' || !labels) return result;
  return labels.column ? valueAt(labels.column, result as number) : labels.start + (result as number);
}

/** Results of several JavaScript types stay as they are, in an `object` column. */
export function columnOfResults(results: readonly unknown[]): Column {
  const types = new Set(
    results.filter((result) => result !== null && result === result).map((result) => typeof result),
  );
  return types.size > 1 ? encodeColumn(results, 'object', plainAllocate)! : columnFromValues(results);
}

function reduceColumns(
  reduction: Reduction,
  { columns, data }: NamedColumns,
  settings: Settings,
  accelerator?: Accelerator,
): Column {
  const results: unknown[] = [];
  const numbers = new Float64Array(data.length);
  let dtype: ValueDtype | undefined;
  let allNumbers = true;
  for (let i = 0; i < data.length; i++) {
    const sample = new Sample(data[i], columns[i], accelerator);
    const result = (results[i] = reduction.reduce(sample, settings));
    const own = reduction.dtype(sample.kind);
    dtype = own === (dtype ?? own) ? own : 'float64';
    if (typeof result === 'number') numbers[i] = result;
    else allNumbers = false;
  }
  return allNumbers ? resultColumn(numbers, dtype ?? reduction.dtype('float')) : columnOfResults(results);
}

function sweepGroups(
  reduction: Reduction,
  column: Column,
  groups: Distinct,
  settings: Settings,
  accelerator?: Accelerator,
): Column {
  const parts = [{ column, ids: idsOfEntries(column, idsOf(groups)) }];
  return reduction.sweep(
    new Sweep(parts, groups.firsts.length, kindOf(column), () => groupSizes(groups), accelerator),
    settings,
    false,
  );
}

/** The arrays for an accelerator's row kernel, or undefined if a sweep suits the call better. */
export const foldableArrays = (
  { name }: Reduction,
  { data }: NamedColumns,
  { skipna }: Settings,
  accelerator?: Accelerator,
): NumberArray[] | undefined => (accelerator?.foldsRows(name, data, skipna) ? data.map(toNumbers) : undefined);

function reduceRows(
  reduction: Reduction,
  chosen: NamedColumns,
  rows: number,
  settings: Settings,
  accelerator?: Accelerator,
): Column {
  const { data } = chosen;
  const kind = reduction.kinds === ANY_KIND ? 'float' : kindAcross(reduction.name, chosen);
  if (reduction.kinds !== ANY_KIND && !areDoubles(kind, data)) {
    const { column, ids } = stackColumns(data, rows);
    const result = sweepGroups(reduction, column, { ids, firsts: sequence(rows) }, settings);
    return reduction.locates
      ? makeColumn({ ...result, values: (result.values as Int32Array).map((at) => at / rows) })
      : result;
  }
  const arrays = foldableArrays(reduction, chosen, settings, accelerator);
  if (arrays && accelerator?.kernelsFor(arrays[0])) {
    const rules = { needed: countNeeded(data.length, settings), whole: kind !== 'float', settings };
    const folded = accelerator.foldRows(reduction.name, arrays, rules);
    if (!reduction.locates) return resultColumn(folded, reduction.dtype(kind));
    // A row with no position is an error, which the sweep reports.
    if (plainKernels.count(folded) === rows) return resultColumn(folded, 'float64');
  }
  const everyRow = sequence(rows);
  const parts = data.map((column) => ({ column, ids: column.presence ? presentRows(column.presence) : everyRow }));
  return reduction.sweep(new Sweep(parts, rows, kind, () => new Int32Array(rows).fill(data.length)), settings, true);
}

function reduceFrame(
  reduction: Reduction,
  frame: FrameData,
  settings: Settings,
  accelerator?: Accelerator,
): SeriesData {
  const chosen = chosenColumns(reduction.name, frame, reduction.kinds, settings);
  const byRow = settings.axis === 1;
  let result = byRow
    ? reduceRows(reduction, chosen, frame.labels.length, settings, accelerator)
    : reduceColumns(reduction, chosen, settings, accelerator);
  if (reduction.locates) {
    const places = new Int32Array(result.values as NumberArray);
    if (reduction.locates === 'position') result = resultColumn(new Float64Array(places), 'int64');
    else result = byRow ? namesAt(chosen.columns, places) : labelsAt(frame.labels, places);
  }
  return makeSeries(frame, result, byRow ? frame.labels : namesAsLabels(chosen.columns));
}

/** A value, or for a frame a Series. An `accelerator` given here takes the place of the engine's. */
export function reduce(reduction: Reduction, input: unknown, settings: Settings, accelerator?: Accelerator): unknown {
  if (isFrame(input))
    return reduceFrame(reduction, input, settings, accelerator ?? acceleratorOf(input.engine, settings));
  checkOneAxis(reduction.name, settings);
  if (!isSeries(input))
    return reduceSample(reduction, new Sample(columnOf(reduction.name, input), null, accelerator), settings);
  const sample = new Sample(input.column, input.name, accelerator ?? acceleratorOf(input.engine, settings));
  return reduceSample(reduction, sample, settings, input.labels);
}

/** One result for each group. */
export function reduceGroups(
  reduction: Reduction,
  series: SeriesData,
  groups: Distinct,
  settings: Settings,
): Column | undefined {
  // A position within a group is the business of `reduce`, group by group.
  if (reduction.locates === 'position') return undefined;
  checkOneAxis(reduction.name, settings);
  checkKind(reduction.name, series.column, series.name, reduction.kinds);
  const result = sweepGroups(reduction, series.column, groups, settings, acceleratorOf(series.engine, settings));
  return reduction.locates ? labelsAt(series.labels, result.values as Int32Array) : result;
}
