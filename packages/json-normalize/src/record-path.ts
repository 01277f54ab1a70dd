import { BlockframeError, columnFromValues, gapsColumn, listOf, quote, takeColumn } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { shapeOfValue } from './flatten-records.ts';
import { checkText, flattenSettings } from './options.ts';
import type { FlatColumns } from './paths.ts';
import { notAnObject, TextFlattener } from './text/flattener.ts';
import { itemsOfSpan, membersOfSpan, shapeOfSpan } from './text/spans.ts';
import type { JsonShape, JsonSpan } from './text/spans.ts';
import { Fault } from './text/syntax.ts';

/** Where the rows are, when each document holds a list of them. */
export interface RecordPathOptions {
  /** The key, or the keys one inside the other, of the list whose items become rows. */
  recordPath?: string | readonly string[];
  /** Values outside that list to repeat on each row: keys, or lists of keys from the top. */
  meta?: string | readonly (string | readonly string[])[];
  metaPrefix?: string;
  recordPrefix?: string;
  /** Gives a row of gaps, with its meta values, for a list that is empty, null or absent. */
  keepEmpty?: boolean;
}

export const RECORD_PATH_OPTIONS: readonly string[] = ['recordPath', 'meta', 'metaPrefix', 'recordPrefix', 'keepEmpty'];

/** How to look inside a value: a JavaScript one, or a span of JSON text. */
export interface Inspector<V> {
  shape(value: V): JsonShape;
  members(object: V): { get(key: string): V | undefined; keys(): Iterable<string> };
  items(list: V): readonly V[];
}

class RecordMembers {
  private readonly record: Record<string, unknown>;

  constructor(record: unknown) {
    this.record = record as Record<string, unknown>;
  }

  get(key: string): unknown {
    return Object.hasOwn(this.record, key) ? (this.record[key] ?? null) : undefined;
  }

  keys(): string[] {
    return Object.keys(this.record);
  }
}

export const VALUE_INSPECTOR: Inspector<unknown> = {
  shape: shapeOfValue,
  members: (object) => new RecordMembers(object),
  items: (list) => list as unknown[],
};

export const SPAN_INSPECTOR: Inspector<JsonSpan> = { shape: shapeOfSpan, members: membersOfSpan, items: itemsOfSpan };

/** Collects values, each left whole, into one column. Undefined is a gap. */
export interface ColumnCollector<V> {
  add(value: V | undefined): void;
  finish(): Column;
}

export function collectValues(): ColumnCollector<unknown> {
  const values: unknown[] = [];
  return { add: (value) => void values.push(value), finish: () => columnFromValues(values) };
}

export function addSpan(flattener: TextFlattener, span: JsonSpan | undefined): void {
  const fault = span ? flattener.add(span.source, span.start, span.end) : flattener.addGap();
  if (fault) throw fault;
}

/** Collects JSON values into one column, with the dtype that they call for. */
export class SpanCollector implements ColumnCollector<JsonSpan> {
  readonly flattener: TextFlattener;

  constructor(expectedBytes: number) {
    this.flattener = new TextFlattener(flattenSettings({}, ''), 'whole', expectedBytes);
  }

  add(span: JsonSpan | undefined): void {
    addSpan(this.flattener, span);
  }

  finish(): Column {
    const { columns, length } = this.flattener.finish();
    return columns[0] ?? gapsColumn('float64', length);
  }
}

function checkPath(option: string, path: unknown): string[] {
  return listOf(path).map((key) => checkText(`Each key of ${option}`, key));
}

const spell = (path: readonly string[]): string => path.map(quote).join(' > ');

export function checkNoMeta({ recordPath, meta, metaPrefix, keepEmpty }: RecordPathOptions): void {
  if (recordPath !== undefined || (listOf(meta ?? []).length === 0 && !metaPrefix && !keepEmpty)) return;
  throw new BlockframeError(
    'BAD_OPTION',
    'meta, metaPrefix and keepEmpty describe the list at recordPath. Pass it too.',
  );
}

interface Meta<V> {
  readonly name: string;
  readonly path: readonly string[];
  /** How many keys it shares with the record path: it is looked up in the object that those lead to. */
  readonly level: number;
  readonly collector: ColumnCollector<V>;
}

type Members<V> = ReturnType<Inspector<V>['members']>;

/** Follows `recordPath` through documents, hands on each record, and gathers the meta values. */
export class RecordWalker<V> {
  private readonly path: readonly string[];
  private readonly metas: readonly Meta<V>[];
  private readonly keepEmpty: boolean;
  private readonly ignoreMissing: boolean;
  private readonly inspector: Inspector<V>;
  private readonly addRecord: (record: V | undefined) => void;
  /** For each row, which of the lists it came from. */
  private readonly owners: number[] = [];
  private lists = 0;

  constructor(
    options: RecordPathOptions & { sep?: string; errors?: string },
    inspector: Inspector<V>,
    collect: () => ColumnCollector<V>,
    addRecord: (record: V | undefined) => void,
  ) {
    const path = (this.path = checkPath('recordPath', options.recordPath));
    const prefix = checkText('metaPrefix', options.metaPrefix ?? '');
    this.metas = listOf(options.meta ?? []).map((keys) => {
      const own = checkPath('meta', keys);
      if (own.length === 0) throw new BlockframeError('BAD_OPTION', 'A path in meta needs at least one key.');
      let level = 0;
      while (level < Math.min(own.length, path.length) - 1 && own[level] === path[level]) level++;
      return { name: prefix + own.join(options.sep ?? '.'), path: own, level, collector: collect() };
    });
    this.keepEmpty = options.keepEmpty ?? false;
    this.ignoreMissing = options.errors === 'ignore';
    this.inspector = inspector;
    this.addRecord = addRecord;
  }

  /** What is wrong with the document is thrown as a Fault. */
  add(document: V): void {
    const shape = this.inspector.shape(document);
    if (shape === 'object') this.walk([this.inspector.members(document)], document);
    else if (shape !== 'null') throw notAnObject(shape);
    else if (this.keepEmpty) this.emit([], []);
  }

  private walk(ancestors: readonly Members<V>[], holder: V): void {
    const { inspector, path } = this;
    if (path.length === 0) return this.emit(ancestors, [holder]);
    const level = ancestors.length;
    const value = ancestors[level - 1].get(path[level - 1]);
    if (value === undefined && !this.keepEmpty) {
      const keys = [...ancestors[level - 1].keys()].slice(0, 10).map(quote).join(', ');
      const wayOut = 'Correct recordPath, or pass keepEmpty: true to keep such a row';
      throw new Fault(
        'MISSING_KEY',
        `there is no ${spell(path.slice(0, level))}; the keys there are ${keys || 'none'}. ${wayOut}`,
      );
    }
    const shape = value === undefined ? 'null' : inspector.shape(value);
    if (shape === 'scalar' || (shape === 'object' && level === path.length)) throw this.notRecords(level);
    const items = shape === 'list' ? inspector.items(value!) : shape === 'object' ? [value!] : [];
    if (level === path.length || items.length === 0) return this.emit(ancestors, items);
    for (const item of items) {
      const inner = inspector.shape(item);
      if (inner === 'object') this.walk([...ancestors, inspector.members(item)], item);
      else if (inner === 'null') this.emit(ancestors, []);
      else throw this.notRecords(level);
    }
  }

  private notRecords(level: number): Fault {
    return new Fault('NOT_A_LIST', `${spell(this.path.slice(0, level))} is not a list of records. Correct recordPath`);
  }

  private emit(ancestors: readonly Members<V>[], records: readonly V[]): void {
    const values = this.metas.map((meta) => this.lookUp(meta, ancestors[meta.level]));
    if (records.length === 0 && !this.keepEmpty) return;
    this.metas.forEach(({ collector }, i) => collector.add(values[i]));
    for (let i = 0; i < Math.max(records.length, 1); i++) {
      this.addRecord(records[i]);
      if (values.length > 0) this.owners.push(this.lists);
    }
    this.lists++;
  }

  private lookUp({ path, level }: Meta<V>, members: Members<V> | undefined): V | undefined {
    if (!members) return undefined;
    let value = members.get(path[level]);
    for (let i = level + 1; i < path.length && value !== undefined; i++) {
      value = this.inspector.shape(value) === 'object' ? this.inspector.members(value).get(path[i]) : undefined;
    }
    if (value !== undefined || this.ignoreMissing) return value;
    throw new Fault('MISSING_KEY', `the meta key ${spell(path)} is absent. Pass errors: 'ignore' to leave a gap`);
  }

  /** The records' columns, followed by those of the meta values. */
  finish({ names, columns, length }: FlatColumns): FlatColumns {
    const clash = this.metas.find(({ name }) => names.includes(name));
    if (clash) {
      const message = `${quote(clash.name)} names both a meta value and a field of the records. Pass metaPrefix or recordPrefix.`;
      throw new BlockframeError('DUPLICATE_COLUMN', message, { column: clash.name });
    }
    const owners = new Int32Array(this.owners);
    return {
      names: [...names, ...this.metas.map(({ name }) => name)],
      columns: [...columns, ...this.metas.map(({ collector }) => takeColumn(collector.finish(), owners))],
      length,
    };
  }
}
