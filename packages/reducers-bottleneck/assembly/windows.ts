// The kernels of moving windows. Each is a function of its own, so that only those in use are compiled.
import { rowsInWindow } from './windows/round';
import { scan } from './windows/scan';
import { LONGEST_SHORT_WINDOW, readWhole } from './windows/short';
import { ARGMAX, ARGMIN, DEVIATION, MAX, MEAN, MIN, SUM, VARIANCE } from './windows/statistics';

export { carry } from './windows/carry';
export { diff, pctChange } from './windows/changes';
export { expandSum, expandVariance } from './windows/expanding';
export { moveMedian } from './windows/median';
export { moveRank } from './windows/rank';
export { startRound } from './windows/round';

function move(statistic: i32): void {
  if (rowsInWindow <= LONGEST_SHORT_WINDOW) inline.always(readWhole(statistic));
  else inline.always(scan(statistic));
}

export function moveSum(): void {
  inline.always(move(SUM));
}

export function moveMean(): void {
  inline.always(move(MEAN));
}

export function moveVar(): void {
  inline.always(move(VARIANCE));
}

export function moveStd(): void {
  inline.always(move(DEVIATION));
}

export function moveMin(): void {
  inline.always(move(MIN));
}

export function moveMax(): void {
  inline.always(move(MAX));
}

export function moveArgmin(): void {
  inline.always(move(ARGMIN));
}

export function moveArgmax(): void {
  inline.always(move(ARGMAX));
}
