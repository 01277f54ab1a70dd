import {
  BlockframeError,
  cellName,
  columnToArray,
  DTYPES,
  encodeColumn,
  idsOf,
  isFrame,
  isSeries,
  makeColumn,
  makeFrame,
  perArrayType,
  plainAllocate,
  presentMask,
  sequence,
  sliceColumn,
  spreadColumn,
  takeColumn,
  toNumbers,
  valuePositions,
  valuesOf,
  withColumn,
} from '@blockframe/core/kit';
import type { Frame, FrameData, OpenSchema, Series, SeriesData, Unchecked } from '@blockframe/core';
import type { Column, Distinct, DtypeKind, GroupIds, NumberArray, TypedArray } from '@blockframe/core/kit';
import { AMOUNTS, checkKind, kindOf, NUMBERS, ORDERED, pickedDtype, resultColumn, totalDtype } from './dtype-rules.ts';
import { areDoubles, checkOneAxis, chosenColumns, columnOf, idsOfEntries, kindAcross, stackColumns } from './inputs.ts';
import { entryOrder, fitsDoubles } from './picks.ts';
import type { Accelerator, Cumulative, Kernels } from './kernels.ts';
import { acceleratorOf, numbersOf } from './sample.ts';
import { readSettings, REDUCE_OPTIONS } from './settings.ts';
import type { ReduceOptions, Settings } from './settings.ts';

const KINDS: Readonly<Record<Cumulative, readonly DtypeKind[]>> = {
  cumsum: AMOUNTS,
  cumprod: NUMBERS,
  cummin: ORDERED,
  cummax: ORDERED,
};
const STARTS: Readonly<Record<Cumulative, number>> = { cumsum: 0, cumprod: 1, cummin: Infinity, cummax: -Infinity };

/** For each group, its running value and the rounding error of its sum. */
function startingState(call: Cumulative, size: number): Float64Array {
  const state = new Float64Array(2 * size);
  for (let at = 0; at < state.length; at += 2) state[at] = STARTS[call];
  return state;
}

/** With no `ids` there is one group, whose state stays in registers. */
const accumulate = /* @__PURE__ */ perArrayType(
  (
    call: Cumulative,
    values: NumberArray,
    ids: GroupIds | null,
    state: Float64Array,
    skipna: boolean,
    whole: boolean,
  ) => {
    const results = new Float64Array(values.length);
    const adds = call === 'cumsum';
    const multiplies = call === 'cumprod';
    const largest = call === 'cummax';
    let running = state.length > 0 ? state[0] : 0;
    let error = 0;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      const at = ids === null ? 0 : 2 * ids[i];
      if (at < 0 || (value !== value && skipna)) {
        results[i] = NaN;
        continue;
      }
      if (ids !== null) {
        running = state[at];
        error = state[at + 1];
      }
      if (adds) {
        const next = running + value;
        const added = next - running;
        error += running - (next - added) + (value - added);
        running = next;
      } else if (multiplies) running = whole && value === 0 && running === running ? 0 : running * value;
      else if (value !== value || (largest ? value > running : value < running)) running = value;
      results[i] = adds && error === error ? running + error : running;
      if (ids !== null) {
        state[at] = running;
        state[at + 1] = error;
      }
    }
    return results;
  },
);

const picks = (call: Cumulative): boolean => call === 'cummin' || call === 'cummax';

/** Row by row, for the values that doubles cannot hold. `step` gets undefined at the start of a group. */
function scanRows<T>(
  column: Column,
  ids: GroupIds | null,
  skipna: boolean,
  step: (running: T | undefined, row: number) => T,
): (T | null)[] {
  const states = new Map<number, T | null>();
  return Array.from(presentMask(column), (present, row) => {
    const id = ids ? ids[row] : 0;
    const running = states.get(id);
    if (id < 0 || running === null || (!present && skipna)) return null;
    const next = present ? step(running, row) : null;
    states.set(id, next);
    return next;
  });
}

function scanExactly(
  call: Cumulative,
  column: Column,
  name: string | null,
  ids: GroupIds | null,
  skipna: boolean,
): Column {
  const positions = valuePositions(column);
  if (picks(call)) {
    const beats = entryOrder(valuesOf(column), call === 'cummax');
    const rows = scanRows<number>(column, ids, skipna, (best, row) =>
      best === undefined || beats(positions[row], positions[best]) ? row : best,
    );
    return takeColumn(
      column,
      Int32Array.from(rows, (row) => row ?? -1),
    );
  }
  const { min, max } = DTYPES[column.dtype];
  const results = scanRows<bigint>(column, ids, skipna, (running, row) => {
    const value = (column.values as BigInt64Array)[positions[row]];
    const next = running === undefined ? value : call === 'cumsum' ? running + value : running * value;
    if (next >= min! && next <= max!) return next;
    const message = `${cellName(name, row)}: ${call} reaches ${next}, which ${column.dtype} cannot hold. Convert to float64 first.`;
    throw new BlockframeError('OVERFLOW', message, { column: name ?? undefined, row });
  });
  return encodeColumn(results, column.dtype, plainAllocate)!;
}

/** Kernels skip every gap, and do not know that a product of integers is 0 after a 0 even if it had overflowed. */
const kernelsFor = (
  call: Cumulative,
  values: NumberArray,
  whole: boolean,
  skipna: boolean,
  accelerator?: Accelerator,
): Kernels | undefined => (skipna && !(whole && call === 'cumprod') ? accelerator?.kernelsFor(values) : undefined);

function scan(
  call: Cumulative,
  column: Column,
  name: string | null,
  groups: Distinct | null,
  { skipna }: Settings,
  accelerator?: Accelerator,
): Column {
  checkKind(call, column, name, KINDS[call]);
  const ids = groups && idsOf(groups);
  if (!fitsDoubles(column) || column.custom) return scanExactly(call, column, name, ids, skipna);
  const kind = kindOf(column);
  const state = startingState(call, groups?.firsts.length ?? 1);
  // Gaps that are skipped stay where they are, so only the entries are read.
  const values = skipna ? numbersOf(column) : toNumbers(column);
  const own = ids && skipna ? idsOfEntries(column, ids) : ids;
  const whole = kind !== 'float';
  const kernels = kernelsFor(call, values, whole, skipna, accelerator);
  const results =
    (own
      ? kernels && accelerator!.stepGroups?.(call, values, own, state)
      : kernels?.cumulate?.(call, [values], false)[0]) ?? accumulate(call, values, own, state, skipna, whole);
  return spreadColumn(
    resultColumn(results, picks(call) ? column.dtype : totalDtype(kind)),
    skipna ? column.presence : null,
  );
}

function scanFrame(call: Cumulative, frame: FrameData, settings: Settings): FrameData {
  const chosen = chosenColumns(call, frame, KINDS[call], settings);
  const { columns, data } = chosen;
  const wrap = (results: Column[]): FrameData => makeFrame(frame, columns, results, frame.labels);
  const accelerator = acceleratorOf(frame.engine, settings);
  if (settings.axis === 0)
    return wrap(data.map((column, i) => scan(call, column, columns[i], null, settings, accelerator)));
  const kind = kindAcross(call, chosen);
  const rows = frame.labels.length;
  if (!areDoubles(kind, data)) {
    const { column, ids } = stackColumns(data, rows);
    const stacked = scan(call, column, null, { ids, firsts: sequence(rows) }, settings);
    return wrap(data.map((_, i) => sliceColumn(stacked, i * rows, (i + 1) * rows)));
  }
  const arrays = data.map(toNumbers);
  const whole = kind !== 'float';
  let results = kernelsFor(call, arrays[0] ?? [], whole, settings.skipna, accelerator)?.cumulate?.(call, arrays, true);
  if (!results) {
    const [everyRow, state] = [sequence(rows), startingState(call, rows)];
    results = arrays.map((values) => accumulate(call, values, everyRow, state, settings.skipna, whole));
  }
  return wrap(results.map((values) => resultColumn(values, picks(call) ? pickedDtype(kind) : totalDtype(kind))));
}

/** A running reduction as a plain function. A typed array of numbers gives doubles. */
export interface CumulativeFunction {
  <P>(frame: FrameData<unknown, P>, options?: ReduceOptions): Frame<OpenSchema, P>;
  <P>(series: SeriesData<unknown, P>, options?: ReduceOptions): Series<Unchecked, P>;
  (values: NumberArray, options?: ReduceOptions): Float64Array;
  <A extends TypedArray>(values: A, options?: ReduceOptions): A;
  (values: readonly unknown[], options?: ReduceOptions): Unchecked[];
}

function cumulative(call: Cumulative): CumulativeFunction {
  return ((input: unknown, options?: ReduceOptions) => {
    const settings = readSettings(call, options, REDUCE_OPTIONS);
    if (isFrame(input)) return scanFrame(call, input, settings);
    checkOneAxis(call, settings);
    if (isSeries(input))
      return withColumn(
        input,
        scan(call, input.column, input.name, null, settings, acceleratorOf(input.engine, settings)),
      );
    const column = columnOf(call, input);
    if (Array.isArray(input)) return columnToArray(scan(call, column, null, null, settings));
    const widened = fitsDoubles(column)
      ? makeColumn({ dtype: kindOf(column) === 'float' ? 'float64' : 'int64', values: toNumbers(column) })
      : column;
    return scan(call, widened, null, null, settings).values;
  }) as CumulativeFunction;
}

/**
 * The running sum, which does not drift. A gap stays a gap.
 * @example cumsum([1, NaN, 3]) // [1, NaN, 4]
 */
export const cumsum = /* @__PURE__ */ cumulative('cumsum');

/**
 * The running product. A gap stays a gap.
 * @example cumprod([2, NaN, 3]) // [2, NaN, 6]
 */
export const cumprod = /* @__PURE__ */ cumulative('cumprod');

/**
 * The running minimum. A gap stays a gap.
 * @example cummin([2, 3, 1]) // [2, 2, 1]
 */
export const cummin = /* @__PURE__ */ cumulative('cummin');

/**
 * The running maximum. A gap stays a gap.
 * @example cummax([2, 1, 3]) // [2, 2, 3]
 */
export const cummax = /* @__PURE__ */ cumulative('cummax');

/**
 * A running reduction within each group, as a column with a value for each row. A row of no group gets a gap.
 * @example cumulateGroups('cumsum', df.col('sales'), groupRows([df.col('shop').column]))
 */
export function cumulateGroups(
  call: Cumulative,
  series: SeriesData,
  groups: Distinct,
  options?: Pick<ReduceOptions, 'skipna'>,
): Column {
  const settings = readSettings(call, options, REDUCE_OPTIONS);
  return scan(call, series.column, series.name, groups, settings, acceleratorOf(series.engine, settings));
}
