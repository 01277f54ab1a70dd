import type { VNode } from 'preact';
import { formatCount } from '../format.ts';
import { SAMPLE_ROWS } from '../state/use-dataset.ts';

const STEPS = [
  ['raw', 'Read', 'Every value decides its column’s dtype, not a sample of them.'],
  ['flattened', 'Flatten', 'Columns that hold JSON become a column for each field.'],
  ['optimized', 'Optimize', 'Narrow dtypes, categories and sparse storage, with no value changed.'],
];

export function Welcome({ onChoose, onSample }: { onChoose(): void; onSample(): void }): VNode {
  return (
    <div class="welcome">
      <h1>Turn a raw log into a small, typed table.</h1>
      <p class="lead">All the work happens in this tab. Your data never leaves the browser.</p>
      <div class="drop-zone">
        <h2>Drop a file here</h2>
        <p class="note">CSV, TSV, JSON, NDJSON, Parquet or Arrow. Text may be gzipped.</p>
        <div class="actions">
          <button class="primary" onClick={onChoose}>
            Choose a file
          </button>
          <button onClick={onSample}>Try {formatCount(SAMPLE_ROWS)} sample events</button>
        </div>
      </div>
      <ol class="steps">
        {STEPS.map(([stage, title, text]) => (
          <li key={stage} style={{ borderColor: `var(--${stage})` }}>
            <h2>{title}</h2>
            <p class="note">{text}</p>
          </li>
        ))}
      </ol>
    </div>
  );
}
