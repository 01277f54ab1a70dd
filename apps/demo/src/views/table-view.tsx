import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { Grid } from '../components/grid.tsx';
import type { Position } from '../components/grid.tsx';
import type { Dataset } from '../state/use-dataset.ts';
import { ColumnProfile } from './column-profile.tsx';

const MOST_SUGGESTIONS = 1000;

interface Props {
  dataset: Dataset;
  position: Position;
  onMove(position: Position): void;
}

export function TableView({ dataset, position, onMove }: Props): VNode {
  const { summary, recipe, worker } = dataset;
  const { rows, columns } = summary;
  const suggestions = useMemo(
    () => (
      <datalist id="column-names">
        {columns.slice(0, MOST_SUGGESTIONS).map(({ name }) => (
          <option value={name} />
        ))}
      </datalist>
    ),
    [columns],
  );
  if (columns.length === 0) return <p class="empty">This table has no columns.</p>;
  // Other options can leave the table smaller than it was.
  const fits = position.column < columns.length && position.row < Math.max(rows, 1);
  const active = fits ? position : { row: 0, column: 0 };
  const find = (text: string): void => {
    const exact = columns.findIndex(({ name }) => name === text);
    const column =
      exact >= 0 ? exact : columns.findIndex(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
    if (text && column >= 0) onMove({ ...active, column });
  };
  return (
    <div class="table-view">
      <Grid
        label="Table"
        rows={rows}
        columns={columns}
        active={active}
        onMove={onMove}
        version={recipe}
        fetch={(area) => worker.call('cells', { recipe, area })}
      />
      <aside class="card" aria-label="Column">
        <input
          type="search"
          list="column-names"
          aria-label="Go to column"
          placeholder="Go to column"
          onInput={({ currentTarget }) => find(currentTarget.value)}
        />
        {suggestions}
        <ColumnProfile dataset={dataset} column={columns[active.column]} />
      </aside>
    </div>
  );
}
