import type { FrameData, SeriesData } from '@blockframe/core';
import {
  BlockframeError,
  checkAligned,
  checkLength,
  columnFromInput,
  concatColumns,
  dtypeOf,
  isNumeric,
  isSeries,
  quote,
  Random,
  scatterInto,
  sequence,
  takeColumn,
  takeRows,
  toDoubles,
} from '@blockframe/core/kit';
import type { EncoderKind, Outputs, Training } from './kind.ts';

/** The target as finite numbers, one for each row of `frame`. */
export function readTarget(frame: FrameData, y: unknown, kind: string): Float64Array {
  if (y == null)
    throw new BlockframeError('BAD_TARGET', `The ${kind} encoder learns from a target. Pass it after the frame.`);
  if (typeof y === 'string') {
    const message = `The target is values, not a name. Pass df.drop(${quote(y)}) and df.col(${quote(y)}).`;
    throw new BlockframeError('BAD_TARGET', message);
  }
  const column = columnFromInput(frame.engine, y, undefined, 'target');
  if (isSeries(y)) checkAligned('The target', y.labels, frame.labels);
  else checkLength('The target', column.length, frame.labels.length);
  if (column.custom || !(isNumeric(column.dtype) || column.dtype === 'bool')) {
    const message = `The target is ${dtypeOf(column)}, but must be numbers or booleans. For a class, pass y.eq(label).`;
    throw new BlockframeError('BAD_TARGET', message);
  }
  const target = toDoubles(column);
  for (let row = 0; row < target.length; row++) {
    if (Number.isFinite(target[row])) continue;
    const what = Number.isNaN(target[row]) ? 'missing' : 'infinite';
    throw new BlockframeError('BAD_TARGET', `Row ${row} of the target is ${what}. Drop such rows before fitting.`, {
      row,
    });
  }
  return target;
}

/** Deals each run of `cv` rows to the folds from a random one on, so no fold is empty and none is much larger. */
export function dealFolds(target: Float64Array, cv: number, seed: number): Training {
  const { length } = target;
  if (length < 2)
    throw new BlockframeError(
      'BAD_INPUT',
      'fitTransform encodes each row from the others, so it needs at least 2 rows.',
    );
  const foldCount = Math.min(cv, length);
  const random = new Random(seed);
  const folds = new Uint8Array(length);
  for (let start = 0; start < length; start += foldCount) {
    const end = Math.min(start + foldCount, length);
    let fold = (random.next() * foldCount) | 0;
    for (let row = start; row < end; row++) {
      folds[row] = fold;
      fold = fold + 1 === foldCount ? 0 : fold + 1;
    }
  }
  return { target, folds, foldCount, random };
}

/** Cross-fitting for a kind that has no `fitTransform` of its own: one `fit` for each fold. */
export function crossFit<Options>(
  kind: EncoderKind<Options>,
  series: SeriesData,
  options: Options,
  training: Training,
): Outputs {
  const { target, folds, foldCount } = training;
  const all = sequence(series.length);
  const held = Array.from({ length: foldCount }, (_, fold) => all.filter((row) => folds[row] === fold));
  const parts = held.map((rows, fold) => {
    const others = all.filter((row) => folds[row] !== fold);
    const fitted = kind.fit(
      takeRows(series, others),
      options,
      target.filter((_, row) => folds[row] !== fold),
    );
    return fitted.transform(takeRows(series, rows));
  });
  const places = scatterInto(new Int32Array(all.length), all, Int32Array.from(held.flatMap((rows) => [...rows])));
  return parts[0].map(([name], i) => [name, takeColumn(concatColumns(parts.map((outputs) => outputs[i][1])), places)]);
}
