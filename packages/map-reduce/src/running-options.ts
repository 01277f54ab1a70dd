import { BlockframeError, checkOptions, quote } from '@blockframe/core/kit';
import type { Unchecked } from '@blockframe/core';
import type { Stage } from './job.ts';
import { parseSize } from './size.ts';
import type { Size } from './size.ts';

export interface RunningOptions {
  /** The cores that one running instance keeps busy. */
  cpu?: number;
  /** The memory that one running instance needs. */
  memory?: Size;
}

/** What one running instance of a stage takes: cores and bytes. */
export interface Needs {
  readonly cpu: number;
  readonly memory: number;
}

/** Registered, because a job module may hold its own copy of this package. */
const NEEDS = /* @__PURE__ */ Symbol.for('blockframe.needs');
const LEAST_MEMORY = 1 << 20;

type AnyStage = Stage<Unchecked>;

/** A class may declare `call` as a field, which its prototype does not show. */
export const isClass = (stage: AnyStage): stage is Extract<AnyStage, new (params: never) => unknown> =>
  typeof stage.prototype?.call === 'function' ||
  (stage.prototype !== undefined && /^class\b/.test(Function.prototype.toString.call(stage)));

export function checkStage(name: string, stage: unknown): AnyStage {
  if (typeof stage === 'function') return stage as AnyStage;
  const message = `The ${name} must be a function, or a class with call(batch, { end }), not ${quote(stage)}.`;
  throw new BlockframeError('BAD_JOB', message);
}

/**
 * A copy of a stage that says what one running instance needs, so that an executor runs only as many as fit.
 * @example const mapper = withRunningOptions({ cpu: 2, memory: '1GB' }, embedText);
 */
export function withRunningOptions<S extends AnyStage>(options: RunningOptions, stage: S): S {
  checkOptions('withRunningOptions', options, ['cpu', 'memory']);
  const { cpu = 1 } = options;
  if (!Number.isFinite(cpu) || cpu <= 0) {
    throw new BlockframeError('BAD_OPTION', `cpu must be a number of cores above 0, not ${quote(cpu)}.`);
  }
  const memory = options.memory === undefined ? 0 : parseSize('memory', options.memory);
  if (memory > 0 && memory < LEAST_MEMORY) {
    throw new BlockframeError('BAD_OPTION', `memory is ${memory} bytes. Give it a unit, such as "${memory}GB".`);
  }
  const original = checkStage('stage', stage);
  const copy = isClass(original) ? class extends original {} : original.bind(undefined);
  return Object.assign(copy, { [NEEDS]: { cpu, memory } }) as unknown as S;
}

/** The needs of stages that take turns in one task. */
export function needsOf(...stages: readonly (AnyStage | null | undefined)[]): Needs {
  const all = stages.map((stage) => (stage as { [NEEDS]?: Needs } | undefined)?.[NEEDS] ?? { cpu: 1, memory: 0 });
  return { cpu: Math.max(...all.map(({ cpu }) => cpu)), memory: Math.max(...all.map(({ memory }) => memory)) };
}

/**
 * How many tasks with these needs fit in so many threads and bytes; at least one.
 * @example tasksAtOnce({ cpu: 2, memory: 0 }, 8, 2 ** 30) // 4
 */
export function tasksAtOnce({ cpu, memory }: Needs, threads: number, memoryLimit: number): number {
  return Math.max(1, Math.floor(Math.min(threads, threads / cpu, memoryLimit / memory)));
}
