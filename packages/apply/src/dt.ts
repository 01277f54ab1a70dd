import type { Series, SeriesData } from '@blockframe/core';
import {
  BlockframeError,
  daysFromCivil,
  makeColumn,
  mapValues,
  MS_PER_DAY,
  quote,
  toDoubles,
  withColumn,
} from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { accessedColumn } from './accessor.ts';
import { mapByKernel } from './number-windows.ts';

const MS_PER_UNIT: Readonly<Record<string, number>> = { D: MS_PER_DAY, h: 3_600_000, min: 60_000, s: 1000, ms: 1 };

/** 1970-01-01 was a Thursday, and the week begins on Monday. */
const EPOCH_WEEKDAY = 3;

function msOfFrequency(frequency: string): number {
  const [, count, unit] = /^([1-9]\d{0,5})?(D|h|min|s|ms)$/.exec(String(frequency)) ?? [];
  if (unit) return Number(count ?? 1) * MS_PER_UNIT[unit];
  const message = `The frequency must be D, h, min, s or ms, perhaps after a count as in "15min", not ${quote(frequency)}.`;
  throw new BlockframeError('BAD_OPTION', message);
}

/** Small integers, unless there are gaps for NaN to mark. */
const arrayFor = (times: Float64Array): Int32Array | Float64Array =>
  times.includes(NaN) ? new Float64Array(times.length) : new Int32Array(times.length);

const partColumn = (values: Int32Array | Float64Array): Column =>
  makeColumn({ dtype: values instanceof Int32Array ? 'int32' : 'int64', values });

/** Counts whole units of `size` milliseconds, plus `shift`, around a cycle. */
function cyclicPart(times: Float64Array, size: number, cycle: number, shift: number): Column {
  const parts = arrayFor(times);
  for (let i = 0; i < times.length; i++) {
    const units = Math.floor(times[i] / size) + shift;
    parts[i] = units - Math.floor(units / cycle) * cycle;
  }
  return partColumn(parts);
}

/** More days than most tables span. A slot is shared by days this far apart. */
const REMEMBERED_DAYS = 1 << 15;

/** Asks a Date once for each day, as long as it remembers that day. */
function calendarPart(times: Float64Array, partOf: (date: Date) => number): Column {
  const parts = arrayFor(times);
  const slots = Math.min(REMEMBERED_DAYS, 1 << (32 - Math.clz32(times.length)));
  // Pairs of a day and its part. No date is as far back as the filler.
  const known = new Int32Array(2 * slots).fill(-(2 ** 30));
  for (let i = 0; i < times.length; i++) {
    if (times[i] !== times[i]) {
      parts[i] = NaN;
      continue;
    }
    const day = Math.floor(times[i] / MS_PER_DAY) | 0;
    const slot = 2 * (day & (slots - 1));
    if (known[slot] !== day) {
      known[slot] = day;
      known[slot + 1] = partOf(new Date(times[i]));
    }
    parts[i] = known[slot + 1];
  }
  return partColumn(parts);
}

/** No Date is earlier. */
const EARLIEST = -8.64e15;

function floorPlainly(times: Float64Array, size: number): Float64Array {
  const values = new Float64Array(times.length);
  for (let i = 0; i < times.length; i++) values[i] = Math.floor(times[i] / size) * size;
  return values;
}

function floorTimes(times: Float64Array, size: number): Column {
  const values = mapByKernel(times, (kernels, count) => kernels.floorTo(count, size)) ?? floorPlainly(times, size);
  if (EARLIEST % size !== 0 && values.includes(Math.floor(EARLIEST / size) * size)) {
    throw new BlockframeError(
      'OUT_OF_RANGE',
      'A date would be rounded to before the earliest Date. Use a finer frequency.',
    );
  }
  return makeColumn({ dtype: 'datetime', values });
}

/**
 * The parts of dates, in UTC, each worked out once for every distinct value of a dictionary.
 * @example df.col('timestamp').dt.hour
 */
export class DateAccessor<P = unknown> {
  private readonly series: SeriesData;

  constructor(series: SeriesData) {
    this.series = withColumn(series, accessedColumn(series, 'dt', 'datetime', 'toDatetime'));
  }

  /** The year. @example s.dt.year */
  get year(): Series<number, P> {
    return this.calendar((date) => date.getUTCFullYear());
  }

  /** 1 to 4. @example s.dt.quarter */
  get quarter(): Series<number, P> {
    return this.calendar((date) => Math.floor(date.getUTCMonth() / 3) + 1);
  }

  /** 1 to 12. @example s.dt.month */
  get month(): Series<number, P> {
    return this.calendar((date) => date.getUTCMonth() + 1);
  }

  /** The day of the month, from 1. @example s.dt.day */
  get day(): Series<number, P> {
    return this.calendar((date) => date.getUTCDate());
  }

  /** 1 to 366. @example s.dt.dayOfYear */
  get dayOfYear(): Series<number, P> {
    return this.calendar((date) => Math.floor(+date / MS_PER_DAY) - daysFromCivil(date.getUTCFullYear(), 1, 1) + 1);
  }

  /** Monday is 0 and Sunday 6. @example s.dt.dayOfWeek */
  get dayOfWeek(): Series<number, P> {
    return this.fromTimes((times) => cyclicPart(times, MS_PER_DAY, 7, EPOCH_WEEKDAY));
  }

  /** 0 to 23. @example s.dt.hour */
  get hour(): Series<number, P> {
    return this.fromTimes((times) => cyclicPart(times, MS_PER_UNIT.h, 24, 0));
  }

  /** 0 to 59. @example s.dt.minute */
  get minute(): Series<number, P> {
    return this.fromTimes((times) => cyclicPart(times, MS_PER_UNIT.min, 60, 0));
  }

  /** 0 to 59. @example s.dt.second */
  get second(): Series<number, P> {
    return this.fromTimes((times) => cyclicPart(times, MS_PER_UNIT.s, 60, 0));
  }

  /** Rounds down to a multiple of `D`, `h`, `min`, `s` or `ms`, counted from 1970. @example s.dt.floor('15min') */
  floor(frequency: string): Series<Date, P> {
    const size = msOfFrequency(frequency);
    return this.fromTimes((times) => floorTimes(times, size));
  }

  private calendar(partOf: (date: Date) => number): Series<number, P> {
    return this.fromTimes((times) => calendarPart(times, partOf));
  }

  private fromTimes<T>(operation: (times: Float64Array) => Column): Series<T, P> {
    const column = mapValues(this.series.column, (values) => operation(toDoubles(values)));
    return withColumn(this.series as SeriesData<unknown, P>, column);
  }
}

/**
 * The date operations of a Series, as `series.dt` gives them.
 * @example dt(timestamps).floor('D')
 */
export const dt = <P>(series: SeriesData<unknown, P>): DateAccessor<P> => new DateAccessor<P>(series);
