import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { Card } from '../components/card.tsx';
import { CodeEditor } from '../components/code-editor.tsx';
import { Grid } from '../components/grid.tsx';
import { Segments } from '../components/segments.tsx';
import { Alert, TaskProgress } from '../components/status.tsx';
import { examplesFor } from '../examples.ts';
import { counted, formatDuration } from '../format.ts';
import type { Experiment } from '../reproduce.ts';
import type { Dataset } from '../state/use-dataset.ts';
import { useTask } from '../state/use-task.ts';
import { WorkerClient } from '../state/worker-client.ts';
import type { Outcome } from '../worker/evaluate.ts';

/** By example: the code, if it has been edited. */
export type Drafts = Readonly<Record<string, string>>;
export type DraftsState = [Drafts, (update: (earlier: Drafts) => Drafts) => void];

interface Props {
  dataset: Dataset;
  drafts: DraftsState;
  pluginsOff: readonly string[];
  onSuccess(experiment: Experiment): void;
}

function Result({ outcome, worker }: { outcome: Outcome; worker: WorkerClient }): VNode {
  const [active, setActive] = useState({ row: 0, column: 0 });
  const { table, text, logs, failure } = outcome;
  return (
    <>
      {logs.length > 0 && (
        <pre class="output" role="log" tabIndex={0}>
          {logs.join('\n')}
        </pre>
      )}
      {failure?.line ? <p class="empty">It stopped at line {failure.line}.</p> : <Alert failure={failure} />}
      {text !== undefined && (
        <pre class="output" tabIndex={0}>
          {text}
        </pre>
      )}
      {table && (
        <Grid
          label="Result"
          {...table}
          active={active}
          onMove={setActive}
          version={outcome}
          fetch={(area) => worker.call('resultCells', area)}
        />
      )}
      {!failure && !table && text === undefined && <p class="empty">It returned nothing. End it with a return.</p>}
    </>
  );
}

function captionOf({ table, milliseconds }: Outcome): string {
  const shape = table ? `${counted(table.rows, 'row')} × ${counted(table.columns.length, 'column')} in ` : '';
  return shape + (milliseconds < 1 ? 'under 1 ms' : formatDuration(milliseconds));
}

/** The code runs in a worker of its own, so a runaway loop holds up nothing else. */
export function Editor({
  dataset: { summary, recipe },
  drafts: [drafts, setDrafts],
  pluginsOff,
  onSuccess,
}: Props): VNode {
  const examples = useMemo(() => examplesFor(summary.columns), [summary]);
  const [chosen, setChosen] = useState(examples[0].name);

  const [outcome, setOutcome] = useState<Outcome>();
  const [worker] = useState(() => new WorkerClient());
  const task = useTask();
  useEffect(() => () => worker.stop(), []);
  useLayoutEffect(() => {
    task.dismiss();
    setOutcome(undefined);
  }, [recipe, chosen]);

  const example = examples.find(({ name }) => name === chosen) ?? examples[0];
  const code = drafts[chosen] ?? example.code;
  const run = (text: string): void =>
    task.start(async (watch) => {
      setOutcome(undefined);
      const next = await worker.call('evaluate', { recipe, code: text, pluginsOff }, watch);
      setOutcome(next);
      if (!next.failure) onSuccess({ code: text, pluginsOff });
    });
  const edit = (text: string): void =>
    setDrafts(({ [chosen]: _, ...others }) => (text === example.code ? others : { ...others, [chosen]: text }));
  const names = examples.map(({ name }) => name);
  const note = (
    <>
      <code>df</code> is your table and <code>bf</code> the engine.
    </>
  );

  return (
    <div class="pair editor">
      <Card
        title="Code"
        note={note}
        tools={<Segments label="Example" options={names} value={chosen} onChange={setChosen} />}
      >
        <CodeEditor key={chosen} code={code} failure={outcome?.failure} onChange={edit} onRun={run} />
        <div class="actions">
          <button class="primary" onClick={() => run(code)}>
            Run
          </button>
          <kbd>{/Mac|iP/.test(navigator.platform) ? '⌘' : 'Ctrl'} + Enter</kbd>
          {pluginsOff.length > 0 && <span class="note">Switched off: {pluginsOff.join(', ')}</span>}
          {code !== example.code && (
            <button class="link" onClick={() => edit(example.code)}>
              Restore the example
            </button>
          )}
        </div>
      </Card>
      <Card title="Result" note={outcome && <span role="status">{captionOf(outcome)}</span>}>
        <TaskProgress task={task} />
        <Alert failure={task.failure} />
        {outcome && <Result outcome={outcome} worker={worker} />}
        {!outcome && !task.progress && !task.failure && (
          <p class="empty">
            {task.cancelled ? 'Cancelled. Your table is unchanged.' : 'What the code returns appears here.'}
          </p>
        )}
      </Card>
    </div>
  );
}
