import type { AnyEngine, SeriesData } from '@blockframe/core';
import {
  BlockframeError,
  castColumn,
  cellName,
  columnToArray,
  isFrame,
  isMissing,
  isRecord,
  isSeries,
  isThenable,
  isTypedArray,
  labelsColumn,
  makeFrame,
  makeSeries,
  quote,
  resolveDtype,
} from '@blockframe/core/kit';
import type { CastTarget, Column, Labels } from '@blockframe/core/kit';
import type { Table } from '@blockframe/core';
import type { Returned } from './desk.ts';
import { Collector } from './collector.ts';
import { splitRecords } from './split-records.ts';

export const RESULT_TYPES = ['expand', 'reduce', 'broadcast'] as const;
export type ResultType = (typeof RESULT_TYPES)[number];

export const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || isTypedArray(value);

/**
 * A result that is to be expanded, as it is now: a function may return one object again and again, changed each time.
 * An instance of a class gives its own fields.
 */
export function snapshot(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (value.constructor === Object) return { ...value };
  if (value.constructor === Array) return (value as unknown[]).slice();
  if (isList(value)) return Array.prototype.slice.call(value);
  const hasFields = Object.prototype.toString.call(value) === '[object Object]' && !isSeries(value) && !isFrame(value);
  return hasFields && !isThenable(value) ? { ...value } : value;
}

/** Labels as the names of columns. */
export const labelNames = (labels: Labels): string[] =>
  columnToArray(labelsColumn(labels)).map((label) => (label instanceof Date ? label.toISOString() : String(label)));

export const targetOf = (engine: AnyEngine, dtype?: string): CastTarget | undefined =>
  dtype === undefined ? undefined : resolveDtype(engine, dtype);

function hasObjects(values: readonly unknown[]): boolean {
  for (let i = 0; i < values.length; i++) if (typeof values[i] === 'object') return true;
  return false;
}

/** How the results of the calls become a Series or a frame. */
export interface Shape {
  readonly resultType?: ResultType;
  readonly dtype?: string;
  /** The column that was read, which names the result. */
  readonly name?: string | null;
  /** The columns that `broadcast` fills, and that a raw row came from. */
  readonly names?: readonly string[];
  readonly raw?: boolean;
  /** Where there was not one call a row: the row of each call, and the way back to a column of all rows. */
  readonly rowOf?: (call: number) => number;
  readonly spread?: (column: Column) => Column;
}

/** Gathers what a callback returns: into one column, or into several once it returns something that expands. */
export class Results {
  readonly single: Collector;
  private readonly fields = new Map<string, Collector>();
  /** Decided by the first value that is not missing. */
  private expands: boolean | undefined;
  // Records mostly repeat the keys of the one before, which saves a lookup for each cell.
  private readonly lastKeys: (string | number)[] = [];
  private readonly lastFields: Collector[] = [];
  private firstKeys: readonly string[] | undefined;
  private readonly table: Table;
  private readonly calls: number;
  readonly shape: Shape;
  private readonly target: CastTarget | undefined;

  constructor(table: Table, calls: number, shape: Shape) {
    this.table = table;
    this.calls = calls;
    this.shape = shape;
    this.target = targetOf(table.engine, shape.dtype);
    this.single = new Collector(calls);
    if (shape.resultType === 'broadcast') shape.names!.forEach((name, place) => this.field(place, name));
  }

  /** What each result must pass through as soon as it is returned, if anything. */
  get keep(): ((value: unknown) => unknown) | undefined {
    const { resultType, raw } = this.shape;
    if (resultType === 'expand' || resultType === 'broadcast') return snapshot;
    return raw && resultType !== 'reduce' ? (value) => (isList(value) ? snapshot(value) : value) : undefined;
  }

  /** If no call returned anything, `expand` still gives a frame: with these columns, where they are known. */
  expandAnyway(keys: () => readonly string[] | undefined): void {
    if (this.expands !== undefined || this.shape.resultType !== 'expand') return;
    this.expands = true;
    keys()?.forEach((key, place) => this.field(place, key));
  }

  /** Takes the results of the calls from `start` in one go. */
  add(start: number, count: number, returned: Returned): void {
    const { others, strings } = returned;
    const { resultType } = this.shape;
    if (resultType === 'expand' && others && this.addRecords(start, others)) return;
    if (resultType === 'broadcast' || this.expands || (others && strings < count && hasObjects(others))) {
      for (let i = 0; i < count; i++) this.set(start + i, returned.at(i));
      return;
    }
    this.single.add(start, count, returned);
    if (!this.single.isBlank()) this.expands = false;
  }

  /** Takes the fields of the records that the calls from `start` returned. */
  addFields(start: number, count: number, keys: readonly string[], fields: readonly Returned[]): void {
    keys.forEach((key, place) => this.field(place, key).add(start, count, fields[place]));
    this.expands = true;
  }

  set(call: number, value: unknown): void {
    if (this.expands === false && typeof value !== 'object') return this.single.set(call, value);
    if (isMissing(value)) return;
    if (this.shape.resultType === 'broadcast') return this.broadcast(call, value);
    const expands = this.canExpand(value);
    if (expands !== (this.expands ??= expands)) {
      const earlier = expands ? 'single values' : 'several columns';
      this.refuse(
        call,
        `the function returned ${quote(value)}, but earlier rows gave ${earlier}. Return the same kind of result for every row, or null`,
      );
    }
    if (expands) this.expand(call, value);
    else this.single.set(call, value);
  }

  finish(): Table {
    const { table, shape, target } = this;
    const finish = (collector: Collector, name: string | null): Column => {
      const collected = collector.finish(target !== undefined && target !== 'category');
      const column = shape.spread?.(collected) ?? collected;
      return target ? castColumn(column, target, name, table.engine.allocate) : column;
    };
    if (!this.expands && shape.resultType !== 'broadcast') {
      const name = shape.name ?? null;
      return makeSeries(table, finish(this.single, name), table.labels, name);
    }
    const columns = [...this.fields].map(([name, collector]) => finish(collector, name));
    return makeFrame(table, [...this.fields.keys()], columns, table.labels);
  }

  /** The quick way for a block of records or lists that all have the keys of the first that was seen. */
  private addRecords(start: number, records: readonly unknown[]): boolean {
    const [first] = records;
    const isPositional = Array.isArray(first) && !this.shape.raw;
    if (this.expands === false || !(isPositional || isRecord(first))) return false;
    const keys = (this.firstKeys ??= isPositional
      ? Array.from(first, (_, i) => String(i))
      : Object.keys(first as object));
    return splitRecords(records, keys, (fields) => this.addFields(start, records.length, keys, fields));
  }

  private canExpand(value: unknown): boolean {
    const { resultType, raw } = this.shape;
    if (resultType === 'reduce') return false;
    if (resultType === 'expand' && (isRecord(value) || isList(value))) return true;
    return isSeries(value) || (raw === true && isList(value));
  }

  private field(place: number, key: string | number): Collector {
    if (this.lastKeys[place] !== key) {
      const name = String(key);
      if (!this.fields.has(name)) this.fields.set(name, new Collector(this.calls));
      this.lastKeys[place] = key;
      this.lastFields[place] = this.fields.get(name)!;
    }
    return this.lastFields[place];
  }

  private expand(call: number, value: unknown): void {
    if (isList(value)) {
      const { raw, names } = this.shape;
      // The first list decides, so that a later one of another length cannot start a second set of columns.
      const named = raw && (this.fields.size === 0 ? value.length === names!.length : this.lastKeys[0] !== 0);
      if (named) this.checkWidth(call, value.length);
      for (let i = 0; i < value.length; i++) this.field(i, named ? names![i] : i).set(call, value[i]);
    } else if (isSeries(value)) {
      this.expandSeries(call, value);
    } else {
      let place = 0;
      const record = value as Record<string, unknown>;
      for (const key in record) this.field(place++, key).set(call, record[key]);
    }
  }

  private expandSeries(call: number, series: SeriesData): void {
    const names = labelNames(series.labels);
    if (new Set(names).size < names.length) {
      this.refuse(call, 'the labels of the returned Series repeat, so they cannot name columns. Make them distinct');
    }
    columnToArray(series.column).forEach((value, i) => this.field(i, names[i]).set(call, value));
  }

  private broadcast(call: number, value: unknown): void {
    const names = this.shape.names!;
    let list = isSeries(value) ? columnToArray(value.column) : isList(value) ? value : undefined;
    if (isRecord(value)) {
      const keys = Object.keys(value);
      const stray = keys.find((key) => !this.fields.has(key));
      if (stray !== undefined) this.refuse(call, `broadcast has no column ${quote(stray)}. Use resultType "expand"`);
      this.checkWidth(call, keys.length);
      list = names.map((name) => value[name]);
    }
    if (list) this.checkWidth(call, list.length);
    for (let i = 0; i < names.length; i++) this.lastFields[i].set(call, list ? list[i] : value);
  }

  private checkWidth(call: number, width: number): void {
    const { length } = this.shape.names!;
    if (width !== length)
      this.refuse(call, `the function returned ${width} values for ${length} columns. Return one for each`);
  }

  private refuse(call: number, reason: string): never {
    const { name, rowOf } = this.shape;
    const row = rowOf?.(call) ?? call;
    throw new BlockframeError('BAD_RESULT', `${cellName(name, row)}: ${reason}.`, { column: name ?? undefined, row });
  }
}
