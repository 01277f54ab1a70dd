import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Task } from '../state/use-task.ts';
import type { Failure } from '../worker/protocol.ts';

export function Alert({ failure }: { failure?: Failure }): VNode | null {
  if (!failure) return null;
  return (
    <p class="alert" role="alert">
      <code>{failure.code}</code> {failure.message}
    </p>
  );
}

/** A task's progress while it runs, with a button that cancels it. So does Escape. */
export function TaskProgress({ task: { progress, cancel } }: { task: Task }): VNode | null {
  const bar = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const onKey = ({ key }: KeyboardEvent): void =>
      key === 'Escape' && bar.current?.checkVisibility() ? cancel() : undefined;
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  if (!progress) return null;
  const { label, fraction } = progress;
  return (
    <div class="progress" ref={bar}>
      <span role="status">{label}…</span>
      <div class="meter" role="progressbar" aria-label={label} aria-valuemax={1} aria-valuenow={fraction}>
        <div style={fraction === undefined ? undefined : { width: `${100 * fraction}%` }} />
      </div>
      <button onClick={cancel} aria-keyshortcuts="Escape">
        Cancel
      </button>
    </div>
  );
}
