import type { FrameData, Unchecked } from '@blockframe/core';
import { BlockframeError, isThenable } from '@blockframe/core/kit';
import type { Stage, StageInstance } from '../job.ts';
import type { StageOutline } from '../plan.ts';
import { isClass } from '../running-options.ts';
import { stageError } from './failure.ts';
import type { StagePlace } from './failure.ts';
import { checkClosed, StageOutput } from './output.ts';
import type { Output } from './output.ts';
import { Pacer } from './run.ts';
import type { JobRun } from './run.ts';

/** One call of a stage. */
export interface Call {
  readonly batch: FrameData;
  readonly end: boolean;
}

const PROGRESS_STAGES = { mapper: 'map', combiner: null, reducer: 'reduce' } as const;

/**
 * Calls a stage on batch after batch, and yields its output in blocks. An instance lives from a first batch
 * to the one with `end`, and is closed exactly once, whatever happens. The calls come in lists so that a
 * stage that returns no promise is not made to wait for one.
 */
export async function* runStage<C extends Call>(
  run: JobRun,
  outline: StageOutline,
  lists: AsyncIterable<Iterable<C>> | Iterable<Iterable<C>>,
  placeOf: (call: C) => StagePlace,
): AsyncGenerator<Output<C>> {
  const { params, signal } = run;
  const code = run.plan.code[outline.name];
  const create = instanceMaker(code, params);
  const blame = (call: C, cause: unknown): Error => stageError(outline.name, placeOf(call), cause);
  const output = new StageOutput(run.engine, outline, blame);
  const pacer = new Pacer(run, PROGRESS_STAGES[outline.name]);
  let instance: StageInstance<Unchecked> | null = null;
  signal?.throwIfAborted();
  try {
    for await (const calls of lists) {
      for (const call of calls) {
        let result: unknown;
        try {
          instance ??= create();
          if (typeof instance.call !== 'function') {
            throw new BlockframeError('BAD_JOB', 'Its class has no method call(batch, { end }).');
          }
          result = instance.call(call.batch, { end: call.end, params, signal });
          if (isThenable(result)) result = await result;
        } catch (cause) {
          signal?.throwIfAborted();
          throw blame(call, cause);
        }
        output.add(result, call);
        if (call.end) {
          const finished = instance;
          instance = null;
          try {
            const closing = finished.close?.();
            checkClosed(isThenable(closing) ? await closing : closing);
          } catch (cause) {
            throw blame(call, cause);
          }
        }
        const pause = pacer.advance(call.batch.labels.length);
        if (pause) await pause;
        if (output.isFull) yield output.take()!;
      }
      // Waiting output would keep the list's input alive.
      const rest = output.take();
      if (rest) yield rest;
    }
    pacer.report();
  } finally {
    try {
      await instance?.close?.();
    } catch {
      // An instance is still open only after a failure, and that one is the error to report.
    }
  }
}

function instanceMaker(code: Stage<Unchecked>, params: object): () => StageInstance<Unchecked> {
  if (isClass(code)) return () => new code(params);
  const shared: StageInstance<Unchecked> = { call: code.bind(undefined) };
  return () => shared;
}
