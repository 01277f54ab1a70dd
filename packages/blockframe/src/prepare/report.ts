import type { Notice, Storage } from '@blockframe/core';
import { quote } from '@blockframe/core/kit';
import { makePlan, plainBytes } from '@blockframe/memory-optimizer';
import type { OptimizationPlan, Optimizer } from '@blockframe/memory-optimizer';
import type { Findings } from './survey.ts';

export interface ColumnReport {
  readonly name: string;
  readonly dtype: string;
  readonly storage: Storage;
  readonly bytes: number;
}

/** What `prepare` did. Memory is that of the whole table in one frame, whether or not it ever was in one. */
export interface PrepareReport {
  readonly rows: number;
  readonly columns: readonly ColumnReport[];
  /** The columns as they were read, and after unpacking: text in full, and every number in 8 bytes. */
  readonly bytesRaw: number;
  readonly bytesFlattened: number;
  readonly bytesAfter: number;
  /** The columns as they were read. A JSON file is one column of text, with no name. */
  readonly rawColumns: readonly { readonly name: string; readonly bytes: number }[];
  /** Those that were replaced by their fields. */
  readonly unpacked: readonly string[];
  /** How many rows and JSON cells went to `onBadRow`. */
  readonly badRows: number;
  readonly notices: readonly Notice[];
  /** Each column before and after, with the reasons. It applies to later data: `df.optimize({ plan })`. */
  readonly plan: OptimizationPlan;
}

function badCellNotices({ badCells, firstBadCell }: Findings['tally']): Notice[] {
  if (!firstBadCell) return [];
  const { line, row, column, cause } = firstBadCell;
  const where = `${line === undefined ? `row ${row}` : `line ${line}`}, column ${quote(column)}`;
  const message = `Malformed JSON cells were set aside, and their fields are gaps: ${badCells}. The first is at ${where}: ${cause}.`;
  return [{ code: 'BAD_ROWS', message, column, line, option: 'onBadRow' }];
}

export function reportOn(
  { tally, profiles, rawColumns, unpacked, settlement }: Findings,
  optimizer: Optimizer,
): PrepareReport {
  const { rows } = tally;
  const plan = makePlan(
    optimizer.settings,
    rows,
    [...profiles].map(([name, profile]) => optimizer.decide(name, profile)),
  );
  const { notices, textBytes } = settlement;
  const measure = (name: string): { name: string; bytes: number } => {
    const extent = unpacked.includes(name) ? { ...tally.raw.get(name)!, rows } : profiles.get(name)!.source;
    return { name, bytes: plainBytes(extent) };
  };
  const raw = textBytes === undefined ? rawColumns.map(measure) : [{ name: '', bytes: textBytes }];
  // The reader's notice of a column also names the line, so it stands alone.
  const remarks = optimizer.notices.filter(({ column }) => !notices.some((notice) => notice.column === column));
  return {
    rows,
    columns: plan.columns.map(({ name, after }) => ({ name, ...after })),
    bytesRaw: raw.reduce((total, { bytes }) => total + bytes, 0),
    bytesFlattened: plan.bytesBefore,
    bytesAfter: plan.bytesAfter,
    rawColumns: raw,
    unpacked,
    badRows: tally.setAside,
    notices: [...notices, ...badCellNotices(tally), ...remarks],
    plan,
  };
}
