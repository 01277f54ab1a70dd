import { mapValues, parseDatetimes, quote, TextCursor, IsoDateParser } from '@blockframe/core/kit';
import type { Column, Text } from '@blockframe/core/kit';
import { findOrders, isAmbiguous } from '../convert/date-order.ts';
import type { DateOrders } from '../convert/date-order.ts';
import type { DecisionPass, RewritePass } from '../pass.ts';

/** Text, and not a plugin's dtype that is stored as text. */
export const isPlainText = (column: Column): boolean => column.dtype === 'string' && !column.custom;

function startsWithDate({ values, codes }: Column): boolean {
  const at = new TextCursor(values as Text).seek(codes ? codes[0] : 0);
  return new IsoDateParser().parse(at.bytes, at.start, at.end);
}

/** A column made wholly of ISO 8601 dates or timestamps becomes `datetime`. */
export const dates: RewritePass = {
  reason: 'Every value is an ISO 8601 date or timestamp.',
  rewrite(column, { settings }) {
    const empty = (column.codes ?? column.values).length === 0;
    if (settings.dates === false || !isPlainText(column) || column.categorical || empty) return column;
    if (!startsWithDate(column)) return undefined;
    const misfit = Symbol('misfit');
    const refuse = (): never => {
      throw misfit;
    };
    try {
      return mapValues(column, ({ values }) => parseDatetimes(values as Text, refuse));
    } catch (error) {
      if (error === misfit) return undefined;
      throw error;
    }
  },
};

/** Says why dates such as 03/04/2021 stay text. It changes nothing. */
export const dateOrder: DecisionPass<DateOrders> = {
  gather: (column) => (isPlainText(column) ? findOrders(column.values as Text, { stopAtOther: true }) : undefined),
  merge: (parts) => ({
    dayFirst: parts.some((part) => part.dayFirst),
    monthFirst: parts.some((part) => part.monthFirst),
    either: parts.some((part) => part.either),
    other: parts.some((part) => part.other),
  }),
  decide({ name, settings }, orders) {
    if (!orders || orders.other || settings.dates === false) return undefined;
    if (!isAmbiguous(orders)) return { suggestion: 'These are dates, but not ISO 8601. toDatetime converts them.' };
    const suggestion = 'Its dates could have the day or the month first. Convert it with toDatetime and dayfirst.';
    const message = `Column ${quote(name)} stays text. ${suggestion}`;
    return {
      suggestion,
      notice: { code: 'AMBIGUOUS_DATES', column: name, message, option: 'dayfirst', ambiguous: true },
    };
  },
};
