import { decodeUtf8 } from '@blockframe/core/kit';
import { fieldText, RecordReader } from './record.ts';
import type { Dialect, QuoteFault } from './record.ts';

/** The start of an input, from which its layout is worked out. */
export interface Head {
  readonly bytes: Uint8Array;
  /** Where the first record may start, and its line. */
  readonly start: number;
  readonly line: number;
  /** Whether the input ends with these bytes. */
  readonly complete: boolean;
  readonly skipLines: ReadonlySet<number>;
  readonly maxColumns: number;
  /** The number of records to sample. */
  readonly records: number;
}

/** A record that is not blank. */
export interface SampleRow {
  readonly start: number;
  readonly end: number;
  readonly next: number;
  readonly line: number;
  readonly nextLine: number;
  readonly count: number;
  readonly extent: number;
  readonly bounds: readonly number[];
  readonly fault: QuoteFault | undefined;
  /** Whether a blank or separator-only line stands above it. */
  readonly afterGap: boolean;
}

export interface Sample {
  readonly bytes: Uint8Array;
  readonly dialect: Dialect;
  readonly rows: readonly SampleRow[];
}

/** The first records under a dialect, without those that have no text. */
export function takeSample(head: Head, dialect: Dialect): Sample {
  const { bytes } = head;
  const record = new RecordReader(dialect, head.maxColumns + 1);
  const rows: SampleRow[] = [];
  let afterGap = false;
  for (let start = head.start, { line } = head; start < bytes.length && rows.length < head.records;) {
    if (!record.read(bytes, start, bytes.length, head.complete)) break;
    const { end, next, count, extent, fault } = record;
    const nextLine = line + record.lineEnds;
    const gap = record.blank || (extent === 0 && !fault && (count > 1 || rows.length > 0));
    if (!gap && !head.skipLines.has(line)) {
      rows.push({
        start,
        end,
        next,
        line,
        nextLine,
        count,
        extent,
        fault,
        afterGap,
        bounds: record.bounds.slice(0, 2 * count),
      });
    }
    afterGap = gap;
    start = next;
    line = nextLine;
  }
  return { bytes, dialect, rows };
}

/** A row's fields as text, trimmed. */
export function cellsOf({ bytes, dialect }: Sample, { bounds }: SampleRow): string[] {
  return Array.from({ length: bounds.length / 2 }, (_, i) =>
    fieldText(bytes, bounds[2 * i], bounds[2 * i + 1], dialect.quote).trim(),
  );
}

export const textOf = ({ bytes }: Sample, row: SampleRow): string => decodeUtf8(bytes, row.start, row.end);

/** Loosely: a number in some locale, a date or a time. */
export const looksNumeric = (cell: string): boolean => /^[-+]?[.,]?\d[\d.,:/ TZ+-]*(e[-+]?\d+)?$/i.test(cell);

/** The most frequent number; of equally frequent ones, the largest. */
export function modeOf(numbers: readonly number[]): number {
  const counts = new Map<number, number>();
  let mode = 0;
  let most = 0;
  for (const number of numbers) {
    const count = (counts.get(number) ?? 0) + 1;
    counts.set(number, count);
    if (count > most || (count === most && number > mode)) [mode, most] = [number, count];
  }
  return mode;
}
