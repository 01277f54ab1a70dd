import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Card } from '../components/card.tsx';
import { Bars } from '../components/chart.tsx';
import type { Bar } from '../components/chart.tsx';
import { Alert, TaskProgress } from '../components/status.tsx';
import { formatDuration, formatRounded } from '../format.ts';
import { useTask } from '../state/use-task.ts';
import { WorkerClient } from '../state/worker-client.ts';
import type { Timing } from '../worker/benchmark.ts';

const SUITES = { reductions: 'SIMD against plain reductions', apply: 'apply against a loop' };

/** Each job has a scale of its own, on which its slowest runner fills the width. */
function barsOf({ name, times }: Timing): Bar[] {
  const slowest = Math.max(...times.map(({ milliseconds }) => milliseconds));
  return times.map(({ runner, milliseconds }, i) => ({
    name: `${name}: ${runner}`,
    figure: formatDuration(milliseconds),
    aside: i > 0 ? `(${formatRounded(milliseconds / times[0].milliseconds)}×)` : undefined,
    pieces: [{ size: milliseconds / slowest, colour: i === 0 ? 'var(--optimized)' : 'var(--raw)' }],
  }));
}

export function Benchmark(): VNode {
  const [timings, setTimings] = useState<Timing[]>();
  const task = useTask();
  const run = (): void =>
    task.start(async (watch) => {
      const worker = new WorkerClient();
      setTimings(await worker.call('benchmark', null, watch).finally(() => worker.stop()));
    });
  return (
    <Card
      title="Live benchmark"
      note="A million random floats, a tenth of them gaps."
      tools={
        <button class="primary" onClick={run}>
          Run benchmark
        </button>
      }
    >
      <TaskProgress task={task} />
      <Alert failure={task.failure} />
      {!timings && !task.progress && (
        <p class="empty">Times SIMD against plain reductions, and apply against a loop, on this machine.</p>
      )}
      {timings && (
        <>
          {Object.entries(SUITES).map(([suite, title]) => (
            <div key={suite}>
              <h3>{title}</h3>
              <Bars label={title} bars={timings.filter((timing) => timing.suite === suite).flatMap(barsOf)} />
            </div>
          ))}
          <p class="note">
            The median of five rounds after a warm-up; shorter is faster. The answers were checked to agree.
          </p>
        </>
      )}
    </Card>
  );
}
