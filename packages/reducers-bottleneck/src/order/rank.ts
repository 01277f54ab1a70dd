import { isFrame } from '@blockframe/core';
import type { FrameData, SeriesData } from '@blockframe/core';
import {
  checkChoice,
  checkOptions,
  eachColumn,
  makeColumn,
  perArrayType,
  sortKey,
  sortOrder,
} from '@blockframe/core/kit';
import type { Column, NumberArray } from '@blockframe/core/kit';
import { columnKernels } from '../kernels/columns.ts';
import { acrossRows, checkFlag, chosenPart, floatColumn, isByRow, ofOneKind, overLanes } from '../lanes.ts';
import type { AxisOption, Like, Operand } from '../lanes.ts';

export type RankMethod = 'average' | 'min' | 'max' | 'first' | 'dense';

export interface RankOptions extends AxisOption {
  /** How equal values are ranked; `average` by default. */
  method?: RankMethod;
  ascending?: boolean;
  /** Gaps stay gaps (`keep`, the default), or rank together before (`top`) or after (`bottom`) every value. */
  naOption?: 'keep' | 'top' | 'bottom';
  /** Give each rank as a share of the highest possible one. */
  pct?: boolean;
  /** Leave out a frame's columns that are not numbers or booleans. */
  numericOnly?: boolean;
}

/** `apart` ranks gaps last, one after another, as bottleneck's rankdata does. */
type Settings = Required<Omit<RankOptions, 'axis' | 'naOption' | 'numericOnly'>> & {
  gaps: 'keep' | 'top' | 'bottom' | 'apart';
};

/** Ranks each run of `width` rows of `order`. `keys` are equal for ties and NaN for gaps. */
const writeRanks = /* @__PURE__ */ perArrayType(
  (
    order: Int32Array,
    keys: NumberArray,
    width: number,
    method: RankMethod,
    gaps: Settings['gaps'],
    pct: boolean,
  ): Float64Array => {
    const ranks = new Float64Array(order.length);
    const sorted = new Float64Array(Math.min(width, order.length));
    const gapsTie = gaps !== 'apart';
    for (let start = 0; start < order.length; start += width) {
      // Gathering first lets the processor overlap the cache misses, which a tie check in between would stall.
      for (let i = 0; i < width; i++) sorted[i] = keys[order[start + i]];
      let ranked = width;
      if (gaps === 'keep')
        while (ranked > 0 && sorted[ranked - 1] !== sorted[ranked - 1]) ranks[order[start + --ranked]] = NaN;
      let distinct = 0;
      for (let first = 0, end = 0; first < ranked; first = end) {
        const key = sorted[first];
        do end++;
        while (end < ranked && (sorted[end] === key || (key !== key && gapsTie && sorted[end] !== sorted[end])));
        distinct++;
        const rank =
          method === 'average'
            ? (first + end + 1) / 2
            : method === 'min'
              ? first + 1
              : method === 'max'
                ? end
                : distinct;
        for (let i = first; i < end; i++) ranks[order[start + i]] = method === 'first' ? i + 1 : rank;
      }
      if (pct) for (let i = start; i < start + width; i++) ranks[i] /= method === 'dense' ? distinct : ranked;
    }
    return ranks;
  },
);

function rankCells(cells: Column, width: number, { method, ascending, gaps, pct }: Settings): Column {
  const runs =
    width < cells.length
      ? [makeColumn({ dtype: 'int32', values: new Int32Array(cells.length).map((_, i) => i / width) })]
      : [];
  const keys = sortKey(cells, columnKernels);
  const order = sortOrder([...runs, makeColumn({ dtype: 'float64', values: keys })], {
    ascending: [...runs.map(() => true), ascending],
    naPosition: gaps === 'top' ? 'first' : 'last',
    kernels: columnKernels,
  });
  return floatColumn(writeRanks(order, keys, width, method, gaps, pct));
}

/**
 * Ranks from 1, in any dtype that has an order.
 * @example rank(scores, { method: 'dense', ascending: false })
 */
export function rank<X extends SeriesData | FrameData>(table: X, options: RankOptions = {}): Like<X, never> {
  checkOptions('rank', options, [
    'method',
    'ascending',
    'naOption',
    'pct',
    ...(isFrame(table) ? ['axis', 'numericOnly'] : []),
  ]);
  const settings: Settings = {
    method: checkChoice('method', options.method ?? 'average', ['average', 'min', 'max', 'first', 'dense']),
    gaps: checkChoice('naOption', options.naOption ?? 'keep', ['keep', 'top', 'bottom']),
    ascending: checkFlag('ascending', options.ascending, true),
    pct: checkFlag('pct', options.pct, false),
  };
  const chosen = chosenPart(table, options.numericOnly);
  if (isByRow(chosen, options.axis))
    return acrossRows(ofOneKind('rank', chosen), (cells, width) => rankCells(cells, width, settings)) as never;
  return eachColumn(chosen, (column) => rankCells(column, column.length, settings)) as never;
}

function rankLanes(call: string, a: Operand, options: AxisOption, gaps: Settings['gaps']): unknown {
  checkOptions(call, options, ['axis']);
  const onRows = (cells: Column, width: number): Column =>
    rankCells(cells, width, { method: 'average', ascending: true, gaps, pct: false });
  return overLanes(call, a, options.axis, (lane) => onRows(lane, lane.length), onRows);
}

/**
 * Ranks from 1, averaged over ties. NaN ranks after every number.
 * @example bn.rankdata(Int32Array.of(5, 2, 5)) // 2.5, 1, 2.5
 */
export const rankdata = <X extends Operand>(a: X, options: AxisOption = {}): Like<X, Float64Array> =>
  rankLanes('bn.rankdata', a, options, 'apart') as never;

/**
 * Ranks from 1, averaged over ties. NaN stays NaN.
 * @example bn.nanrankdata(Float64Array.of(5, NaN, 2)) // 2, NaN, 1
 */
export const nanrankdata = <X extends Operand>(a: X, options: AxisOption = {}): Like<X, Float64Array> =>
  rankLanes('bn.nanrankdata', a, options, 'keep') as never;
