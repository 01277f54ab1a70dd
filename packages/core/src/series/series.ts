import { dtypeOf, storageOf } from '../column/column.ts';
import type { Column, Storage } from '../column/column.ts';
import { makeSeries } from '../engine/make.ts';
import { indexOf } from '../index-labels.ts';
import type { Labels } from '../labels.ts';
import { formatSeries, INSPECT } from '../print.ts';
import { TABLE_METHODS } from '../table-methods.ts';
import type { AnyEngine, SeriesData } from '../types.ts';
import { at, get, toArray, toFrame } from './access.ts';
import { nunique, unique, valueCounts } from './distinct.ts';
import { and, not, or } from './logic.ts';

export const SERIES_METHODS = {
  ...TABLE_METHODS,
  ...{ get, at, toArray, toFrame, unique, nunique, valueCounts, and, or, not },
  rename: (series: SeriesData, name: string | null) => makeSeries(series, series.column, series.labels, name),
  toJSON: toArray,
  toString: formatSeries,
};

/** The state of a Series. Each engine extends it and adds the methods. */
export class SeriesBase implements SeriesData {
  declare readonly $value: unknown;
  declare readonly $plugins: unknown;
  declare readonly engine: AnyEngine;
  declare readonly column: Column;
  declare readonly labels: Labels;
  declare readonly name: string | null;

  constructor(column: Column, labels: Labels, name: string | null) {
    this.column = column;
    this.labels = labels;
    this.name = name;
  }

  get length(): number {
    return this.column.length;
  }

  get dtype(): string {
    return dtypeOf(this.column);
  }

  get storage(): Storage {
    return storageOf(this.column);
  }

  get index(): SeriesData {
    return indexOf(this);
  }

  get [Symbol.toStringTag](): string {
    return 'Series';
  }

  [Symbol.iterator](): Iterator<unknown> {
    return toArray(this).values();
  }

  [INSPECT](): string {
    return formatSeries(this);
  }
}
