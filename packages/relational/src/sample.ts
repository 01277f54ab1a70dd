import type { SeriesData, Table } from '@blockframe/core';
import {
  BlockframeError,
  cellName,
  checkInteger,
  checkNumeric,
  checkOptions,
  checkAligned,
  checkLength,
  columnFromInput,
  columnNamed,
  isFrame,
  isSeries,
  orderOfNumbers,
  quote,
  Random,
  sequence,
  toDoubles,
} from '@blockframe/core/kit';
import { checkRowLimit, flag } from './checks.ts';
import { pickRows } from './pick-rows.ts';
import type { IgnoreIndex } from './pick-rows.ts';

export interface SampleOptions<Name = string> extends IgnoreIndex {
  /** The number of rows; 1 by default. */
  n?: number;
  /** In place of `n`, a share of the rows. */
  frac?: number;
  /** Let a row be drawn more than once. */
  replace?: boolean;
  /** Each row's relative chance: numbers, or a column's name. A gap counts as 0. */
  weights?: Name | SeriesData<number> | ArrayLike<number>;
  /** A whole number. The same one draws the same rows, in every runtime. */
  randomState?: number;
}

function drawEvenly(count: number, length: number, replace: boolean, random: Random): Int32Array {
  const rows = new Int32Array(count);
  if (replace) {
    for (let i = 0; i < count; i++) rows[i] = random.next() * length;
    return rows;
  }
  // Drawing first lets the swaps, which miss the cache, overlap.
  for (let i = 0; i < count; i++) rows[i] = i + Math.floor(random.next() * (length - i));
  // The start of a shuffle. For a few rows, only the swaps are remembered.
  const deck = 64 * count < length ? null : sequence(length);
  const swaps = new Map<number, number>();
  for (let i = 0; i < count; i++) {
    const at = rows[i];
    rows[i] = deck ? deck[at] : (swaps.get(at) ?? at);
    if (deck) deck[at] = deck[i];
    else swaps.set(at, swaps.get(i) ?? i);
  }
  return rows;
}

/** The weights as shares of the greatest, so that their sum is finite. */
function resolveWeights(table: Table, weights: NonNullable<SampleOptions['weights']>): Float64Array {
  const name = typeof weights === 'string' ? weights : null;
  if (isSeries(weights)) checkAligned('weights', weights.labels, table.labels);
  const column =
    name !== null && isFrame(table)
      ? columnNamed(table, name)
      : columnFromInput(table.engine, weights, undefined, 'weights');
  checkLength('weights', column.length, table.labels.length);
  checkNumeric('weights', column, name);
  const numbers = toDoubles(column);
  let greatest = 0;
  for (let row = 0; row < numbers.length; row++) {
    if (numbers[row] > greatest) greatest = numbers[row];
    if (numbers[row] < 0 || numbers[row] === Infinity) {
      const message = `${cellName(name, row)}: a weight must be finite and not negative, not ${numbers[row]}.`;
      throw new BlockframeError('BAD_INPUT', message, { column: name ?? undefined, row });
    }
  }
  return numbers.map((weight) => weight / greatest || 0);
}

function drawByWeight(count: number, weights: Float64Array, replace: boolean, random: Random): Int32Array {
  if (!replace) {
    // Each row waits for an exponential time, at the rate of its weight; the earliest win.
    const waits = weights.map((weight) => (weight > 0 ? -Math.log(1 - random.next()) / weight : NaN));
    return orderOfNumbers(waits).subarray(0, count);
  }
  let total = 0;
  const totals = weights.map((weight) => (total += weight));
  return new Int32Array(count).map(() => {
    const target = random.next() * total;
    let low = 0;
    for (let high = totals.length - 1; low < high;) {
      const middle = (low + high) >>> 1;
      if (totals[middle] > target) high = middle;
      else low = middle + 1;
    }
    return low;
  });
}

function countOf({ n, frac }: SampleOptions, length: number): number {
  if (frac === undefined) return checkInteger('n', n ?? 1, 0);
  if (n !== undefined) throw new BlockframeError('BAD_OPTION', 'sample takes n or frac, not both.');
  if (!Number.isFinite(frac) || frac < 0) {
    throw new BlockframeError('BAD_OPTION', `frac must be a number of at least 0, not ${quote(frac)}.`);
  }
  const exact = frac * length;
  // Half goes to even, as in pandas.
  return exact % 2 === 0.5 ? Math.floor(exact) : Math.round(exact);
}

/**
 * Rows drawn at random, in the order drawn.
 * @example sample(df, { frac: 0.1, randomState: 7 })
 */
export function sample<T extends Table>(table: T, n: number, options?: Omit<SampleOptions, 'n' | 'frac'>): T;
export function sample<T extends Table>(table: T, options?: SampleOptions): T;
export function sample(table: Table, first: number | SampleOptions = {}, second: SampleOptions = {}): Table {
  const given = typeof first === 'number' ? second : first;
  checkOptions('sample', given, ['n', 'frac', 'replace', 'weights', 'randomState', 'ignoreIndex']);
  const options = typeof first === 'number' ? { ...given, n: first } : given;
  const { length } = table.labels;
  const count = countOf(options, length);
  const replace = flag('replace', options.replace, false);
  const weights = options.weights === undefined ? null : resolveWeights(table, options.weights);
  const available = weights ? weights.reduce((total, weight) => total + +(weight > 0), 0) : length;
  if (count > available && (!replace || available === 0)) {
    const wayOut = available > 0 ? 'Draw fewer, or pass replace: true.' : 'There is nothing to draw from.';
    const message = `sample cannot draw ${count} rows from ${available}${weights ? ' with a weight' : ''}. ${wayOut}`;
    throw new BlockframeError('OUT_OF_RANGE', message);
  }
  checkRowLimit('sample', count, 'Draw fewer.');
  const random = new Random(checkInteger('randomState', options.randomState ?? Math.floor(Math.random() * 2 ** 53)));
  const rows = weights ? drawByWeight(count, weights, replace, random) : drawEvenly(count, length, replace, random);
  return pickRows(table, rows, options);
}
