import type { AnyEngine, Series, SeriesData } from '@blockframe/core';
import {
  BlockframeError,
  castColumn,
  checkChoice,
  checkOptions,
  columnFromValues,
  columnToArray,
  countPresent,
  datetimeColumn,
  gapsColumn,
  isNumeric,
  IsoDateParser,
  LAST_DATE_MS,
  layoutOf,
  MS_PER_DAY,
  quote,
  TextCursor,
  toNumbers,
  withColumn,
} from '@blockframe/core/kit';
import type { Column, Text } from '@blockframe/core/kit';
import { NANOSECOND_REACH } from '../profile/merge.ts';
import { AnyFormat, DateFormat } from './date-format.ts';
import type { DateParser } from './date-format.ts';
import { findOrders, isAmbiguous, numericDates, withAnyClock } from './date-order.ts';
import { asSeries, convertValues, parseNumbers } from './to-numeric.ts';
import type { Convertible, OnMisfit } from './to-numeric.ts';

const NANOS_PER_UNIT = { D: MS_PER_DAY * 1e6, h: 3.6e12, m: 6e10, s: 1e9, ms: 1e6, us: 1e3, ns: 1 };

export type EpochUnit = keyof typeof NANOS_PER_UNIT;

export interface ToDatetimeOptions {
  /** A strptime format, or `ISO8601`. By default ISO 8601 and the common unambiguous forms are recognised. */
  format?: string;
  /** `coerce` makes a gap of what is not a date. */
  errors?: 'raise' | 'coerce';
  /** Whether 03/04/2021 is the 3rd of April. Needed only when no value of the column tells. */
  dayfirst?: boolean;
  /** What numbers count, from 1970. */
  unit?: EpochUnit;
}

const OTHER_FORMS = [
  '%Y/%m/%d',
  '%Y.%m.%d',
  '%Y-%m-%d',
  '%Y%m%d',
  '%Y-%m',
  '%d %b %Y',
  '%d-%b-%Y',
  '%b %d %Y',
  '%b %d, %Y',
  '%a, %d %b %Y',
];

const subject = (name: string | null): string => (name === null ? 'The Series' : `Column ${quote(name)}`);

function recognise(text: Text, dayfirst: boolean | undefined, name: string | null): DateParser {
  const orders = dayfirst === undefined ? findOrders(text, { stopAtOther: false }) : undefined;
  if (orders && isAmbiguous(orders)) {
    const cause = orders.dayFirst
      ? 'some dates with the day first and some with the month first'
      : 'dates that could have the day or the month first';
    const message = `${subject(name)} has ${cause}. Pass dayfirst or format.`;
    throw new BlockframeError('AMBIGUOUS_DATES', message, { column: name ?? undefined });
  }
  // ISO text, the usual case, never pays for compiling the other forms.
  let others: DateParser | undefined;
  const late: DateParser = {
    ms: 0.5,
    nanos: 0,
    parse(bytes, start, end) {
      others ??= new AnyFormat([numericDates(dayfirst ?? orders!.dayFirst), withAnyClock(OTHER_FORMS)]);
      if (!others.parse(bytes, start, end)) return false;
      ({ ms: this.ms, nanos: this.nanos } = others);
      return true;
    },
  };
  return new AnyFormat([new IsoDateParser(), late]);
}

/** Builds the column. A date that nanoseconds cannot reach is a misfit, if another date needs them. */
function finish(ms: Float64Array, nanos: Int32Array, onMisfit: OnMisfit): Column {
  if (nanos.some((past) => past % 1000 !== 0)) {
    ms.forEach((value, i) => {
      if (!(Math.abs(value) >= NANOSECOND_REACH)) return;
      onMisfit(i, 'is outside 1678 to 2261, the years that a column with nanoseconds reaches');
      ms[i] = NaN;
    });
  }
  return datetimeColumn(ms, nanos, (position) => {
    throw new BlockframeError('OUT_OF_RANGE', `The date at ${ms[position]} ms is too far from 1970 for microseconds.`);
  });
}

function parseText(text: Text, parser: DateParser, problem: string, onMisfit: OnMisfit): Column {
  const at = new TextCursor(text);
  const ms = new Float64Array(text.length);
  const nanos = new Int32Array(text.length);
  for (let i = 0; i < text.length; i++) {
    let { start, end } = at.seek(i);
    while (start < end && at.bytes[start] === 32) start++;
    while (start < end && at.bytes[end - 1] === 32) end--;
    if (parser.parse(at.bytes, start, end)) {
      ms[i] = parser.ms;
      nanos[i] = parser.nanos;
    } else {
      if (start < end) onMisfit(i, problem);
      ms[i] = NaN;
    }
  }
  return finish(ms, nanos, onMisfit);
}

function fromEpoch(numbers: Column, unit: EpochUnit, onMisfit: OnMisfit): Column {
  const perUnit = NANOS_PER_UNIT[unit];
  const counts = layoutOf(numbers) === 'bigints' ? (columnToArray(numbers) as (bigint | null)[]) : toNumbers(numbers);
  const ms = new Float64Array(counts.length);
  const nanos = new Int32Array(counts.length);
  for (let i = 0; i < counts.length; i++) {
    const count = counts[i] ?? NaN;
    if (typeof count === 'bigint' || (perUnit < 1e6 && Number.isInteger(count))) {
      const total = BigInt(count) * BigInt(perUnit);
      nanos[i] = Number(((total % 1_000_000n) + 1_000_000n) % 1_000_000n);
      ms[i] = Number((total - BigInt(nanos[i])) / 1_000_000n);
    } else if (Number.isInteger(count)) ms[i] = count * (perUnit / 1e6) + 0;
    else {
      // A double near the present holds microseconds at best, so digits past them are noise.
      const micros = Math.round(count * (perUnit / 1e3));
      ms[i] = Math.floor(micros / 1000) + 0;
      nanos[i] = (micros - 1000 * ms[i]) * 1000;
    }
    if (!(Math.abs(ms[i]) > LAST_DATE_MS)) continue;
    onMisfit(i, `is beyond the last date, in the unit ${unit}`);
    ms[i] = NaN;
    nanos[i] = 0;
  }
  return finish(ms, nanos, onMisfit);
}

/**
 * Text or counts since 1970 as UTC instants. The order of day and month is never guessed.
 * @example toDatetime(engine, series(['19/10/1979']), { format: '%d/%m/%Y' })
 */
export function toDatetime<P>(
  engine: AnyEngine<P>,
  input: Convertible,
  options: ToDatetimeOptions = {},
): Series<Date, P> {
  checkOptions('toDatetime', options, ['format', 'errors', 'dayfirst', 'unit']);
  const { format, errors, dayfirst, unit } = options;
  if (dayfirst !== undefined) checkChoice('dayfirst', dayfirst, [true, false]);
  if (unit !== undefined) checkChoice('unit', unit, Object.keys(NANOS_PER_UNIT));
  if (format !== undefined && (typeof format !== 'string' || unit !== undefined)) {
    throw new BlockframeError('BAD_OPTION', `format must be text such as '%d/%m/%Y', and cannot go with unit.`);
  }
  const given = format === undefined ? undefined : format === 'ISO8601' ? new IsoDateParser() : new DateFormat(format);
  const series = asSeries(engine, input) as SeriesData<unknown, P>;
  const column = convertValues(series, errors, 'NOT_A_DATE', (values, onMisfit) => {
    if (values.dtype === 'datetime') return castColumn(values, 'datetime');
    if (countPresent(values) === 0) return gapsColumn('datetime', values.length);
    if (unit) return fromEpoch(parseNumbers(values, onMisfit), unit, onMisfit);
    if (isNumeric(values.dtype) && !given) {
      const message = `${subject(series.name)} holds numbers. Pass unit to say what they count, or format: '%Y%m%d'.`;
      throw new BlockframeError('BAD_OPTION', message, { column: series.name ?? undefined });
    }
    const problem = given
      ? `is not a date in the format ${quote(format)}`
      : 'is not a date in a known form; pass format if it is one';
    const texts = textOf(values);
    return parseText(texts, given ?? recognise(texts, dayfirst, series.name), problem, onMisfit);
  });
  return withColumn(series, column);
}

/** One text a position, with an empty one for a gap. */
function textOf(values: Column): Text {
  if (values.dtype === 'string') return values.values as Text;
  const texts = columnToArray(castColumn(values, 'string')).map((text) => text ?? '');
  return columnFromValues(texts).values as Text;
}
