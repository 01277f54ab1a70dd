import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Card } from '../components/card.tsx';
import { CodeBlock } from '../components/code-block.tsx';
import { Alert, TaskProgress } from '../components/status.tsx';
import { download } from '../download.ts';
import { commandFor, outputName, scriptFor } from '../reproduce.ts';
import type { Experiment, OutputFormat } from '../reproduce.ts';
import type { Dataset } from '../state/use-dataset.ts';
import { useTask } from '../state/use-task.ts';

const FORMATS: readonly (readonly [OutputFormat, label: string, note: string])[] = [
  ['parquet', 'Parquet', 'The smallest. Keeps every dtype, for pandas, Polars and DuckDB.'],
  ['arrow', 'Arrow', 'Keeps every dtype, uncompressed, so a sparse table is large.'],
  ['csv', 'CSV', 'Opens anywhere. Text that starts like a formula gets an apostrophe.'],
];

export function Export({ dataset, experiment }: { dataset: Dataset; experiment?: Experiment }): VNode {
  const { recipe, worker, source } = dataset;
  const [format, setFormat] = useState<OutputFormat>('parquet');
  const task = useTask();
  const fileName = source.file.name;
  const history = { fileName, settings: recipe.settings, format, experiment };
  const save = (next: OutputFormat): void => {
    setFormat(next);
    task.start(async (watch) => {
      download(await worker.call('save', { recipe, format: next }, watch), outputName(fileName, next));
    });
  };
  const sample = source.isSample && (
    <button onClick={() => download(source.file, fileName)}>Save the sample input</button>
  );
  return (
    <>
      <Card title="Download" note="The optimized table, with the dtypes that you chose.">
        <ul class="formats">
          {FORMATS.map(([name, label, note]) => (
            <li key={name}>
              <button class={name === format ? 'primary' : undefined} onClick={() => save(name)}>
                Download {label}
              </button>
              <p class="note">{note}</p>
            </li>
          ))}
        </ul>
        <TaskProgress task={task} />
        <Alert failure={task.failure} />
      </Card>
      <Card title="Command line" note="For bash or zsh, in the folder that holds the file." tools={sample}>
        <CodeBlock label="Command" code={commandFor(history)} plain />
      </Card>
      <Card
        title="Code"
        note={`A Node module that does the same${experiment ? ', then your last run in the editor' : ''}.`}
      >
        <CodeBlock label="Script" code={scriptFor(history)} />
      </Card>
    </>
  );
}
