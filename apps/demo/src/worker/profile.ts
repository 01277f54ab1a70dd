import type { Series } from 'blockframe';
import { formatCount, isNumberDtype } from '../format.ts';
import { asText, show, textsOf } from './cells.ts';

const TOP_VALUES = 10;
const BINS = 32;
const STRETCHES = 60;

export interface Bin {
  readonly from: number;
  readonly to: number;
  readonly count: number;
}

export interface Profile {
  readonly name: string;
  readonly isTime: boolean;
  readonly gaps: number;
  readonly statistics: readonly (readonly [name: string, value: string])[];
  /** The values that are present in each stretch of rows. */
  readonly presence: readonly Bin[];
  readonly histogram?: readonly Bin[];
  readonly top?: readonly { readonly text: string; readonly count: number }[];
}

/** Bins of a round width, over the finite values. */
export function histogramOf(values: readonly number[]): Bin[] | undefined {
  const finite = values.filter(Number.isFinite);
  const least = finite.reduce((a, b) => Math.min(a, b), Infinity);
  const most = finite.reduce((a, b) => Math.max(a, b), -Infinity);
  const rough = Math.max(most / BINS - least / BINS, finite.every(Number.isInteger) ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const width = [1, 2, 5, 10].map((step) => step * power).find((step) => step >= rough);
  // Values that differ only in their last bits, or span all the doubles, have no such bins.
  if (!width || !(least + width > least) || !Number.isFinite(most - least + 2 * width)) return undefined;
  const first = Math.floor(least / width);
  const counts = new Array<number>(Math.floor(most / width) - first + 1).fill(0);
  for (const value of finite) counts[Math.floor(value / width) - first]++;
  return counts.map((count, i) => ({ from: (first + i) * width, to: (first + i + 1) * width, count }));
}

function presenceOf(column: Series): Bin[] {
  const stretches = Math.min(STRETCHES, column.length);
  const edge = (i: number): number => Math.floor((i * column.length) / stretches);
  return Array.from({ length: stretches }, (_, i) => ({
    from: edge(i),
    to: edge(i + 1),
    count: column.slice(edge(i), edge(i + 1)).count(),
  }));
}

const readable = (value: unknown): string => {
  if (typeof value !== 'number') return show(value);
  if (Number.isNaN(value)) return '–';
  return Number.isSafeInteger(value) ? formatCount(value) : String(Number(value.toPrecision(7)));
};

function statisticsOf(values: Series): [string, string][] {
  const described = values.describe();
  const names = described.index.toArray() as string[];
  return names.map((name, i): [string, string] => [name, readable(described.get(i))]).slice(1);
}

export function profileOf(column: Series): Profile {
  const values = column.dropna();
  const isTime = column.dtype === 'datetime';
  const ordered = values.length > 0 && (isTime || isNumberDtype(column.dtype));
  const countable = ['json', 'object'].includes(column.dtype) ? asText(values) : values;
  const distinct = countable.nunique();
  const histogram = ordered && distinct > TOP_VALUES ? histogramOf(values.toArray().map(Number)) : undefined;
  const counts = histogram ? undefined : countable.valueCounts().head(TOP_VALUES);
  return {
    name: column.name!,
    isTime,
    gaps: column.length - values.length,
    statistics: [['distinct', formatCount(distinct)], ...(ordered ? statisticsOf(values) : [])],
    presence: presenceOf(column),
    histogram,
    top: counts && textsOf(counts.index).map((text, i) => ({ text: text!, count: counts.get(i) })),
  };
}
