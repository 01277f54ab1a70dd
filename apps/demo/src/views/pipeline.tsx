import type { VNode } from 'preact';
import { Card } from '../components/card.tsx';
import { counted } from '../format.ts';
import type { Dataset, Loader } from '../state/use-dataset.ts';
import type { Summary } from '../worker/summary.ts';
import { Dtypes } from './dtypes.tsx';
import { Blocks, MemoryByColumn, MemoryByStep } from './memory.tsx';
import { OptionsForm } from './options-form.tsx';

const MOST_NOTICES = 20;

function Notices({ summary: { notices, firstBadRows, badRows } }: { summary: Summary }): VNode | null {
  if (notices.length + badRows === 0) return null;
  const unlisted = Math.max(0, notices.length - MOST_NOTICES) + badRows - firstBadRows.length;
  return (
    <Card title="Notices">
      <ul class="notices">
        {notices.slice(0, MOST_NOTICES).map(({ code, message }) => (
          <li>
            <code>{code}</code> {message}
          </li>
        ))}
        {firstBadRows.map(({ line, row, cause, text }) => (
          <li>
            <code>{line === undefined ? `Row ${row}` : `Line ${line}`}</code> {cause} <samp>{text}</samp>
          </li>
        ))}
        {unlisted > 0 && <li>And {counted(unlisted, 'other')}. The command under Export gives them all.</li>}
      </ul>
    </Card>
  );
}

interface Props {
  dataset: Dataset;
  loader: Loader;
  onInspect(column: number): void;
}

export function Pipeline(props: Props): VNode {
  const { summary, source, recipe } = props.dataset;
  return (
    <>
      <MemoryByStep summary={summary} />
      <Notices summary={summary} />
      <div class="pair">
        <MemoryByColumn summary={summary} />
        <Blocks summary={summary} />
      </div>
      <details class="card">
        <summary>Reading options</summary>
        <OptionsForm source={source} settings={recipe.settings} action="Prepare again" onSubmit={props.loader.load} />
      </details>
      <Dtypes {...props} />
    </>
  );
}
