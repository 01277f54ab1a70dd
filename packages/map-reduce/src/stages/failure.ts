import { BlockframeError, escapeControls, quote } from '@blockframe/core/kit';
import type { StageName } from '../plan.ts';

/** Where a stage was: in a mapper's batch, or in a group. */
export interface StagePlace {
  /** For the message. */
  readonly text: string;
  readonly batch?: number;
  readonly key?: readonly unknown[];
  readonly file?: string;
}

/** The error, with the code `STAGE_FAILED`, for a failure in the user's code or in what it returned. */
export interface StageError extends BlockframeError {
  readonly stage: StageName;
  /** A mapper's batch, counted from 0. */
  readonly batch?: number;
  /** The values of a group's key. */
  readonly key?: readonly unknown[];
}

export function stageError(stage: StageName, { text, ...place }: StagePlace, cause: unknown): StageError {
  const reason = (cause as Error | null)?.message ?? (typeof cause === 'string' ? cause : quote(cause));
  const message = `The ${stage} failed on ${text}: ${escapeControls(String(reason))}`;
  return Object.assign(new BlockframeError('STAGE_FAILED', message, { cause }), { stage }, place);
}

/** An error as plain data. */
export interface PackedError {
  readonly name: string;
  readonly message: string;
  readonly stack?: string;
  readonly fields: Readonly<Record<string, unknown>>;
  readonly cause?: PackedError;
}

const DEEPEST_CAUSE = 8;

function isCloneable(value: unknown): boolean {
  try {
    structuredClone(value);
    return true;
  } catch {
    return false;
  }
}

/**
 * An error in a form that crosses threads whole: a structured clone would lose its name, code and place.
 * @example port.postMessage(packError(error))
 */
export function packError(error: unknown, depth: number = 0): PackedError {
  if (!(error instanceof Error)) {
    return { name: 'Error', message: typeof error === 'string' ? error : quote(error), fields: {} };
  }
  const { name, message, stack, cause } = error;
  const fields = Object.entries(error).filter(([field, value]) => field !== 'cause' && isCloneable(value));
  const inner = cause === undefined || depth === DEEPEST_CAUSE ? undefined : packError(cause, depth + 1);
  return { name, message, stack, fields: Object.fromEntries(fields), cause: inner };
}

/**
 * The error that `packError` described, with its first stack.
 * @example throw unpackError(reply.error)
 */
export function unpackError({ name, message, stack, fields, cause }: PackedError): Error {
  const error = new Error(message, cause && { cause: unpackError(cause) });
  return Object.assign(error, fields, { name, stack: stack ?? error.stack });
}
