import { DTYPES } from '@blockframe/core/kit';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Card } from '../components/card.tsx';
import { Alert } from '../components/status.tsx';
import { formatBytes, formatCount, formatShare } from '../format.ts';
import type { Dataset, Loader } from '../state/use-dataset.ts';
import type { ColumnSummary } from '../worker/summary.ts';

const PAGE = 25;
const CHOICES = [...Object.keys(DTYPES).filter((dtype) => dtype !== 'object'), 'category'];

interface Props {
  dataset: Dataset;
  loader: Loader;
  onInspect(column: number): void;
}

function Reasons({ column: { steps, suggestions, before } }: { column: ColumnSummary }): VNode {
  return (
    <>
      {steps.map(({ reason }) => reason).join(' ') || `Read as ${before.dtype}, and no smaller form fits.`}
      {suggestions.map((suggestion) => (
        <em> {suggestion}</em>
      ))}
    </>
  );
}

/** Each column's dtype with the reason for it. Choosing another prepares the file again. */
export function Dtypes({ dataset: { summary, source, recipe }, loader, onInspect }: Props): VNode {
  const [query, setQuery] = useState('');
  const [limit, setLimit] = useState(PAGE);
  const { attempt, task } = loader;
  const changing = attempt?.column !== undefined && task.progress !== undefined;
  // A choice made while another is still being applied keeps that one.
  const settings = changing ? attempt.settings : recipe.settings;
  const matches = summary.columns.filter(({ name, dtype }) =>
    [name.toLowerCase(), dtype].some((text) => text.includes(query.toLowerCase())),
  );
  const choose = (column: string, dtype: string): void => {
    const dtypes = new Map(settings.dtypes);
    if (dtype) dtypes.set(column, dtype);
    else dtypes.delete(column);
    loader.load({ source, column, settings: { ...settings, dtypes } });
  };
  const search = (
    <input
      type="search"
      aria-label="Filter columns"
      placeholder="Filter by name or dtype"
      onInput={({ currentTarget }) => setQuery(currentTarget.value)}
    />
  );

  return (
    <Card
      title="Dtypes"
      note="Why each column has its dtype. You can choose another: a narrower float rounds, and any other loss is refused."
      tools={search}
    >
      <table class="dtypes">
        <thead>
          <tr>
            {['Column', 'Dtype', 'Storage', 'Filled', 'Memory', 'Why'].map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {matches.slice(0, limit).map((column) => {
            const { name, dtype, storage, present, bytes } = column;
            const refused = attempt?.column === name ? task.failure : undefined;
            // A refused choice stays in view, so that the arrow keys can move on past it.
            const chosen = (refused ? attempt!.settings : settings).dtypes.get(name) ?? '';
            return (
              <tr key={name}>
                <th scope="row">
                  <button class="link" onClick={() => onInspect(summary.columns.indexOf(column))}>
                    {name || '(no name)'}
                  </button>
                </th>
                <td>
                  <select
                    aria-label={`Dtype of ${name}`}
                    class={chosen && 'chosen'}
                    aria-invalid={refused !== undefined}
                    value={chosen}
                    onChange={({ currentTarget }) => choose(name, currentTarget.value)}
                  >
                    <option value="">{recipe.settings.dtypes.has(name) ? 'automatic' : dtype}</option>
                    <optgroup label="Override">
                      {CHOICES.map((choice) => (
                        <option>{choice}</option>
                      ))}
                    </optgroup>
                  </select>
                </td>
                <td>
                  <i style={{ background: `var(--${storage})` }} />
                  {storage}
                </td>
                <td>{formatShare(present, summary.rows)}</td>
                <td>{formatBytes(bytes)}</td>
                <td>
                  <Reasons column={column} />
                  <Alert failure={refused && { ...refused, message: `${refused.message} It stays ${dtype}.` }} />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {matches.length === 0 && <p class="empty">No column matches.</p>}
      {matches.length > limit && (
        <button class="more" onClick={() => setLimit(limit + 4 * PAGE)}>
          Show more ({formatCount(matches.length - limit)} left)
        </button>
      )}
    </Card>
  );
}
