import type { FrameData, SeriesData, Table } from '@blockframe/core';
import {
  checkChoice,
  groupRows,
  layoutOf,
  makeColumn,
  presentRows,
  rowsOfMask,
  spreadColumn,
  takeColumn,
  toDense,
  toDictionary,
  toSparse,
} from '@blockframe/core/kit';
import type { Column, Distinct, Positions } from '@blockframe/core/kit';
import { callbackError, checkArgs } from './callback.ts';
import type { Callback } from './callback.ts';
import { rawInputs, recordInputs, valueInputs } from './inputs.ts';
import { callEach } from './loop.ts';
import type { Job } from './loop.ts';
import type { ApplyOptions, ValueOptions } from './options.ts';
import { Results } from './results.ts';
import type { ResultType } from './results.ts';
import { sourceOf } from './sources.ts';

/** One call for each value of a dictionary and one for all absent rows, in order of first appearance. */
function sharedCalls({ codes, presence, length }: Column): Distinct {
  if (codes) return groupRows([makeColumn({ dtype: 'uint32', values: codes, presence })]);
  const rows = presentRows(presence!);
  let firstGap = 0;
  while (rows[firstGap] === firstGap) firstGap++;
  const ids = new Int32Array(length).fill(firstGap);
  const called = new Uint8Array(length);
  called[firstGap] = 1;
  for (let entry = 0; entry < rows.length; entry++) {
    ids[rows[entry]] = entry < firstGap ? entry : entry + 1;
    called[rows[entry]] = 1;
  }
  return { ids, firsts: rowsOfMask(called) };
}

/** Repeats results by position. Text becomes a dictionary, so that its bytes are not repeated. */
export const repeatResults = (results: Column, positions: Positions): Column =>
  takeColumn(layoutOf(results) === 'text' ? toDictionary(results) : results, positions);

export function valueJob(
  series: SeriesData,
  callback: Callback,
  options: ValueOptions & { resultType?: ResultType },
): Job {
  const { naAction = null, pure = false, dtype, resultType } = options;
  const skipsGaps = checkChoice('naAction', naAction, [null, 'ignore']) === 'ignore';
  const source = skipsGaps ? toSparse(series.column) : series.column;
  const presence = skipsGaps ? source.presence : null;
  const kept = presence ? makeColumn({ ...source, presence: null }) : source;
  const shared = checkChoice('pure', pure, [true, false]) && (kept.codes || kept.presence) ? sharedCalls(kept) : null;
  const inputs = valueInputs(shared ? takeColumn(kept, shared.firsts) : kept);
  const rowOf = (call: number): number => {
    const entry = shared ? shared.firsts[call] : call;
    return presence ? presentRows(presence)[entry] : entry;
  };
  const spread = (results: Column): Column => {
    const column = spreadColumn(shared ? repeatResults(results, shared.ids) : results, presence);
    return presence && !series.column.presence && !column.codes ? toDense(column) : column;
  };
  const { name } = series;
  return {
    callback,
    source: sourceOf(callback),
    inputs,
    args: checkArgs(options.args),
    results: new Results(series, inputs.length, { name, dtype, resultType, rowOf, spread }),
    fail: (cause, call) => callbackError(cause, name, rowOf(call)),
  };
}

export function rowJob(frame: FrameData, callback: Callback, { raw, resultType, dtype, args }: ApplyOptions): Job {
  const source = sourceOf(callback);
  return {
    callback,
    source,
    inputs: raw ? rawInputs(frame) : recordInputs(frame, source),
    args: checkArgs(args),
    results: new Results(frame, frame.labels.length, { resultType, dtype, raw, names: frame.columns }),
    fail: (cause, row) => callbackError(cause, null, row),
  };
}

export function runJob(job: Job): Table {
  callEach(job);
  return finishJob(job);
}

export function finishJob({ results, source }: Job): Table {
  results.expandAnyway(() => source.proofs.keysReturned);
  return results.finish();
}
