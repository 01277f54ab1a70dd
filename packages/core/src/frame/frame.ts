import { dtypeOf } from '../column/column.ts';
import type { Column } from '../column/column.ts';
import { indexOf, setIndex } from '../index-labels.ts';
import type { Labels } from '../labels.ts';
import { formatFrame, INSPECT } from '../print.ts';
import { TABLE_METHODS } from '../table-methods.ts';
import type { AnyEngine, FrameData, SeriesData } from '../types.ts';
import { assign } from './assign.ts';
import { blocksOf, consolidate } from './blocks.ts';
import type { Block } from './blocks.ts';
import { col } from './names.ts';
import { toColumns, toRecords } from './records.ts';
import { drop, expect, rename, select, selectDtypes } from './select.ts';

export const FRAME_METHODS = {
  ...TABLE_METHODS,
  ...{ col, select, drop, rename, assign, selectDtypes, expect, setIndex, toRecords, toColumns, consolidate },
  toJSON: toRecords,
  toString: formatFrame,
};

/** The state of a DataFrame. Each engine extends it and adds the methods. */
export class FrameBase implements FrameData {
  declare readonly $schema: unknown;
  declare readonly $plugins: unknown;
  declare readonly engine: AnyEngine;
  declare readonly columns: readonly string[];
  declare readonly data: readonly Column[];
  declare readonly labels: Labels;

  constructor(columns: readonly string[], data: readonly Column[], labels: Labels) {
    this.columns = columns;
    this.data = data;
    this.labels = labels;
  }

  get length(): number {
    return this.labels.length;
  }

  get shape(): [number, number] {
    return [this.labels.length, this.columns.length];
  }

  get dtypes(): Record<string, string> {
    return Object.fromEntries(this.columns.map((name, i) => [name, dtypeOf(this.data[i])]));
  }

  get index(): SeriesData {
    return indexOf(this);
  }

  get blocks(): Block[] {
    return blocksOf(this);
  }

  get [Symbol.toStringTag](): string {
    return 'DataFrame';
  }

  [INSPECT](): string {
    return formatFrame(this);
  }
}
