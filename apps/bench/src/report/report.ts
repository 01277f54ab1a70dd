import { NEEDS_NODE } from '../protocol.ts';
import { faultOf, isMeasured } from '../results.ts';
import type { Measured, Result, Unmeasured } from '../results.ts';
import { bestPeer, groupBy, growth, isBaseline, ratioOf, slowerThanBaseline } from './findings.ts';
import type { Contrast } from './findings.ts';
import { formatMemory, formatRatio, formatTime, sizeName } from './format.ts';

type Row = (string | number)[];

function section(title: string, head: string[], rows: Row[], most: number = Infinity): string {
  if (rows.length === 0) return `### ${title}\n\nNone.`;
  const line = (cells: Row): string => `| ${cells.map((cell) => String(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  const rest = rows.length > most ? `\n\nThese are the first ${most} of ${rows.length}.` : '';
  return `### ${title}\n\n${[head, head.map(() => '---'), ...rows.slice(0, most)].map(line).join('\n')}${rest}`;
}

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];

function medianRatio(ratios: number[]): string {
  const known = ratios.filter(Number.isFinite);
  return known.length > 0 ? formatRatio(median(known)) : '';
}

function goalCounts(by: string, results: readonly Measured[], keyOf: (result: Measured) => string): string {
  const rows = [...groupBy(results, keyOf)].map(([key, group]) => {
    const verdicts = group.flatMap(({ peers }) => peers.map(({ met }) => met));
    const count = (verdict: boolean): number => verdicts.filter((met) => met === verdict).length;
    const firstCalls = group.map(({ firstMs, ms }) => firstMs / ms);
    return [key, group.length, count(true), count(false), medianRatio(group.map(ratioOf)), medianRatio(firstCalls)];
  });
  return section(
    `Goals by ${by}`,
    [by, 'timings', 'met', 'missed', 'median ratio to the best peer', 'first call / warm'],
    rows,
  );
}

function ranking(title: string, results: readonly Measured[], most: number): string {
  const rows = results
    .filter(bestPeer)
    .sort((a, b) => ratioOf(a) - ratioOf(b))
    .map((result) => {
      const { peer, ms } = bestPeer(result)!;
      const missed = result.peers
        .filter(({ met }) => met === false)
        .map((theirs) => `${theirs.peer} ${formatRatio(theirs.ms / result.ms)} (${theirs.goal})`);
      const ours = [formatTime(result.ms), formatTime(result.firstMs), formatMemory(result.peakBytes ?? 0)];
      return [result.name, ...ours, `${peer} ${formatTime(ms)}`, formatRatio(ratioOf(result)), missed.join(', ')];
    });
  return section(title, ['workload', 'ours', 'first call', 'peak', 'best peer', 'ratio', 'missed goals'], rows, most);
}

function contrasts(title: string, found: Contrast[], show: (result: Measured) => string, most: number): string {
  const rows = found.map(({ result, other, factor }) => [
    result.name,
    `${result.storage}, ${result.runtime}`,
    show(result),
    `${show(other)}${other.rows === result.rows ? '' : ` at ${sizeName(other.rows)}`}`,
    formatRatio(factor),
  ]);
  return section(title, ['workload', 'where', 'takes', 'against', 'factor'], rows, most);
}

function plainFunctions(results: readonly Measured[]): string {
  const timings = results.flatMap(({ plain }) => plain ?? []);
  const ratios = timings.map(({ ms, methodMs }) => ms / methodMs).sort((a, b) => a - b);
  const row = (): Row => [
    timings.length,
    new Set(timings.map(({ name }) => name)).size,
    ...[0.05, 0.5, 0.95].map((share) => formatRatio(ratios[Math.floor(share * ratios.length)])),
  ];
  const head = ['calls', 'functions', '5th percentile', 'median', '95th percentile'];
  return section("A plain function's time over its method's", head, timings.length > 0 ? [row()] : []);
}

function skips(results: readonly Result[], most: number): string {
  const keyOf = ({ topic, workload, stage, runtime }: Result): string => [topic, workload, stage, runtime].join();
  // A sweep that is resumed with more time runs what it left out before.
  const ran = new Set(results.filter(isMeasured).map(keyOf));
  const skipped = (results as Unmeasured[]).filter((result) => result.skipped && !ran.has(keyOf(result)));
  const reasonOf = ({ skipped, runtime }: Unmeasured): string =>
    skipped!.startsWith(NEEDS_NODE) ? `${runtime}. ${skipped}` : 'A larger size would take too much time or memory.';
  const rows = [...groupBy(skipped, reasonOf)].map(([reason, group]) => {
    const names = [...new Set(group.map(({ workload }) => workload))];
    return [
      reason,
      names.length,
      [...names.slice(0, most / 3), ...(names.length > most / 3 ? ['...'] : [])].join('; '),
    ];
  });
  return section('Left out', ['why', 'workloads', 'which'], rows);
}

/** Markdown tables on a file of results. A list of workloads has at most `most` rows. */
export function report(all: readonly Result[], most: number): string {
  const results = all.filter(isMeasured);
  const baselines = results.filter(isBaseline);
  const [{ storage, runtime } = { storage: '', runtime: '' }] = baselines;
  const stored = new Set(results.filter((result) => result.storage !== storage).map(({ name }) => name));
  const timeOf = ({ ms }: Measured): string => formatTime(ms);
  const peakOf = ({ peakBytes = 0 }: Measured): number => peakBytes;
  const sizeOf = ({ rows, stage }: Measured): string => (stage === 'own' ? 'their own' : sizeName(rows));
  const faults = all
    .filter(faultOf)
    .map((result) => [result.name, `${result.storage}, ${result.runtime}`, faultOf(result)!.split('\n')[0]]);
  return [
    `${results.length} timings of ${new Set(results.map(({ topic, workload }) => `${topic} ${workload}`)).size} workloads. ` +
      `Unless a table says otherwise, it is of ${storage} columns on ${runtime}. A ratio is the peer's time over ours.`,
    goalCounts('topic', baselines, ({ topic }) => topic),
    goalCounts(
      'size',
      [...baselines].sort((a, b) => a.rows - b.rows),
      sizeOf,
    ),
    goalCounts(
      'storage',
      results.filter((result) => result.runtime === runtime && stored.has(result.name)),
      (result) => result.storage,
    ),
    goalCounts(
      'runtime',
      results.filter((result) => result.storage === storage),
      (result) => result.runtime,
    ),
    ranking(
      'Lowest ratios, up to 1,000 rows',
      baselines.filter(({ rows }) => rows <= 1000),
      most,
    ),
    ranking(
      'Lowest ratios, above 1,000 rows',
      baselines.filter(({ rows }) => rows > 1000),
      most,
    ),
    contrasts(
      'Time a row that rises with size',
      growth(results, ({ ms }) => ms, 0.05),
      timeOf,
      most,
    ),
    contrasts(
      'Memory a row that rises with size',
      growth(results, peakOf, 2 ** 21),
      (result) => formatMemory(peakOf(result)),
      most,
    ),
    contrasts(`Storages much slower than ${storage}`, slowerThanBaseline(results, 'storage'), timeOf, most),
    contrasts(`Runtimes much slower than ${runtime}`, slowerThanBaseline(results, 'runtime'), timeOf, most),
    plainFunctions(results),
    section('Disagreements and failures', ['workload', 'where', 'what'], faults),
    skips(all, most),
  ].join('\n\n');
}
