import type { VNode } from 'preact';
import { Card } from '../components/card.tsx';
import { Alert } from '../components/status.tsx';
import type { Dataset } from '../state/use-dataset.ts';
import { useAnswer } from '../state/use-task.ts';
import type { PluginSummary } from '../worker/plugins.ts';
import { Benchmark } from './benchmark.tsx';

const PURPOSES: Readonly<Record<string, string>> = {
  nanops: 'Reductions that skip gaps',
  'reducers-bottleneck': 'SIMD kernels and rolling windows',
  apply: 'Your functions over values, rows and columns',
  'json-normalize': 'Nested JSON into columns',
  'memory-optimizer': 'Memory reports and smaller dtypes',
  relational: 'Sort, group, merge and pivot',
  encoders: 'Categories into numbers',
  'map-reduce': 'Mappers, combiners and reducers',
  io: 'CSV, JSON and NDJSON',
  'io-arrow': 'Arrow and Parquet',
};

/** Switching one off takes with it those that need it; switching one on brings those that it needs. */
function toggled(plugins: readonly PluginSummary[], off: readonly string[], plugin: PluginSummary): string[] {
  if (off.includes(plugin.name)) return off.filter((name) => name !== plugin.name && !plugin.requires.includes(name));
  const dependents = plugins.filter(({ requires }) => requires.includes(plugin.name)).map(({ name }) => name);
  return [...new Set([...off, plugin.name, ...dependents])];
}

const namesIn = ({ slots }: PluginSummary): number => slots.reduce((total, { names }) => total + names.length, 0);

interface Props {
  dataset: Dataset;
  off: readonly string[];
  onChange(off: readonly string[]): void;
}

export function Plugins({ dataset: { worker }, off, onChange }: Props): VNode {
  const { value, failure } = useAnswer(() => worker.call('describeEngine', off), [worker, off]);
  const plugins = value?.plugins ?? [];
  const kernel = value?.kernel ? (
    <>
      runs <code>{value.kernel}</code>
    </>
  ) : (
    'does not exist'
  );
  const note = value && (
    <span role="status">
      They make up the editor’s engine, where <code>mean()</code> now {kernel}.
    </span>
  );
  return (
    <div class="pair top">
      <Card title="Plugins" note={note}>
        <Alert failure={failure} />
        <ul class="plugins">
          {plugins.map((plugin) => (
            <li key={plugin.name}>
              <input
                type="checkbox"
                role="switch"
                aria-label={plugin.name}
                checked={!off.includes(plugin.name)}
                onChange={() => onChange(toggled(plugins, off, plugin))}
              />
              <details>
                <summary>
                  <span>
                    <b>{plugin.name}</b>
                    <span class="note">
                      {PURPOSES[plugin.name]}
                      {plugin.requires.length > 0 && ` · needs ${plugin.requires.join(', ')}`}
                    </span>
                  </span>
                  <span class="note">registers {namesIn(plugin)}</span>
                </summary>
                <dl>
                  {plugin.slots.map(({ label, names }) => (
                    <div key={label}>
                      <dt>{label}</dt>
                      <dd>
                        {names.map((name) => (
                          <code key={name}>{name}</code>
                        ))}
                      </dd>
                    </div>
                  ))}
                </dl>
              </details>
            </li>
          ))}
        </ul>
      </Card>
      <Benchmark />
    </div>
  );
}
