import { isFrame } from '@blockframe/core';
import type { FrameData, SeriesData } from '@blockframe/core';
import {
  checkChoice,
  checkOptions,
  eachColumn,
  kernelsOf,
  makeColumn,
  perArrayType,
  sortKey,
  sortNumbers,
  sortOrder,
  takeValues,
} from '@blockframe/core/kit';
import type { Column, ColumnKernels, NumberArray } from '@blockframe/core/kit';
import { columnKernels } from '../kernels/columns.ts';
import { rankNumbers } from '../kernels/ranking.ts';
import { acrossRows, checkFlag, chosenPart, floatColumn, isByRow, ofOneKind, overLanes } from '../lanes.ts';
import type { AxisOption, KernelOption, Like, Operand } from '../lanes.ts';

export type RankMethod = 'average' | 'min' | 'max' | 'first' | 'dense';

export interface RankOptions extends AxisOption, KernelOption {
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
type Settings = Required<Omit<RankOptions, 'axis' | 'naOption' | 'numericOnly' | 'useBottleneck'>> & {
  gaps: 'keep' | 'top' | 'bottom' | 'apart';
  kernels: ColumnKernels | undefined;
};

/** Ranks each run of `width` rows of `order`. `sorted` has their keys, equal for ties and NaN for gaps. */
const writeRanks = /* @__PURE__ */ perArrayType(
  (
    order: Int32Array,
    sorted: NumberArray,
    width: number,
    method: RankMethod,
    gaps: Settings['gaps'],
    pct: boolean,
  ): Float64Array => {
    const ranks = new Float64Array(order.length);
    const gapsTie = gaps !== 'apart';
    for (let start = 0; start < order.length; start += width) {
      let stop = start + width;
      if (gaps === 'keep') while (stop > start && sorted[stop - 1] !== sorted[stop - 1]) ranks[order[--stop]] = NaN;
      let distinct = 0;
      for (let first = start, end = start; first < stop; first = end) {
        const key = sorted[first];
        do end++;
        while (end < stop && (sorted[end] === key || (key !== key && gapsTie && sorted[end] !== sorted[end])));
        distinct++;
        const place = method === 'average' ? (first + end + 1) / 2 : method === 'min' ? first + 1 : end;
        const rank = method === 'dense' ? distinct : place - start;
        for (let i = first; i < end; i++) ranks[order[i]] = method === 'first' ? i - start + 1 : rank;
      }
      if (pct) for (let i = start; i < start + width; i++) ranks[i] /= method === 'dense' ? distinct : stop - start;
    }
    return ranks;
  },
);

function ranksBySorting(keys: NumberArray, width: number, settings: Settings): Float64Array {
  const { method, ascending, gaps, pct, kernels } = settings;
  if (width === keys.length) {
    const sorted = sortNumbers(keys, ascending, gaps === 'top', kernels);
    return writeRanks(sorted.order, sorted.keys, width, method, gaps, pct);
  }
  const runs = makeColumn({ dtype: 'int32', values: new Int32Array(keys.length).map((_, i) => i / width) });
  const order = sortOrder([runs, makeColumn({ dtype: 'float64', values: keys })], {
    ascending: [true, ascending],
    naPosition: gaps === 'top' ? 'first' : 'last',
    kernels,
  });
  return writeRanks(order, takeValues(keys, order), width, method, gaps, pct);
}

/** Turns each run of rising ranks, in which gaps are NaN, into falling ones or into shares. */
function rescale(ranks: Float64Array, width: number, { ascending, pct }: Settings): void {
  for (let start = 0; start < ranks.length; start += width) {
    let count = 0;
    for (let i = start; i < start + width; i++) count += +(ranks[i] > 0);
    if (!ascending) for (let i = start; i < start + width; i++) ranks[i] = count + 1 - ranks[i];
    if (pct) for (let i = start; i < start + width; i++) ranks[i] /= count;
  }
}

/** The methods that the kernel has, each with the share that the highest rank of a tie has in it. */
const UPPER_SHARES: Partial<Record<RankMethod, number>> = { min: 0, average: 0.5, max: 1 };

function ranksByKernel(keys: NumberArray, width: number, settings: Settings): Float64Array | undefined {
  const { method, ascending, gaps, pct, kernels } = settings;
  const share = UPPER_SHARES[method];
  if (!kernels || share === undefined || gaps === 'top' || gaps === 'bottom') return undefined;
  const upper = ascending ? share : 1 - share;
  const rising = upper === 0 ? 'min' : upper === 1 ? 'max' : 'average';
  const ranks = rankNumbers(keys, width, {
    upper,
    gapsApart: gaps === 'apart',
    bySorting: (part, run) => ranksBySorting(part, run, { method: rising, ascending: true, gaps, pct: false, kernels }),
  });
  if (ranks && (pct || !ascending)) rescale(ranks, width, settings);
  return ranks;
}

function rankCells(cells: Column, width: number, settings: Settings): Column {
  const keys = sortKey(cells, settings.kernels);
  return floatColumn(ranksByKernel(keys, width, settings) ?? ranksBySorting(keys, width, settings));
}

const SERIES_OPTIONS = ['method', 'ascending', 'naOption', 'pct', 'useBottleneck'];
const FRAME_OPTIONS = [...SERIES_OPTIONS, 'axis', 'numericOnly'];

/**
 * Ranks from 1, in any dtype that has an order.
 * @example rank(scores, { method: 'dense', ascending: false })
 */
export function rank<X extends SeriesData | FrameData>(table: X, options: RankOptions = {}): Like<X, never> {
  checkOptions('rank', options, isFrame(table) ? FRAME_OPTIONS : SERIES_OPTIONS);
  const settings: Settings = {
    method: checkChoice('method', options.method ?? 'average', ['average', 'min', 'max', 'first', 'dense']),
    gaps: checkChoice('naOption', options.naOption ?? 'keep', ['keep', 'top', 'bottom']),
    ascending: checkFlag('ascending', options.ascending, true),
    pct: checkFlag('pct', options.pct, false),
    kernels: checkFlag('useBottleneck', options.useBottleneck, true) ? kernelsOf(table) : undefined,
  };
  const chosen = chosenPart(table, options.numericOnly);
  if (isByRow(chosen, options.axis))
    return acrossRows(ofOneKind('rank', chosen), (cells, width) => rankCells(cells, width, settings)) as never;
  return eachColumn(chosen, (column) => rankCells(column, column.length, settings)) as never;
}

function rankLanes(call: string, a: Operand, options: AxisOption & KernelOption, gaps: Settings['gaps']): unknown {
  checkOptions(call, options, ['axis', 'useBottleneck']);
  const kernels = checkFlag('useBottleneck', options.useBottleneck, true) ? columnKernels : undefined;
  const onRows = (cells: Column, width: number): Column =>
    rankCells(cells, width, { method: 'average', ascending: true, gaps, pct: false, kernels });
  return overLanes(call, a, options.axis, (lane) => onRows(lane, lane.length), onRows);
}

/**
 * Ranks from 1, averaged over ties. NaN ranks after every number.
 * @example bn.rankdata(Int32Array.of(5, 2, 5)) // 2.5, 1, 2.5
 */
export const rankdata = <X extends Operand>(a: X, options: AxisOption & KernelOption = {}): Like<X, Float64Array> =>
  rankLanes('bn.rankdata', a, options, 'apart') as never;

/**
 * Ranks from 1, averaged over ties. NaN stays NaN.
 * @example bn.nanrankdata(Float64Array.of(5, NaN, 2)) // 2, NaN, 1
 */
export const nanrankdata = <X extends Operand>(a: X, options: AxisOption & KernelOption = {}): Like<X, Float64Array> =>
  rankLanes('bn.nanrankdata', a, options, 'keep') as never;
