import * as aq from 'arquero';
import { frame, series } from 'blockframe';
import { describe, expect, it } from 'vitest';
import { agree, digestOf } from '../src/digest.ts';
import { allowanceFor, choicesAbove, choose, middleSize, withSharedSetup } from '../src/driver/sizes.ts';
import { shared, shareInputs } from '../src/recent.ts';
import { growth, slowerThanBaseline } from '../src/report/findings.ts';
import { report } from '../src/report/report.ts';
import { goalsAt, judge } from '../src/results.ts';
import { lastMethodCall } from '../src/runner/plain.ts';
import { warmMedian } from '../src/runner/timing.ts';

describe('digests', () => {
  const x = Array.from({ length: 1000 }, (_, i) => i * i);

  it('samples the same rows of a frame, a series, an array and a table of Arquero', () => {
    const [first, ...others] = [frame({ x }), series(x), x, aq.table({ x })].map((all) => digestOf(all, 'values', 64));
    expect(first.slice(0, 2)).toEqual([1000, 63]);
    expect(others).toEqual([first, first, first]);
  });

  it('tells another order apart, unless any order will do', () => {
    const same = (compare) => agree(digestOf(x, compare, 64), digestOf([...x].reverse(), compare, 64), compare);
    expect([same('values'), same('any order')]).toEqual([false, true]);
  });
});

it('keeps the calls that touch fresh memory out of the warm median', () => {
  expect(warmMedian([90, 80, 4])).toBe(4);
  expect(warmMedian([90, 80, 70, 5, 4, 6])).toBe(5);
});

it('shares an input only when asked to, and by the identity of arrays', () => {
  const make = shared(2, () => ({}));
  const x = new Float64Array(1);
  expect(make({ x })).not.toBe(make({ x }));
  shareInputs();
  expect(make({ x }, { seed: 1 })).toBe(make({ x }, { seed: 1 }));
  expect(make({ x }, { seed: 1 })).not.toBe(make({ x }, { seed: 2 }));
  expect(make({ x })).not.toBe(make({ x: x.slice() }));
});

it("finds a workload's own last method call, and not those of its callbacks", async () => {
  const df = frame({ x: [1, 2] });
  const square = (column) => column.mul(column);
  const { apply } = df;
  expect(await lastMethodCall(() => df.head().apply(square))).toMatchObject({ name: 'apply', args: [square] });
  expect(df.apply).toBe(apply);
});

it("holds a workload's goals at its own sizes, and the usual ones at others", () => {
  const work = { rows: [1e6], goals: [{ pandas: 1, native: 4, js: 30 }] };
  expect(goalsAt(work, 1e6)).toEqual({ pandas: 1, native: 4, js: 30 });
  expect(goalsAt(work, 100)).toEqual({ pandas: 1, js: 2 });
});

describe('the sizes of a sweep', () => {
  const peers = { polars: { ms: 1, setupMs: 0 }, arquero: { ms: 50, setupMs: 0 } };
  const cost = { setupMs: 5, callsMs: 1, bytes: 1e6, peers };

  it('starts low where rows are costly', () => {
    expect([[200], [100, 5e4], [5e6]].map((rows) => middleSize({ rows }))).toEqual([1e3, 1e4, 1e5]);
  });

  it('leaves out a slow peer, but never the best', () => {
    expect(choicesAbove(1e5, cost).map(({ without }) => without)).toEqual([[], ['arquero']]);
    expect(choicesAbove(1e5, { ...cost, peers: { arquero: peers.arquero } })[1].without).toEqual([]);
  });

  it('spreads the building of a table over the workloads that share it', () => {
    const costs = [
      ['a', 90],
      ['a', 10],
      ['b', 7],
    ].map(([tables, setupMs]) => ({ ...cost, tables, setupMs }));
    expect(costs.map((each) => withSharedSetup(each, costs).setupMs)).toEqual([50, 50, 7]);
  });

  it('stops short of gigabytes', () => {
    expect(choicesAbove(1e5, { ...cost, bytes: 1e8 }).map(({ rows }) => rows)).toEqual([1e6]);
  });

  it('gives the largest size to the cheapest workloads first', () => {
    const workloads = [1, 10, 1000].map((callsMs) => choicesAbove(1e5, { ...cost, callsMs, peers: {} }));
    const allowance = allowanceFor(workloads, 3000);
    expect(workloads.map((choices) => choose(choices, allowance)?.rows)).toEqual([1e7, 1e6, undefined]);
  });
});

describe('the report', () => {
  const result = (workload, rows, ms, more = { cost: {} }) => ({
    ...{ topic: 'core', workload, name: `${workload} ${rows}`, rows, storage: 'dense', runtime: 'Node 20' },
    ...{ ms, firstMs: ms, peers: judge(ms, [{ peer: 'pandas', ms: 100, agrees: true }], { pandas: 2 }), ...more },
  });
  const results = [
    result('steady', 1e5, 1),
    result('steady', 1e6, 11),
    result('steady', 1e6, 50, { storage: 'sparse' }),
    result('steady', 1e6, 12, { runtime: 'Chromium', differs: true }),
    result('square', 1e5, 2),
    result('square', 1e6, 200),
  ];
  const names = (found) => found.map(({ result }) => `${result.name} ${result.storage}`);

  it('flags growth and slow variants', () => {
    expect(names(growth(results, ({ ms }) => ms, 0))).toEqual(['square 1000000 dense']);
    expect(names(slowerThanBaseline(results, 'storage'))).toEqual(['steady 1000000 sparse']);
    expect(slowerThanBaseline(results, 'runtime')).toEqual([]);
  });

  it('counts goals, ranks the worst first and lists disagreements', () => {
    const text = report(results, 1);
    expect(text).toContain('| core | 4 | 3 | 1 |');
    expect(text).toContain('| pandas 100 ms | 0.5x | pandas 0.5x (2) |\n\nThese are the first 1 of 4.');
    expect(text).toContain('| steady 1000000 | dense, Chromium | It disagrees with the baseline. |');
  });
});
