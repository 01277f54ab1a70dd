import { useEffect, useRef, useState } from 'preact/hooks';
import { failureOf } from '../worker/protocol.ts';
import type { Failure, Progress } from '../worker/protocol.ts';
import type { Watch } from './worker-client.ts';

interface TaskState {
  /** Present while it runs. */
  readonly progress?: Progress;
  readonly failure?: Failure;
  readonly cancelled?: boolean;
}

export interface Task extends TaskState {
  /** Cancels any earlier work. */
  start(work: (watch: Watch) => Promise<void>): void;
  cancel(): void;
  dismiss(): void;
}

/** Work that the user starts, watches and can cancel. */
export function useTask(): Task {
  const [state, setState] = useState<TaskState>({});
  const running = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => running.current?.abort(), []);
  const end = (next: TaskState): void => {
    running.current?.abort();
    setState(next);
  };
  return {
    ...state,
    cancel: () => end({ cancelled: true }),
    dismiss: () => end({}),
    start(work) {
      end({ progress: { label: 'Starting' } });
      const { signal } = (running.current = new AbortController());
      const update = (next: TaskState): void => (signal.aborted ? undefined : setState(next));
      work({ signal, report: (progress) => update({ progress }) }).then(
        () => update({}),
        (error) => update({ failure: failureOf(error) }),
      );
    },
  };
}

/** The answer to a question that follows from what is shown. The last answer stays until the next has come. */
export function useAnswer<T>(ask: () => Promise<T>, inputs: unknown[]): { value?: T; failure?: Failure } {
  const [answer, setAnswer] = useState<{ value?: T; failure?: Failure }>({});
  useEffect(() => {
    let wanted = true;
    ask().then(
      (value) => wanted && setAnswer({ value }),
      (error) => wanted && error?.name !== 'AbortError' && setAnswer({ failure: failureOf(error) }),
    );
    return () => void (wanted = false);
  }, inputs);
  return answer;
}
