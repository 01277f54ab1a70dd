import type { AnyEngine, Series, SeriesData } from '@blockframe/core';
import {
  BIG_INTEGER,
  bigintDtype,
  BlockframeError,
  castColumn,
  cellName,
  checkChoice,
  checkOptions,
  columnToArray,
  DECIMAL,
  decodeUtf8,
  DTYPES,
  encodeColumn,
  isMissing,
  isSeries,
  isWhole,
  makeColumn,
  mapValues,
  NOT_A_NUMBER,
  NumberParser,
  parseBigInteger,
  parseNumberText,
  plainAllocate,
  quote,
  TextCursor,
  toNumbers,
  valueAt,
  valuesOf,
  withColumn,
  compactDictionary,
} from '@blockframe/core/kit';
import type { Column, Text } from '@blockframe/core/kit';
import { castValues } from '../conform.ts';
import { floatFit } from '../passes/numbers.ts';
import { INTEGER_DTYPES, narrowestInteger, rangeOf } from '../profile/range.ts';
import { widthOf } from '../target.ts';

export type Downcast = 'integer' | 'signed' | 'unsigned' | 'float';

export interface ToNumericOptions {
  /** The narrowest dtype of this kind that keeps every value. If there is none, the dtype stays. */
  downcast?: Downcast;
  /** `coerce` makes a gap of what is not a number. */
  errors?: 'raise' | 'coerce';
}

/** What `toNumeric` and `toDatetime` take. */
export type Convertible = SeriesData | ArrayLike<unknown>;

export const asSeries = (engine: AnyEngine, input: Convertible): SeriesData =>
  isSeries(input) ? input : engine.series(input as unknown[]);

/** Told of a value that cannot be converted. If it returns, the value becomes a gap. */
export type OnMisfit = (position: number, problem: string) => void;

/** Converts each distinct value of a Series, and words the error for one that does not convert. */
export function convertValues(
  { column, name }: SeriesData,
  errors: unknown,
  code: string,
  convert: (values: Column, onMisfit: OnMisfit) => Column,
): Column {
  const coerce = checkChoice('errors', errors ?? 'raise', ['raise', 'coerce']) === 'coerce';
  return mapValues(column, (values, rowOf) =>
    convert(values, (position, problem) => {
      if (coerce) return;
      const row = rowOf(position);
      const message = `${cellName(name, row)}: ${quote(valueAt(column, row))} ${problem}. Correct it, or pass errors: 'coerce'.`;
      throw new BlockframeError(code, message, { column: name ?? undefined, row });
    }),
  );
}

/** Numbers as they were read: doubles, and beside them the integers beyond 2^53 by position. */
interface Parsed {
  readonly doubles: Float64Array;
  readonly large: Map<number, bigint>;
  fractional: boolean;
}

const NOT_NUMERIC = 'is not a number';
const spellsGap = (text: string): boolean => /^\s*(nan)?\s*$/i.test(text);

function parseText(text: Text, onMisfit: OnMisfit): Parsed {
  const parsed: Parsed = { doubles: new Float64Array(text.length), large: new Map(), fractional: false };
  const parser = new NumberParser();
  const at = new TextCursor(text);
  for (let i = 0; i < text.length; i++) {
    const kind = parser.parse(at.seek(i).bytes, at.start, at.end);
    parsed.doubles[i] = kind === NOT_A_NUMBER ? NaN : parser.value;
    if (kind === DECIMAL) parsed.fractional = true;
    else if (kind === BIG_INTEGER) parsed.large.set(i, parseBigInteger(at.bytes, at.start, at.end));
    else if (kind === NOT_A_NUMBER && !spellsGap(decodeUtf8(at.bytes, at.start, at.end))) onMisfit(i, NOT_NUMERIC);
  }
  return parsed;
}

function parseMixed(list: readonly unknown[], onMisfit: OnMisfit): Parsed {
  const parsed: Parsed = { doubles: new Float64Array(list.length).fill(NaN), large: new Map(), fractional: false };
  list.forEach((item, i) => {
    if (isMissing(item) || (typeof item === 'string' && spellsGap(item))) return;
    const value = typeof item === 'string' ? parseNumberText(item) : item;
    if (!['number', 'bigint', 'boolean'].includes(typeof value)) return onMisfit(i, NOT_NUMERIC);
    parsed.doubles[i] = Number(value);
    if (isWhole(parsed.doubles[i])) return;
    if (typeof value === 'bigint') parsed.large.set(i, value);
    else parsed.fractional = true;
  });
  return parsed;
}

function numbersColumn({ doubles, large, fractional }: Parsed, onMisfit: OnMisfit): Column {
  if (large.size === 0) return makeColumn({ dtype: fractional ? 'float64' : 'int64', values: doubles });
  const list = Array.from(doubles, (value, i) => large.get(i) ?? value);
  const min = list.reduce((least, value) => (value < least ? value : least), 0);
  const max = list.reduce((most, value) => (value > most ? value : most), 0);
  const dtype = fractional ? undefined : bigintDtype(min, max);
  if (dtype) return encodeColumn(list, dtype, plainAllocate)!;
  for (const [i, value] of large) {
    if (Number.isFinite(doubles[i]) && BigInt(doubles[i]) === value) continue;
    onMisfit(i, 'would lose digits in float64, which the other values need');
    doubles[i] = NaN;
  }
  return makeColumn({ dtype: 'float64', values: doubles });
}

export function parseNumbers(values: Column, onMisfit: OnMisfit): Column {
  const { kind } = DTYPES[values.dtype];
  if (!values.custom && (kind === 'integer' || kind === 'float' || kind === 'bigint')) return values;
  if (!values.custom && (kind === 'bool' || kind === 'datetime')) return castColumn(values, 'int64');
  if (!values.custom && kind === 'timedelta') return castColumn(values, 'float64');
  const plain = kind === 'string' && !values.custom;
  return numbersColumn(
    plain ? parseText(values.values as Text, onMisfit) : parseMixed(columnToArray(values), onMisfit),
    onMisfit,
  );
}

function downcastColumn(input: Column, downcast: Downcast, name: string): Column {
  const column = compactDictionary(input);
  const range = rangeOf(toNumbers(valuesOf(column)), column.dtype);
  if (DTYPES[column.dtype].kind === 'bigint' && !range.whole) return column;
  if (downcast === 'float') {
    const narrow = DTYPES[column.dtype].kind === 'float' && widthOf(column.dtype) <= 4;
    return narrow ? column : castColumn(column, floatFit(column, { range }).float32 ? 'float32' : 'float64');
  }
  const among = INTEGER_DTYPES.filter((dtype) => dtype.startsWith('u') === (downcast === 'unsigned'));
  const dtype = range.whole ? narrowestInteger(range.min, range.max, among) : undefined;
  return dtype && widthOf(dtype) <= widthOf(column.dtype) ? castValues(column, dtype, name) : column;
}

/**
 * Text or mixed values as numbers. Integers beyond 2^53 become bigints, and a downcast never changes a value.
 * @example toNumeric(engine, series(['1', '2']), { downcast: 'unsigned' }).dtype // 'uint8'
 */
export function toNumeric<P>(
  engine: AnyEngine<P>,
  input: Convertible,
  options: ToNumericOptions = {},
): Series<number, P> {
  checkOptions('toNumeric', options, ['downcast', 'errors']);
  const { downcast, errors } = options;
  if (downcast !== undefined) checkChoice('downcast', downcast, ['integer', 'signed', 'unsigned', 'float']);
  const series = asSeries(engine, input) as SeriesData<unknown, P>;
  const column = convertValues(series, errors, 'NOT_A_NUMBER', parseNumbers);
  return withColumn(series, downcast ? downcastColumn(column, downcast, series.name ?? '') : column);
}
