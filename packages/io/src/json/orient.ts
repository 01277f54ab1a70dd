import { quote, stringifyJson, TextBuilder } from '@blockframe/core/kit';
import type { Text } from '@blockframe/core/kit';
import {
  copyBytes,
  entriesOfSpan,
  grown,
  JsonSource,
  MAX_COLUMNS,
  parseSpan,
  shapeOfSpan,
} from '@blockframe/json-normalize/kit';
import type { JsonSpan } from '@blockframe/json-normalize/kit';
import { inputError } from '../decode.ts';
import { closeRecord } from './records.ts';

export const ORIENTS = ['records', 'columns', 'index', 'split'] as const;

/** How one JSON object holds a table, in the words of pandas. With `'records'` the object is itself a row. */
export type JsonOrient = (typeof ORIENTS)[number];

type Members = Map<string, JsonSpan>;

/** How deep to look for a list of records. */
const WRAPPER_DEPTH = 4;

/** The first members of an object. All of one that is keyed by ids would take twenty times its size. */
function firstMembers(object: JsonSpan, most: number = MAX_COLUMNS): Members {
  const members: Members = new Map();
  for (const [key, value] of entriesOfSpan(object)) if (members.set(key, value).size > most) break;
  return members;
}

function sizeOf(list: JsonSpan): number {
  let size = 0;
  for (const entries = entriesOfSpan(list); !entries.next().done;) size++;
  return size;
}

/** Whether the first item that is not null is an object, or a list, as a row can be. */
function holdsRecords(list: JsonSpan): boolean {
  for (const [, item] of entriesOfSpan(list)) {
    if (shapeOfSpan(item) !== 'null') return shapeOfSpan(item) !== 'scalar';
  }
  return false;
}

/** The path and size of the largest list of records. */
function findRecords(members: Members, above: readonly string[]): { path: string[]; size: number } | undefined {
  let largest: ReturnType<typeof findRecords>;
  for (const [key, value] of members) {
    const shape = shapeOfSpan(value);
    const path = [...above, key];
    const size = value.end - value.start;
    if (largest && size <= largest.size) continue;
    if (shape === 'list' && holdsRecords(value)) largest = { path, size };
    const inner = shape === 'object' && path.length < WRAPPER_DEPTH && findRecords(firstMembers(value), path);
    if (inner && inner.size > (largest?.size ?? 0)) largest = inner;
  }
  return largest;
}

const countsUp = (labels: Iterable<string>): boolean => [...labels].every((label, i) => label === String(i));

/** The orient of an input that is one object. Where that could mean two tables, it is an error. */
export function recogniseOrient(document: JsonSpan, file: string | undefined): JsonOrient {
  const members = firstMembers(document);
  const values = [...members.values()];
  const all = (shape: string): boolean => values.length > 0 && values.every((value) => shapeOfSpan(value) === shape);
  const asRow = "orient: 'records' to read the object as one row";
  if (all('list') && /^columns,data(,index)?$/.test([...members.keys()].sort().join())) return 'split';
  if (all('object') && values.every((value) => value.end - value.start > 2 && countsUp(firstMembers(value).keys()))) {
    return 'columns';
  }
  const records = findRecords(members, []);
  const even = (values.length > 1 || !records) && all('list') && new Set(values.map(sizeOf)).size === 1;
  if (records) {
    const path = records.path.length > 1 ? `[${records.path.map(quote).join(', ')}]` : quote(records.path[0]);
    const problem = `The JSON is one object with a list of records inside. Pass recordPath: ${path} to read those, ${even ? "orient: 'columns' if each list is a column, " : ''}or ${asRow}.`;
    throw inputError('WRAPPED_RECORDS', problem, { file });
  }
  if (even) return 'columns';
  if (!all('object')) return 'records';
  if (countsUp(members.keys())) return 'index';
  const problem = `The JSON is one object of objects. Pass orient: 'index' if each is a row, orient: 'columns' if each is a column, or ${asRow}.`;
  throw inputError('AMBIGUOUS_ORIENT', problem, { file });
}

type Cell = [column: string, value: JsonSpan];

interface Table {
  readonly labels: readonly unknown[];
  hasColumn(name: string): boolean;
  cellsOf(row: number): Iterable<Cell>;
}

/** Tells that a document does not have the orient that was asked for. */
type Misfit = (what: string) => Error;

function entriesOf(name: string, span: JsonSpan | undefined, misfit: Misfit): Iterable<Cell> {
  const shape = span && shapeOfSpan(span);
  if (shape === 'object' || shape === 'list') return entriesOfSpan(span!);
  throw misfit(`${quote(name)} is neither a list nor an object`);
}

function splitTable(members: Members, misfit: Misfit): Table {
  const listed = <T>(key: string, read: (item: JsonSpan) => T): T[] =>
    Array.from(entriesOf(key, members.get(key), misfit), ([, item]) => read(item));
  const names = listed('columns', (name) => String(parseSpan(name)));
  if (new Set(names).size < names.length) throw misfit('two columns have one name');
  const rows = listed('data', (row) => row);
  const labels = members.has('index') ? listed('index', parseSpan) : rows.map((_, i) => i);
  if (labels.length !== rows.length) throw misfit(`there are ${labels.length} labels for ${rows.length} rows`);
  return {
    labels,
    hasColumn: (name) => names.includes(name),
    cellsOf(row) {
      const cells = Array.from(entriesOf(`row ${row}`, rows[row], misfit), ([, cell], i): Cell => [names[i], cell]);
      if (cells.length === names.length) return cells;
      throw misfit(`row ${row} has ${cells.length} values for ${names.length} columns`);
    },
  };
}

function indexTable(members: Members, misfit: Misfit): Table {
  const labels = [...members.keys()];
  const cellsOf = (row: number): Iterable<Cell> => entriesOf(labels[row], members.get(labels[row]), misfit);
  return {
    labels,
    cellsOf,
    hasColumn: (name) => labels.some((_, row) => [...cellsOf(row)].some(([key]) => key === name)),
  };
}

/** A cell is four numbers, since an object for each would fill the heap: its column, start, end and the cell before it. */
function columnsTable(members: Members, source: JsonSource, misfit: Misfit): Table {
  const names = [...members.keys()];
  const labels: string[] = [];
  let rowOf: Map<string, number> | undefined;
  const lastCells: number[] = [];
  let cells: Int32Array = new Int32Array(64);
  let used = 0;
  names.forEach((name, column) => {
    let row = -1;
    for (const [label, { start, end }] of entriesOf(name, members.get(name), misfit)) {
      // While the labels count up, or follow those of an earlier column, none needs looking up.
      const counting = !rowOf && label === String(row + 1);
      if (counting || label === labels[row + 1]) row++;
      else row = (rowOf ??= new Map(labels.map((known, i) => [known, i]))).get(label) ?? labels.length;
      if (row === labels.length) {
        rowOf?.set(label, row);
        labels.push(label);
        lastCells.push(-1);
      }
      if (used === cells.length) cells = grown(cells, 2 * used);
      cells[used] = column;
      cells[used + 1] = start;
      cells[used + 2] = end;
      cells[used + 3] = lastCells[row];
      lastCells[row] = used;
      used += 4;
    }
  });
  return {
    labels,
    hasColumn: (name) => members.has(name),
    cellsOf(row) {
      const found: Cell[] = [];
      for (let at = lastCells[row]; at >= 0; at = cells[at + 3])
        found.push([names[cells[at]], { source, start: cells[at + 1], end: cells[at + 2] }]);
      return found.reverse();
    },
  };
}

function tableOf(document: JsonSpan, orient: JsonOrient, maxColumns: number, file: string | undefined): Table {
  const misfit: Misfit = (what) =>
    inputError('BAD_ORIENT', `The JSON does not have orient '${orient}': ${what}. Pass another orient.`, { file });
  const members = firstMembers(document, orient === 'columns' ? maxColumns : Infinity);
  if (orient !== 'columns') return (orient === 'split' ? splitTable : indexTable)(members, misfit);
  if (members.size <= maxColumns) return columnsTable(members, document.source, misfit);
  const problem = `The JSON object has more than ${maxColumns} columns. Pass orient: 'index' if its keys are ids of rows, or raise maxColumns.`;
  throw inputError('TOO_MANY_COLUMNS', problem, { file });
}

/**
 * The rows of a table in another orient, each as a JSON object, with every value spelt as it was.
 * Labels other than 0, 1, ... become a first field.
 */
export function toRecordText(
  document: JsonSpan,
  orient: JsonOrient,
  file: string | undefined,
  maxColumns: number = MAX_COLUMNS,
): Text {
  const { labels, hasColumn, cellsOf } = tableOf(document, orient, maxColumns, file);
  let labelName = labels.every((label, i) => String(label) === String(i)) ? undefined : 'index';
  while (labelName !== undefined && hasColumn(labelName)) labelName = `_${labelName}`;
  const encode = (text: string): JsonSpan => {
    const source = new JsonSource(new TextEncoder().encode(text));
    return { source, start: 0, end: source.length };
  };
  const keys = new Map<string, JsonSpan>();
  const builder = new TextBuilder(labels.length, document.end - document.start);
  let view = new DataView(builder.bytes.buffer);
  labels.forEach((label, row) => {
    const pieces = labelName ? [encode(`,"${labelName}":${stringifyJson(label)}`)] : [];
    for (const [name, cell] of cellsOf(row)) {
      // Keys that are ids must not pile up here before the reader refuses them.
      if (keys.size > maxColumns) keys.clear();
      if (!keys.has(name)) keys.set(name, encode(`,${JSON.stringify(name)}:`));
      pieces.push(keys.get(name)!, cell);
    }
    builder.reserve(pieces.reduce((size, { start, end }) => size + end - start, 2));
    if (view.buffer !== builder.bytes.buffer) view = new DataView(builder.bytes.buffer);
    let at = builder.used;
    for (const { source, start, end } of pieces) {
      copyBytes(view, at, source.view, start, end - start);
      at += end - start;
    }
    builder.commit(closeRecord(builder.bytes, builder.used, at));
  });
  return builder.finish();
}
