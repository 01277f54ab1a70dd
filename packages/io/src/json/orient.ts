import { quote, stringifyJson, TextBuilder } from '@blockframe/core/kit';
import type { Text } from '@blockframe/core/kit';
import {
  copyBytes,
  itemsOfSpan,
  JsonSource,
  membersOfSpan,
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

/** Whether the first item that is not null is an object, or a list, as a row can be. */
function holdsRecords(list: JsonSpan): boolean {
  const { source } = list;
  let start = source.token(list.start + 1);
  while (start < list.end && shapeOfSpan({ ...list, start }) === 'null')
    start = source.token(source.token(start + 'null'.length) + 1);
  return start < list.end - 1 && ['object', 'list'].includes(shapeOfSpan({ ...list, start }));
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
    const inner = shape === 'object' && path.length < WRAPPER_DEPTH && findRecords(membersOfSpan(value), path);
    if (inner && inner.size > (largest?.size ?? 0)) largest = inner;
  }
  return largest;
}

const countsUp = (labels: Iterable<string>): boolean => [...labels].every((label, i) => label === String(i));

/** The orient of an input that is one object. Where that could mean two tables, it is an error. */
export function recogniseOrient(document: JsonSpan, file: string | undefined): JsonOrient {
  const members = membersOfSpan(document);
  const values = [...members.values()];
  const all = (shape: string): boolean => values.length > 0 && values.every((value) => shapeOfSpan(value) === shape);
  const asRow = "orient: 'records' to read the object as one row";
  if (all('list') && /^columns,data(,index)?$/.test([...members.keys()].sort().join())) return 'split';
  if (all('object') && values.every((value) => value.end - value.start > 2 && countsUp(membersOfSpan(value).keys()))) {
    return 'columns';
  }
  const records = findRecords(members, []);
  const even =
    (values.length > 1 || !records) &&
    all('list') &&
    new Set(values.map((value) => itemsOfSpan(value).length)).size === 1;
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

/** Rows by label, each with its values by column. */
type Table = Map<string, Members>;

function tableOf(
  document: JsonSpan,
  orient: JsonOrient,
  file: string | undefined,
): { labels: unknown[]; rows: Members[] } {
  const misfit = (what: string): Error =>
    inputError('BAD_ORIENT', `The JSON does not have orient '${orient}': ${what}. Pass another orient.`, { file });
  const cellsOf = (name: string, span: JsonSpan | undefined): Members => {
    const shape = span && shapeOfSpan(span);
    if (shape === 'object') return membersOfSpan(span!);
    if (shape === 'list') return new Map(itemsOfSpan(span!).map((item, i) => [String(i), item]));
    throw misfit(`${quote(name)} is neither a list nor an object`);
  };
  const members = membersOfSpan(document);
  if (orient === 'split') {
    const listed = (key: string): JsonSpan[] => [...cellsOf(key, members.get(key)).values()];
    const names = listed('columns').map((name) => String(parseSpan(name)));
    if (new Set(names).size < names.length) throw misfit('two columns have one name');
    const rows = listed('data').map((row, position) => {
      const cells = [...cellsOf(`row ${position}`, row).values()];
      if (cells.length !== names.length)
        throw misfit(`row ${position} has ${cells.length} values for ${names.length} columns`);
      return new Map(cells.map((cell, i) => [names[i], cell]));
    });
    const labels = members.has('index') ? listed('index').map(parseSpan) : rows.map((_, i) => i);
    if (labels.length !== rows.length) throw misfit(`there are ${labels.length} labels for ${rows.length} rows`);
    return { labels, rows };
  }
  const table: Table = new Map();
  for (const [name, span] of members) {
    const cells = cellsOf(name, span);
    if (orient === 'index') table.set(name, cells);
    else for (const [label, cell] of cells) table.set(label, (table.get(label) ?? new Map()).set(name, cell));
  }
  return { labels: [...table.keys()], rows: [...table.values()] };
}

/**
 * The rows of a table in another orient, each as a JSON object, with every value spelt as it was.
 * Labels other than 0, 1, ... become a first field.
 */
export function toRecordText(document: JsonSpan, orient: JsonOrient, file: string | undefined): Text {
  const { labels, rows } = tableOf(document, orient, file);
  let labelName = countsUp(labels.map(String)) ? undefined : 'index';
  while (labelName !== undefined && rows.some((row) => row.has(labelName!))) labelName = `_${labelName}`;
  const encode = (text: string): JsonSpan => {
    const source = new JsonSource(new TextEncoder().encode(text));
    return { source, start: 0, end: source.length };
  };
  const keys = new Map<string, JsonSpan>();
  const builder = new TextBuilder(rows.length, document.end - document.start);
  let view = new DataView(builder.bytes.buffer);
  rows.forEach((row, position) => {
    const label = labels[position];
    const pieces = labelName ? [encode(`,"${labelName}":${stringifyJson(label)}`)] : [];
    for (const [name, cell] of row) {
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
