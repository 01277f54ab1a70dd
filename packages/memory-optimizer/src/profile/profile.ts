import {
  compactDictionary,
  countPresent,
  distinctValues,
  DTYPES,
  isText,
  layoutOf,
  perArrayType,
  sequence,
  sliceColumn,
  textByteLength,
  TextCursor,
  toDictionary,
  toDoubles,
  toNumbers,
  valuesOf,
} from '@blockframe/core/kit';
import type { Codes, Column, Text, TimeUnit, ValueDtype } from '@blockframe/core/kit';
import { sampleText, sampleWhole, sampleWords } from './distinct.ts';
import type { DistinctSample } from './distinct.ts';
import { rangeOf } from './range.ts';
import type { Range } from './range.ts';

/** How much a column holds, whatever its storage. */
export interface Extent {
  readonly dtype: ValueDtype;
  readonly unit: TimeUnit;
  readonly rows: number;
  /** The rows that are not gaps. */
  readonly present: number;
  /** The UTF-8 bytes of all rows of a text column. */
  readonly textBytes: number;
}

/** What the passes know of a column, or of some of its rows, after rewriting. It is plain data of bounded size. */
export interface ColumnProfile extends Extent {
  /** The column as it was before rewriting. */
  readonly source: Extent;
  readonly categorical: boolean;
  /** Whether values other than text came with a dictionary. */
  readonly coded: boolean;
  /** The name of a plugin's dtype. */
  readonly custom: string | null;
  /** For numbers, and for dates in milliseconds. */
  readonly range: Range | null;
  /** Null where a dictionary cannot pay. */
  readonly distinct: DistinctSample | null;
  /** The rewriting passes that changed values, and those that refused one. */
  readonly rewrites: readonly string[];
  readonly refusals: readonly string[];
  /** Each pass's own facts, by its name. */
  readonly facts: Readonly<Record<string, unknown>>;
}

const countCodes = /* @__PURE__ */ perArrayType((codes: Codes, counts: Uint32Array): Uint32Array => {
  for (let i = 0; i < codes.length; i++) counts[codes[i]]++;
  return counts;
});

/** The bytes of all entries of a text column, and whether its dictionary has values that none uses. */
function weighText({ values, codes }: Column): { textBytes: number; unused: boolean } {
  if (!isText(values)) return { textBytes: 0, unused: codes !== null };
  if (!codes) return { textBytes: textByteLength(values), unused: false };
  const counts = countCodes(codes, new Uint32Array(values.length));
  const at = new TextCursor(values);
  let textBytes = 0;
  for (let i = 0; i < counts.length; i++) textBytes += counts[i] * (at.seek(i).end - at.start);
  return { textBytes, unused: counts.includes(0) };
}

/**
 * Counts what a column holds.
 * @example extentOf(series.column).present
 */
export function extentOf(column: Column): Extent {
  const { dtype, unit, length } = column;
  return { dtype, unit, rows: length, present: countPresent(column), textBytes: weighText(column).textBytes };
}

const PROBE = 512;

/** Text that repeats is coded now, so that no later step has to read each of its rows. It changes no decision. */
function codeIfRepetitive(column: Column): Column {
  if (column.codes || layoutOf(column) !== 'text') return column;
  const probe = sliceColumn(valuesOf(column), 0, Math.min(PROBE, column.values.length));
  return 4 * distinctValues(probe).firsts.length <= 3 * probe.length ? toDictionary(column) : column;
}

function sampleOf(values: Column, range: Range | null, coded: boolean): DistinctSample | null {
  const layout = layoutOf(values);
  if (layout === 'text') return sampleText(values.values as Text);
  // Chunks of dates can differ in their unit, and then their keys could not be compared.
  if (!coded && (layout === 'objects' || values.unit !== 'ms')) return null;
  if (layout === 'objects') return sampleWhole(sequence(values.length), 0, values.length);
  const exact = layout === 'bigints' ? (values.values as BigInt64Array) : undefined;
  if (coded) return sampleWords(exact ?? toDoubles(values), Infinity);
  if (!exact && range?.whole && range.min <= range.max && range.max - range.min <= 8 * values.length + 256) {
    return sampleWhole(toNumbers(values), range.min, range.max);
  }
  return sampleWords(exact ?? toDoubles(values));
}

/** A profile with no rewrites or facts yet, and the same column with no unused value in its dictionary. */
export function measureColumn(input: Column): { column: Column; profile: ColumnProfile } {
  const candidate = codeIfRepetitive(input);
  const { textBytes, unused } = weighText(candidate);
  const column = unused ? compactDictionary(candidate) : candidate;
  const { dtype, unit, categorical, length } = column;
  const values = valuesOf(column);
  const layout = layoutOf(column);
  const ranged = layout !== 'text' && layout !== 'objects' && DTYPES[dtype].kind !== 'bigint';
  const scanned = ranged ? rangeOf(toNumbers(values), dtype) : null;
  const present = (column.presence?.count ?? length) - (scanned?.gaps ?? 0);
  const range = scanned && { min: scanned.min, max: scanned.max, whole: scanned.whole };
  const coded = column.codes !== null && layout !== 'text';
  const source = { dtype, unit, rows: length, present, textBytes };
  const distinct = sampleOf(values, range, coded);
  const custom = column.custom?.name ?? null;
  return {
    column,
    profile: { ...source, source, categorical, coded, custom, range, distinct, rewrites: [], refusals: [], facts: {} },
  };
}
