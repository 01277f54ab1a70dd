import { createEngine } from '@blockframe/core';
import type { SeriesData } from '@blockframe/core';
import { columnToArray } from '@blockframe/core/kit';
import { applyPlugin } from '../src/index.ts';

const present = (series: SeriesData) => (columnToArray(series.column) as number[]).filter((x) => x === x);

/** Reducers that are registered by name alone, as a third party's may be. */
const reducers = {
  total: { reduce: (series: SeriesData) => present(series).reduce((sum, x) => sum + x, 0) },
  top: { reduce: (series: SeriesData) => Math.max(...present(series)) },
};

export const bf = createEngine(applyPlugin(), { name: 'test', reducers, ufuncs: { half: (x: number) => x / 2 } });

/** Past the length at which loops are generated, and past one block. */
export const LONG = 4200;

export const cycle = <T>(values: readonly T[], length: number): T[] =>
  Array.from({ length: values.length && length }, (_, i) => values[i % values.length]);

export const withCode = (code: string, place: object = {}) => ({ name: 'BlockframeError', code, ...place });

export function thrownBy(call: () => unknown): unknown {
  try {
    call();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}
