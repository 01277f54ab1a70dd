import { col } from '@blockframe/core';
import type { Frame, FrameData, OpenSchema } from '@blockframe/core';
import {
  castColumn,
  checkOptions,
  columnFromValues,
  columnToArray,
  combineMasks,
  concatColumns,
  countPresent,
  fillGaps,
  isMissing,
  kernelsOf,
  listOf,
  makeColumn,
  makeFrame,
  presenceFromRows,
  presentMask,
  rowsByGroup,
  rowsOfMask,
  scalarColumn,
  sortedGroups,
  spreadColumn,
  takeColumn,
  takeColumns,
  takeRows,
  takeValues,
  toDense,
} from '@blockframe/core/kit';
import type { Column, Distinct } from '@blockframe/core/kit';
import { reduceByGroup } from './aggregate.ts';
import { checkRowLimit, flag } from './checks.ts';
import { Grouping } from './grouping.ts';
import { matchKeys } from './match-keys.ts';
import { columnsNamed, nameList, otherNames } from './names.ts';
import type { OneOrMore } from './names.ts';
import { aggfuncName, checkAggfunc } from './outputs.ts';
import type { Aggfunc } from './outputs.ts';

export interface PivotTableOptions<Name = string> {
  /** The keys that give the rows. They are the result's first columns. */
  index: OneOrMore<Name>;
  /** The keys that give the columns. */
  columns?: OneOrMore<Name>;
  /** The columns to reduce; by default, all the others. */
  values?: OneOrMore<Name>;
  /** `mean` by default. */
  aggfunc?: OneOrMore<Aggfunc>;
  /** For the cells with no result; a gap by default. */
  fillValue?: unknown;
  /** Leave out rows with a missing key, and rows and columns with no result (the default). */
  dropna?: boolean;
  /** Order rows and columns by key (the default), and not by first appearance. */
  sort?: boolean;
  /** Add a last row and column that reduce all the others' input. The `index` keys then become text. */
  margins?: boolean;
  /** Their name; `All` by default. */
  marginsName?: string;
}

/** One reduction of one column; `prefix` starts the names of its results. */
interface Measure {
  readonly prefix: readonly string[];
  reduce(frame: FrameData, grouping: Grouping): Column;
}

function measuresOf(frame: FrameData, keys: readonly string[], options: PivotTableOptions): Measure[] {
  const { values, aggfunc = 'mean', columns } = options;
  const names = values === undefined ? otherNames(frame, keys) : nameList('values', values);
  return names.flatMap((name) =>
    listOf(aggfunc).map((each, i) => ({
      prefix: [
        ...(typeof values === 'string' && columns !== undefined ? [] : [name]),
        ...(Array.isArray(aggfunc) ? [aggfuncName(checkAggfunc(each), i)] : []),
      ],
      reduce: (rows: FrameData, grouping: Grouping) => reduceByGroup(col(rows, name), grouping, checkAggfunc(each)),
    })),
  );
}

const oneKey = (length: number): Column[] => [makeColumn({ dtype: 'uint8', values: new Uint8Array(length) })];

/** The rows at which all of the columns have a value, or any has. */
function rowsPresent(columns: readonly Column[], length: number, needAll: boolean): Int32Array {
  const start: Uint8Array = new Uint8Array(length).fill(+needAll);
  return rowsOfMask(columns.reduce((mask, column) => combineMasks(mask, presentMask(column), !needAll), start));
}

/** Lays a value a cell out as one column for each group `across`, with a row for each group `down`. */
function cellSpreader(down: Distinct, across: Distinct): (cells: Column) => Column[] {
  const byRow = rowsByGroup(down).rows;
  const { rows, starts } = rowsByGroup({ ids: takeValues(across.ids, byRow), firsts: across.firsts });
  const ordered = takeValues(byRow, rows);
  const height = down.firsts.length;
  return (cells) =>
    Array.from(across.firsts, (_, id) => {
      const own = ordered.subarray(starts[id], starts[id + 1]);
      const column = spreadColumn(takeColumn(cells, own), presenceFromRows(takeValues(down.ids, own), height));
      return 2 * own.length > height && !column.codes ? toDense(column) : column;
    });
}

/** The measure over all of a frame's rows that have each of the `wanted` keys. */
function marginOf(frame: FrameData, names: readonly string[], wanted: readonly Column[], measure: Measure): Column {
  const grouping = new Grouping(names.length > 0 ? columnsNamed(frame, names) : oneKey(frame.labels.length), false, {
    dropna: false,
    kernels: kernelsOf(frame),
  });
  return takeColumn(measure.reduce(frame, grouping), matchKeys(grouping.keys, wanted).sought);
}

/**
 * A table with a row for each `index` key and a column for each `columns` key, whose cells reduce `values`.
 * @example pivotTable(df, { index: 'city', columns: 'year', values: 'rain', aggfunc: 'sum' })
 */
export function pivotTable<P>(frame: FrameData<unknown, P>, options: PivotTableOptions): Frame<OpenSchema, P> {
  const known = ['index', 'columns', 'values', 'aggfunc', 'fillValue', 'dropna', 'sort', 'margins', 'marginsName'];
  checkOptions('pivotTable', options ?? null, known);
  const { fillValue, marginsName = 'All' } = options;
  const [sort, dropna] = [flag('sort', options.sort, true), flag('dropna', options.dropna, true)];
  const index = nameList('index', options.index);
  const columns = options.columns === undefined ? [] : nameList('columns', options.columns);
  const keyNames = [...index, ...columns];
  const measures = measuresOf(frame, keyNames, options);

  const grouping = new Grouping(columnsNamed(frame, keyNames), false, { dropna, kernels: kernelsOf(frame) });
  const reduced = measures.map((measure) => measure.reduce(frame, grouping));
  const complete = !dropna || reduced.some((column) => countPresent(column) === column.length);
  const kept = complete ? null : rowsPresent(reduced, grouping.count, false);
  const [keys, cells] = [grouping.keys, reduced].map((part) => (kept ? takeColumns(part, kept) : part));
  const indexKeys = keys.slice(0, index.length);
  const columnKeys = columns.length > 0 ? keys.slice(index.length) : oneKey(keys[0].length);
  const [down, across] = [indexKeys, columnKeys].map((side) => sortedGroups(side, { sort, kernels: kernelsOf(frame) }));
  if (!isMissing(fillValue)) {
    const size = down.firsts.length * across.firsts.length * measures.length;
    checkRowLimit('pivotTable', size, 'Without fillValue, empty cells take no room.', 'cells');
  }
  const rowKeys = takeColumns(indexKeys, down.firsts);
  const headers = takeColumns(columnKeys, across.firsts);
  const texts = columns.map((name, k) => columnToArray(castColumn(headers[k], 'string', name)));
  const spread = cellSpreader(down, across);

  const margins = flag('margins', options.margins, false) && keys[0].length > 0;
  const counted =
    margins && dropna ? takeRows(frame, rowsPresent(columnsNamed(frame, keyNames), frame.labels.length, true)) : frame;
  const names = [...index];
  const data = margins
    ? rowKeys.map((key) => concatColumns([castColumn(key, 'string'), columnFromValues([marginsName])]))
    : [...rowKeys];
  const add = (parts: readonly unknown[], column: Column): void => {
    if (dropna && countPresent(column) === 0) return;
    names.push(parts.map(String).join('_'));
    data.push(isMissing(fillValue) ? column : fillGaps(column, scalarColumn(fillValue, column)));
  };
  measures.forEach((measure, m) => {
    const totals = margins && marginOf(counted, columns, headers, measure);
    spread(cells[m]).forEach((column, id) => {
      const whole = totals ? concatColumns([column, takeColumn(totals, Int32Array.of(id))]) : column;
      add([...measure.prefix, ...texts.map((text) => text[id])], whole);
    });
    if (!margins || columns.length === 0) return;
    const rowTotals = [marginOf(counted, index, rowKeys, measure), marginOf(counted, [], oneKey(1), measure)];
    add([...measure.prefix, marginsName], concatColumns(rowTotals));
  });
  return makeFrame<OpenSchema, P>(frame, names, data);
}
