import { isMeasured } from '../results.ts';
import type { Result } from '../results.ts';

/** 1000000 as `1e6`, 5000000 as `5e6`. */
export const sizeName = (rows: number): string => (rows < 1000 ? String(rows) : rows.toExponential().replace('+', ''));

const threeDigits = (value: number): string => String(Number(value.toPrecision(3)));

export const formatRatio = (ratio: number): string => `${threeDigits(ratio)}x`;

export const formatMemory = (bytes: number): string => `${Math.round(bytes / 2 ** 20)} MiB`;

export function formatTime(ms: number): string {
  if (ms >= 1000) return `${threeDigits(ms / 1000)} s`;
  return ms >= 0.1 ? `${threeDigits(ms)} ms` : `${threeDigits(ms * 1000)} µs`;
}

/** The line that a run prints for a result. */
export function formatResult(label: string, result: Result): string {
  if (!isMeasured(result))
    return `${label.padEnd(36)} ${result.failed ? `FAILED: ${result.failed}` : `skipped: ${result.skipped}`}`;
  const { ms, firstMs, peakBytes = 0, peers, plain, differs, notes = [] } = result;
  const verdictOn = (agrees: boolean): string => (agrees ? '' : ' DISAGREES');
  const peak = peakBytes < 2 ** 20 ? '' : `  +${formatMemory(peakBytes)}`;
  const cells = [
    `${label.padEnd(36)} ${formatTime(ms).padStart(9)}  first ${formatTime(firstMs).padStart(8)}${peak}${verdictOn(!differs)}`,
  ];
  for (const { peer, ms: theirs, agrees, goal, met } of peers) {
    const verdict = goal === undefined ? '' : met ? ` (goal ${goal})` : ` (MISSED ${goal})`;
    cells.push(`${peer} ${formatTime(theirs)} = ${formatRatio(theirs / ms)}${verdict}${verdictOn(agrees)}`);
  }
  if (plain)
    cells.push(
      `.${plain.name}() ${formatTime(plain.methodMs)}, plain ${formatTime(plain.ms)}${verdictOn(plain.agrees)}`,
    );
  return [...cells, ...notes].join(' | ');
}
