import {
  columnToArray,
  groupRows,
  groupSizes,
  isFrame,
  isSeries,
  kernelsOf,
  makeColumn,
  makeFrame,
  makeSeries,
  presentMask,
  sequence,
  takeColumn,
  takeValues,
  valueComparator,
  valuePositions,
  valuesOf,
} from '@blockframe/core/kit';
import type { Frame, FrameData, OpenSchema, Series, SeriesData } from '@blockframe/core';
import type { Column, ColumnKernels, Distinct } from '@blockframe/core/kit';
import { ANY_KIND } from './dtype-rules.ts';
import { checkOneAxis, chosenColumns, columnOf, stackColumns } from './inputs.ts';
import type { Vector } from './inputs.ts';
import { presentPart } from './sample.ts';
import { readSettings } from './settings.ts';
import type { CountOptions } from './settings.ts';

export interface ModeOptions extends Omit<CountOptions, 'useBottleneck'> {
  /** Leave the gaps uncounted (the default). */
  dropna?: boolean;
}

/** The distinct pairs of a group and a value. Without `ids` there is one group. */
export function distinctWithin(
  column: Column,
  ids: Int32Array | null,
  dropna: boolean,
  kernels?: ColumnKernels,
): Distinct {
  return groupRows(ids ? [makeColumn({ dtype: 'int32', values: ids }), column] : [column], { dropna, kernels });
}

/** The positions in order of value, gaps last. Modes are usually few, so a comparison sort serves. */
function orderByValue(column: Column): Int32Array {
  const [present, positions] = [presentMask(column), valuePositions(column)];
  const compare = valueComparator(valuesOf(column));
  return sequence(column.length).sort(
    (a, b) => present[b] - present[a] || (present[a] && compare(positions[a], positions[b])),
  );
}

/** A row for each most frequent value of each group, in order of value. */
export function modeRows(
  column: Column,
  ids: Int32Array | null,
  size: number,
  dropna: boolean,
  kernels?: ColumnKernels,
): Int32Array {
  const pairs = distinctWithin(column, ids, dropna, kernels);
  const counts = groupSizes(pairs);
  const most = new Int32Array(size);
  const { firsts } = pairs;
  const groups = ids ? takeValues(ids, firsts) : new Int32Array(firsts.length);
  for (let pair = 0; pair < firsts.length; pair++)
    if (counts[pair] > most[groups[pair]]) most[groups[pair]] = counts[pair];
  let found = 0;
  // The counts make room for the rows of the modes.
  for (let pair = 0; pair < firsts.length; pair++)
    if (counts[pair] === most[groups[pair]]) counts[found++] = firsts[pair];
  const rows = counts.subarray(0, found);
  if (column.dtype === 'object') return rows;
  const modes = takeColumn(column, rows);
  return takeValues(rows, kernels?.order(modes) ?? orderByValue(modes));
}

/** Absent rows that are not counted need no numbering either. */
function modesOf(whole: Column, dropna: boolean, kernels?: ColumnKernels): Column {
  const column = dropna ? presentPart(whole) : whole;
  return takeColumn(column, modeRows(column, null, 1, dropna, kernels));
}

function modesOfRows(frame: FrameData, data: readonly Column[], dropna: boolean): FrameData {
  const { length } = frame.labels;
  if (data.length === 0) return makeFrame(frame, [], [], frame.labels);
  const { column, ids } = stackColumns(data, length);
  const found = new Int32Array(length);
  const places: Int32Array[] = [];
  for (const at of modeRows(column, ids, length, dropna, kernelsOf(frame)))
    (places[found[ids[at]]++] ??= new Int32Array(length).fill(-1))[ids[at]] = at;
  return makeFrame(
    frame,
    Object.keys(places),
    places.map((rows) => takeColumn(column, rows)),
    frame.labels,
  );
}

/**
 * The most frequent values, in order. A frame's shorter columns are padded with gaps.
 * @example mode([3, 1, 3, 1, 2]) // [1, 3]
 */
export function mode<P>(frame: FrameData<unknown, P>, options?: ModeOptions): Frame<OpenSchema, P>;
export function mode<T, P>(series: SeriesData<T, P>, options?: ModeOptions): Series<T, P>;
export function mode<T = number>(values: Vector<T>, options?: ModeOptions): T[];
export function mode(input: unknown, options?: ModeOptions): unknown {
  const settings = readSettings('mode', options, ['axis', 'numericOnly', 'dropna']);
  if (isFrame(input)) {
    const { columns, data } = chosenColumns('mode', input, ANY_KIND, settings);
    if (settings.axis === 1) return modesOfRows(input, data, settings.dropna);
    const found = data.map((column) => modesOf(column, settings.dropna, kernelsOf(input)));
    const rows = sequence(found.reduce((longest, { length }) => Math.max(longest, length), 0));
    return makeFrame(
      input,
      columns,
      found.map((modes) => takeColumn(modes, rows.slice().fill(-1, modes.length))),
    );
  }
  checkOneAxis('mode', settings);
  const modes = modesOf(columnOf('mode', input), settings.dropna, isSeries(input) ? kernelsOf(input) : undefined);
  return isSeries(input) ? makeSeries(input, modes, undefined, input.name) : columnToArray(modes);
}
