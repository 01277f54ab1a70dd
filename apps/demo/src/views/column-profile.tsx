import * as Plot from '@observablehq/plot';
import type { VNode } from 'preact';
import { Bars, Chart } from '../components/chart.tsx';
import { Alert } from '../components/status.tsx';
import { counted, formatBytes, formatCount, formatShare, keepStart } from '../format.ts';
import type { Dataset } from '../state/use-dataset.ts';
import { useAnswer } from '../state/use-task.ts';
import type { Bin, Profile } from '../worker/profile.ts';
import type { ColumnSummary } from '../worker/summary.ts';

const fill = 'var(--optimized)';
const compact = new Intl.NumberFormat('en', { notation: 'compact' });

function Histogram({ profile: { histogram, isTime } }: { profile: Profile }): VNode {
  const edge = (value: number): string => (isTime ? new Date(value).toJSON() : `${Number(value.toPrecision(12))}`);
  const title = ({ from, to, count }: Bin): string => `${edge(from)} up to ${edge(to)}: ${counted(count, 'row')}`;
  const large = !isTime && histogram![0].to - histogram![0].from >= 10_000;
  const options = (): Plot.PlotOptions => ({
    marginTop: 8,
    marginLeft: 36,
    marginRight: 16,
    marginBottom: isTime ? 34 : 22,
    x: { type: isTime ? 'utc' : 'linear', label: null, ticks: 4, tickSize: 3, tickFormat: large ? '~s' : undefined },
    y: {
      label: null,
      ticks: 3,
      tickFormat: (count: number) => (Number.isInteger(count) ? compact.format(count) : ''),
      tickSize: 0,
      grid: true,
    },
    marks: [Plot.rectY(histogram, { x1: 'from', x2: 'to', y: 'count', fill, insetRight: 1, title })],
  });
  return <Chart label="Histogram" height={150} inputs={[histogram]} options={options} />;
}

function Presence({ presence }: { presence: readonly Bin[] }): VNode {
  const y = ({ from, to, count }: Bin): number => count / (to - from);
  const title = ({ from, to, count }: Bin): string => `Rows ${from} to ${to - 1}: ${counted(to - from - count, 'gap')}`;
  const stretch = { x1: 'from', x2: 'to', insetRight: 1, title };
  const options = (): Plot.PlotOptions => ({
    margin: 0,
    axis: null,
    marks: [
      Plot.rectY(presence, { ...stretch, y: 1, fill: 'var(--line)' }),
      Plot.rectY(presence, { ...stretch, y, fill }),
    ],
  });
  return (
    <Chart label="The share of rows with a value, first to last" height={32} inputs={[presence]} options={options} />
  );
}

/** One column's statistics, gaps, and histogram or top values. */
export function ColumnProfile({ dataset, column }: { dataset: Dataset; column: ColumnSummary }): VNode {
  const { worker, recipe, summary } = dataset;
  const { name, dtype, storage, bytes } = column;
  const { value: profile, failure } = useAnswer(() => worker.call('profile', { recipe, column: name }), [recipe, name]);
  return (
    <>
      <div>
        <h2 class="column-name">{name}</h2>
        <p class="note">
          {dtype} · {storage} · {formatBytes(bytes)}
        </p>
      </div>
      <Alert failure={failure} />
      {profile && (
        <div class="profile" aria-busy={profile.name !== name}>
          <h3>{profile.histogram ? 'Histogram' : 'Top values'}</h3>
          {profile.histogram && <Histogram profile={profile} />}
          {profile.top?.length === 0 && <p class="note">It has no values.</p>}
          {profile.top?.[0] && (
            <Bars
              label="Top values"
              step={22}
              shorten={keepStart}
              bars={profile.top.map(({ text, count }) => ({
                name: text || '""',
                figure: formatCount(count),
                pieces: [{ size: count, colour: fill }],
              }))}
            />
          )}
          <h3>
            Gaps
            <span>
              {formatCount(profile.gaps)} · {formatShare(profile.gaps, summary.rows)}
            </span>
          </h3>
          <Presence presence={profile.presence} />
          <h3>Statistics</h3>
          <dl class="statistics">
            {profile.statistics.map(([statistic, value]) => (
              <div key={statistic}>
                <dt>{statistic}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        </div>
      )}
    </>
  );
}
