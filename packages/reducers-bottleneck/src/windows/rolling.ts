import { BlockframeError } from '@blockframe/core';
import type { Rolling, Table } from '@blockframe/core';
import { checkInteger, checkOptions, makeReceiver } from '@blockframe/core/kit';
import { checkFlag } from '../lanes.ts';
import type { Like } from '../lanes.ts';

export interface RollingOptions {
  /** A window with fewer values gives a gap. By default, the window's length. */
  minPeriods?: number;
  /** Put each row in the middle of its window, not at the end. */
  center?: boolean;
}

/** The windows of a table: each row's reaches `behind` rows back and `ahead` rows on. */
export interface Windows {
  readonly table: Table;
  readonly behind: number;
  readonly ahead: number;
  readonly minPeriods: number;
}

export type WindowsOf<X extends Table> = Windows & Rolling<Like<X, never>, X['$plugins']>;

function windowsOf<X extends Table>(table: X, behind: number, ahead: number, minPeriods: number): WindowsOf<X> {
  // Reaching past the data changes nothing, but would cost memory.
  const reach = Math.max(table.labels.length - 1, 0);
  return makeReceiver(table, 'rolling', {
    table,
    behind: Math.min(behind, reach),
    ahead: Math.min(ahead, reach),
    minPeriods,
  });
}

/**
 * Windows of a fixed number of rows.
 * @example rolling(prices, 20, { minPeriods: 1 }).mean()
 */
export function rolling<X extends Table>(table: X, window: number, options: RollingOptions = {}): WindowsOf<X> {
  checkOptions('rolling', options, ['minPeriods', 'center']);
  checkInteger('window', window, 1);
  const minPeriods = checkInteger('minPeriods', options.minPeriods ?? window, 0);
  if (minPeriods > window) {
    throw new BlockframeError('BAD_OPTION', `minPeriods (${minPeriods}) cannot exceed the window (${window}).`);
  }
  const ahead = checkFlag('center', options.center, false) ? Math.floor((window - 1) / 2) : 0;
  return windowsOf(table, window - 1 - ahead, ahead, minPeriods);
}

/**
 * Windows that grow from the first row. `minPeriods` is 1 by default.
 * @example expanding(prices).max()
 */
export function expanding<X extends Table>(table: X, options: Pick<RollingOptions, 'minPeriods'> = {}): WindowsOf<X> {
  checkOptions('expanding', options, ['minPeriods']);
  return windowsOf(table, Infinity, 0, checkInteger('minPeriods', options.minPeriods ?? 1, 0));
}
