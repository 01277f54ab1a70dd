import { generate } from '@blockframe/core/kit';

/** One expression's values for a block of rows, sorted by type so that no number is boxed. */
export interface Returned {
  /** The numbers, with NaN in place of anything else. */
  numbers: Float64Array;
  /** The booleans as 0 and 1, and how many there were. */
  readonly flags: Uint8Array;
  booleans: number;
  /** Whatever was neither a number nor missing, or null if there was no such value. */
  others: unknown[] | null;
}

export const makeReturned = (rows: number): Returned => ({
  numbers: new Float64Array(rows),
  flags: new Uint8Array(rows),
  booleans: 0,
  others: null,
});

/** Fills one `Returned` for each expression. False if a row's statements gave up, with `return false`. */
export type BlockLoop<Given> = (
  given: Given,
  count: number,
  returned: readonly Returned[],
  fail?: (cause: unknown, row: number) => Error,
) => boolean;

const declare = (i: number): string => `
  const numbers${i} = returned[${i}].numbers, flags${i} = returned[${i}].flags;
  let booleans${i} = 0, others${i} = null;`;

const store = (expression: string, i: number): string => `
  const value${i} = ${expression};
  if (typeof value${i} === 'number') {
    numbers${i}[row] = value${i};
  } else {
    numbers${i}[row] = NaN;
    if (value${i} != null) (others${i} ??= new Array(count))[row] = value${i};
    if (typeof value${i} === 'boolean') {
      flags${i}[row] = value${i} === true ? 1 : 0;
      booleans${i}++;
    }
  }`;

const report = (i: number): string => `
  returned[${i}].booleans = booleans${i};
  returned[${i}].others = others${i};`;

/**
 * Compiles a loop that runs `setUp` once, then for each `row` runs `statements` and stores `expressions`.
 * Undefined where code generation is forbidden.
 */
export function compileBlockLoop<Given>(
  setUp: string,
  statements: string,
  expressions: readonly string[],
): BlockLoop<Given> | undefined {
  const each = (source: (i: number) => string): string => expressions.map((_, i) => source(i)).join('');
  const body = `
    ${setUp} ${each(declare)}
    let row = 0;
    try {
      for (; row < count; row++) { ${statements} ${expressions.map(store).join('')} }
    } catch (cause) {
      throw fail ? fail(cause, row) : cause;
    }
    ${each(report)}
    return true;`;
  return generate<BlockLoop<Given>>(['given', 'count', 'returned', 'fail'], body);
}
