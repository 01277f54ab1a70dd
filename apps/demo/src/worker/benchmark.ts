import { frame, series } from 'blockframe';
import type { Series } from 'blockframe';
import type { Report } from './protocol.ts';

const LENGTH = 1_000_000;
const ROUNDS = 5;
// A browser's clock is coarse, so each round repeats the call for at least this long.
const ROUND_MS = 25;
// Long enough for the browser to compile each runner's loop.
const WARM_UP_MS = 300;

type Answer = number | Series<number> | Float64Array;

interface Race {
  readonly suite: 'reductions' | 'apply';
  readonly name: string;
  /** The first is ours. */
  readonly runners: Readonly<Record<string, () => Answer>>;
}

export interface Timing extends Omit<Race, 'runners'> {
  readonly times: readonly { readonly runner: string; readonly milliseconds: number }[];
}

function loopOverSeries(values: Series<number>): Float64Array {
  const out = new Float64Array(values.length);
  for (let i = 0; i < out.length; i++) {
    const x = values.get(i);
    out[i] = x * x + 1;
  }
  return out;
}

function loopOverArray(numbers: Float64Array): Float64Array {
  const out = new Float64Array(numbers.length);
  for (let i = 0; i < numbers.length; i++) out[i] = numbers[i] * numbers[i] + 1;
  return out;
}

function loopOverRecords(rows: readonly { a: number; b: number }[]): Float64Array {
  const out = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) out[i] = rows[i].a * rows[i].b;
  return out;
}

function races(): Race[] {
  const numbers = Float64Array.from({ length: LENGTH }, () => (Math.random() < 0.1 ? NaN : Math.random() * 100));
  const values = series(numbers);
  const table = frame({ a: numbers, b: numbers.toReversed() });
  const reducers: Record<string, (options?: { useBottleneck: false }) => number> = {
    sum: (options) => values.sum(options),
    mean: (options) => values.mean(options),
    std: (options) => values.std(options),
    max: (options) => values.max(options),
    median: (options) => values.median(options),
  };
  const reductions = Object.entries(reducers).map(([name, reduce]): Race => ({
    suite: 'reductions',
    name,
    runners: {
      [values.explain(name).accelerated ? 'SIMD' : 'SIMD unavailable']: () => reduce(),
      plain: () => reduce({ useBottleneck: false }),
    },
  }));
  const byValue = {
    apply: () => values.apply((x) => x * x + 1),
    'get(i) loop': () => loopOverSeries(values),
    'array loop': () => loopOverArray(numbers),
  };
  const byRow = {
    apply: () => table.apply((row) => row.a * row.b, { axis: 1 }),
    'record loop': () => loopOverRecords(table.toRecords()),
  };
  return [
    ...reductions,
    { suite: 'apply', name: 'values', runners: byValue },
    { suite: 'apply', name: 'rows', runners: byRow },
  ];
}

/** The time of one call, from as many as it takes to fill `milliseconds`. */
function timeOf(run: () => Answer, milliseconds: number): number {
  const started = performance.now();
  for (let calls = 1; ; calls++) {
    run();
    const elapsed = performance.now() - started;
    if (elapsed >= milliseconds) return elapsed / calls;
  }
}

function medianTime(run: () => Answer): number {
  timeOf(run, WARM_UP_MS);
  return series(Array.from({ length: ROUNDS }, () => timeOf(run, ROUND_MS))).median();
}

function checksum(answer: Answer): number {
  if (typeof answer === 'number') return answer;
  return (answer instanceof Float64Array ? series(answer) : answer).sum();
}

/** Times each way of doing a job on fresh random numbers, after checking that they give the same answer. */
export function benchmark(_: null, report: Report): Timing[] {
  return races().map(({ suite, name, runners }, i, all) => {
    report({ label: `Timing ${name}`, fraction: i / all.length });
    const answers = Object.values(runners).map((run) => checksum(run()));
    if (!answers.every((answer) => Math.abs(answer / answers[0] - 1) < 1e-9)) {
      throw new Error(`The answers for ${name} differ: ${answers.join(', ')}.`);
    }
    const times = Object.entries(runners).map(([runner, run]) => ({ runner, milliseconds: medianTime(run) }));
    return { suite, name, times };
  });
}
