import { TextCursor } from '@blockframe/core/kit';
import type { Text } from '@blockframe/core/kit';
import { AnyFormat, DateFormat } from './date-format.ts';
import type { DateParser } from './date-format.ts';

const CLOCKS = ['', ' %H:%M', ' %T', ' %T.%f', ' %I:%M %p', ' %I:%M:%S %p', ' %T %z', ' %T%z'];
const MARKS = ['/', '.', '-'];

/** Any of the dates, with or without a time of day. */
export const withAnyClock = (dates: readonly string[]): DateParser =>
  new AnyFormat(dates.flatMap((date) => CLOCKS.map((clock) => new DateFormat(date + clock))));

/** Dates such as 03/04/2021, in one order. */
export const numericDates = (dayFirst: boolean): DateParser =>
  withAnyClock(MARKS.map((mark) => (dayFirst ? ['%d', '%m', '%Y'] : ['%m', '%d', '%Y']).join(mark)));

/** Whether some value reads only with the day first, only with the month first, as two dates, or as none. */
export interface DateOrders {
  readonly dayFirst: boolean;
  readonly monthFirst: boolean;
  readonly either: boolean;
  readonly other: boolean;
}

/** A quick test that spares most text the parsers: one or two digits, then a mark. */
function beginsLikeDate({ bytes, start, end }: TextCursor): boolean {
  const isMark = (byte: number): boolean => byte >= 45 && byte <= 47;
  return end - start >= 8 && (bytes[start] - 48) >>> 0 < 10 && (isMark(bytes[start + 1]) || isMark(bytes[start + 2]));
}

export function findOrders(text: Text, { stopAtOther }: { stopAtOther: boolean }): DateOrders {
  const orders = { dayFirst: false, monthFirst: false, either: false, other: false };
  const at = new TextCursor(text);
  let byDay: DateParser | undefined;
  let byMonth: DateParser | undefined;
  for (let i = 0; i < text.length && !(stopAtOther && orders.other); i++) {
    if (!beginsLikeDate(at.seek(i))) {
      orders.other = true;
      continue;
    }
    const day = (byDay ??= numericDates(true)).parse(at.bytes, at.start, at.end);
    const month = (byMonth ??= numericDates(false)).parse(at.bytes, at.start, at.end);
    if (day && month) orders.either ||= byDay.ms !== byMonth.ms;
    else orders[day ? 'dayFirst' : month ? 'monthFirst' : 'other'] = true;
  }
  return orders;
}

/** Nothing tells the order, or the values contradict each other. */
export const isAmbiguous = ({ dayFirst, monthFirst, either }: DateOrders): boolean =>
  dayFirst === monthFirst && (dayFirst || either);
