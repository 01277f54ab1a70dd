import type { Settings } from '../settings.ts';
import type { CALLS } from './calls.ts';

export type CallName = keyof typeof CALLS;
export type InputOf<Name extends CallName> = Parameters<(typeof CALLS)[Name]>[0];
export type OutputOf<Name extends CallName> = Awaited<ReturnType<(typeof CALLS)[Name]>>;

/** All that is needed to make a table. Every call carries it, so a worker can be ended and replaced at any time. */
export interface Recipe {
  readonly id: number;
  readonly file: File;
  readonly settings: Settings;
}

export interface Progress {
  readonly label: string;
  /** From 0 to 1, where it is known. */
  readonly fraction?: number;
}

export type Report = (progress: Progress) => void;

export interface Failure {
  readonly code: string;
  readonly message: string;
  readonly column?: string;
}

export interface Request {
  readonly id: number;
  readonly name: CallName;
  readonly input: unknown;
}

export type Reply = { id: number } & ({ value: unknown } | { progress: Progress } | { failure: Failure });

/** An error as plain data: a structured clone would lose its code. */
export function failureOf(error: unknown): Failure {
  const { code, name = 'Error', message = error, column } = Object(error) as Record<string, unknown>;
  return {
    code: String(typeof code === 'string' ? code : name),
    message: String(message),
    column: typeof column === 'string' ? column : undefined,
  };
}
