import { medianRows } from './windows/median';
import { rankRows } from './windows/rank';
import { scanWindows } from './windows/scan';

const MEDIAN = 8;
const RANK = 9;

/** Writes the statistic of the windows that end at `rows` doubles from `data`. One more window lies before them. */
export function move(
  statistic: i32,
  data: usize,
  out: usize,
  work: usize,
  window: usize,
  rows: usize,
  least: i32,
  ddof: f64,
): void {
  const end = data + 8 * rows;
  if (statistic === MEDIAN) medianRows(data, out, 8 * window, 8 * ((rows + 1) >> 1), work, least);
  else if (statistic === RANK) rankRows(data, end, out, 8 * window, least);
  else scanWindows(statistic, data, end, out, work, window, least, ddof);
}
