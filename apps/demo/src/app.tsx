import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Alert, TaskProgress } from './components/status.tsx';
import { ThemeButton } from './components/theme-button.tsx';
import { counted, formatBytes } from './format.ts';
import { useDataset } from './state/use-dataset.ts';
import type { Loader } from './state/use-dataset.ts';
import type { Drafts } from './views/editor.tsx';
import { OptionsForm } from './views/options-form.tsx';
import { Welcome } from './views/welcome.tsx';
import { Workspace } from './views/workspace.tsx';

/** Takes a file dropped anywhere on the page. Says whether one is being held over it. */
function useDrop(open: (file: File) => void): boolean {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    const listen = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      setHeld(event.type === 'dragover' || event.relatedTarget !== null);
      if (event.type === 'drop' && event.dataTransfer.files[0]) open(event.dataTransfer.files[0]);
    };
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, listen, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return held;
}

/** A file that could not be read, with the options that may settle it. */
function LoadFailure({ loader: { attempt, task, load } }: { loader: Loader }): VNode | null {
  const card = useRef<HTMLElement>(null);
  useEffect(() => card.current?.focus(), [task.failure]);
  if (!task.failure || attempt?.column !== undefined) return null;
  return (
    <section class="card load-failure" aria-label="Loading failed" ref={card} tabIndex={-1}>
      <header>
        <h2>{attempt ? `Could not prepare ${attempt.source.file.name}` : 'Could not make the sample'}</h2>
        <button onClick={task.dismiss}>Dismiss</button>
      </header>
      <Alert failure={task.failure} />
      {attempt && <OptionsForm {...attempt} action="Try again" onSubmit={load} />}
    </section>
  );
}

export function App(): VNode {
  const loader = useDataset();
  const { dataset, task } = loader;
  const held = useDrop(loader.open);
  // What was typed in the editor outlives the file that it was typed for.
  const drafts = useState<Drafts>({});
  const picker = useRef<HTMLInputElement>(null);
  const choose = (): void => picker.current!.click();
  useEffect(() => {
    document.title = dataset ? `${dataset.source.file.name} · blockframe` : 'blockframe';
  }, [dataset]);

  return (
    <>
      <header class="masthead">
        <span class="brand">
          <img src="icon.svg" alt="" width="20" height="20" />
          blockframe
        </span>
        {dataset && (
          <div class="file">
            <h1>{dataset.source.file.name}</h1>
            <span>
              {counted(dataset.summary.rows, 'row')} · {formatBytes(dataset.source.file.size)} file
            </span>
          </div>
        )}
        <div class="actions">
          {dataset && !dataset.source.isSample && <button onClick={loader.openSample}>Sample</button>}
          {dataset && <button onClick={choose}>Open file</button>}
          <ThemeButton />
        </div>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ currentTarget: input }) => {
            if (input.files?.[0]) loader.open(input.files[0]);
            input.value = '';
          }}
        />
      </header>
      <main>
        <LoadFailure loader={loader} />
        {dataset ? (
          <Workspace key={dataset.source.key} dataset={dataset} loader={loader} drafts={drafts} />
        ) : (
          <Welcome onChoose={choose} onSample={loader.openSample} />
        )}
      </main>
      <div class="toast">
        <TaskProgress task={task} />
      </div>
      {held && <div class="drop-cover">Drop to open</div>}
    </>
  );
}
