import type { Frame, FrameData, Unchecked } from '@blockframe/core';
import {
  BlockframeError,
  checkOptions,
  columnNamed,
  columnToArray,
  listOf,
  makeFrame,
  quote,
  rangeLabels,
  takeColumns,
  takeLabels,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { forEachText, textSize } from './documents.ts';
import { documentError } from './faults.ts';
import { collectValues, SpanCollector } from './record-path.ts';
import { Fault, OPEN_LIST } from './text/syntax.ts';

export interface ExplodeOptions {
  /** Labels the rows 0, 1, ... instead of repeating each row's label. */
  ignoreIndex?: boolean;
}

/** The schema after `explode`: only the data can tell the type of a list's items. */
export type Exploded<S, Names> = { [K in keyof S]: K extends Names ? Unchecked : S[K] };

/** A column's items, and how many of them each row gave. */
interface Items {
  readonly column: Column;
  readonly counts: Int32Array;
}

function explodeText(column: Column, name: string): Items {
  const counts = new Int32Array(column.length).fill(1);
  // Items are small, so the guess at their number is made from more than their bytes.
  const collector = new SpanCollector(4 * textSize(column));
  let next = 0;
  try {
    forEachText(column, (source, start, end, row) => {
      for (; next < row; next++) collector.add(undefined);
      if (source.bytes[start] !== OPEN_LIST) {
        // A bare number has no end mark of its own, so it is read apart from the text that follows it.
        collector.add({ source: source.isolate(start, end), start: 0, end: end - start });
      } else {
        const count = collector.flattener.addItems(source, start, end);
        if (count === 0) collector.add(undefined);
        else counts[row] = count;
      }
      next++;
    });
  } catch (fault) {
    throw fault instanceof Fault ? documentError(fault, { row: next, column: name }) : fault;
  }
  for (; next < column.length; next++) collector.add(undefined);
  return { column: collector.finish(), counts };
}

function explodeColumn(column: Column, name: string): Items {
  if (column.dtype === 'json' && !column.custom) return explodeText(column, name);
  const counts = new Int32Array(column.length).fill(1);
  if (column.dtype !== 'object' || column.custom) return { column, counts };
  const collector = collectValues();
  columnToArray(column).forEach((value, row) => {
    const listed = Array.isArray(value) || value instanceof Set || (ArrayBuffer.isView(value) && 'length' in value);
    const items = listed ? Array.from(value as Iterable<unknown>) : [value];
    counts[row] = Math.max(items.length, 1);
    for (let i = 0; i < counts[row]; i++) collector.add(items[i]);
  });
  return { column: collector.finish(), counts };
}

/**
 * Gives each item of a column's lists a row, and repeats the other columns. An empty list gives a gap, and a
 * value that is no list stays. Several columns explode together if their lists have equal lengths.
 * @example explode(df, 'tags')
 */
export function explode<S, P, K extends keyof S & string>(
  frame: FrameData<S, P>,
  columns: K | readonly K[],
  options: ExplodeOptions = {},
): Frame<Exploded<S, K>, P> {
  checkOptions('explode', options, ['ignoreIndex']);
  const names: readonly string[] = listOf(columns);
  if (names.length === 0) throw new BlockframeError('BAD_OPTION', 'explode needs the name of at least one column.');
  const exploded = names.map((name) => explodeColumn(columnNamed(frame, name), name));
  const [{ counts, column: first }] = exploded;
  for (let i = 1; i < exploded.length; i++) {
    const row = exploded[i].counts.findIndex((count, at) => count !== counts[at]);
    if (row < 0) continue;
    const message = `Row ${row}: the lists in ${quote(names[0])} and ${quote(names[i])} differ in length. Explode them one at a time.`;
    throw new BlockframeError('LENGTH_MISMATCH', message, { row, column: names[i] });
  }
  const rows = new Int32Array(first.length);
  for (let row = 0, at = 0; row < counts.length; row++)
    for (const end = at + counts[row]; at < end; at++) rows[at] = row;
  const others = takeColumns(
    frame.data.filter((_, i) => !names.includes(frame.columns[i])),
    rows,
  );
  let nextOther = 0;
  const data = frame.columns.map((name) => exploded[names.indexOf(name)]?.column ?? others[nextOther++]);
  const labels = options.ignoreIndex ? rangeLabels(rows.length) : takeLabels(frame.labels, rows);
  return makeFrame<Exploded<S, K>, P>(frame, frame.columns, data, labels);
}
