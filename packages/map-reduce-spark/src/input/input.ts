import type { Pieces } from '../steps.ts';

/** A job's input, ready for the map. */
export interface Input {
  readonly pieces: Pieces;
  /** Gives the pieces' rows: a `source` and a `payload`. */
  readonly query: string;
  readonly bytes: number;
}

/** Two rounds of tasks even out the workers' speeds, and each task pays for starting Node. */
export const TASKS_PER_CORE = 2;
export const USUAL_SPLIT = 2 ** 27;
