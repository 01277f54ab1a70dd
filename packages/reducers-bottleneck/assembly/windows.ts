// The kernels of moving windows. Each is a function of its own, so that only those in use are compiled.
import { scan } from './windows/scan';
import { ARGMAX, ARGMIN, DEVIATION, MAX, MEAN, MIN, SUM, VARIANCE } from './windows/statistics';

export { carry } from './windows/carry';
export { diff, pctChange } from './windows/changes';
export { moveMedian } from './windows/median';
export { moveRank } from './windows/rank';
export { startRound } from './windows/round';

export function moveSum(): void {
  inline.always(scan(SUM));
}

export function moveMean(): void {
  inline.always(scan(MEAN));
}

export function moveVar(): void {
  inline.always(scan(VARIANCE));
}

export function moveStd(): void {
  inline.always(scan(DEVIATION));
}

export function moveMin(): void {
  inline.always(scan(MIN));
}

export function moveMax(): void {
  inline.always(scan(MAX));
}

export function moveArgmin(): void {
  inline.always(scan(ARGMIN));
}

export function moveArgmax(): void {
  inline.always(scan(ARGMAX));
}
