import { generate } from '@blockframe/core/kit';

/** Rows are decoded and collected this many at a time, so that they stay in cache and their strings die young. */
export const BLOCK_ROWS = 2048;

const NO_FLAG = 2;

/** One expression's values for a block of rows, sorted by type so that no number is boxed. */
export interface Returned {
  /** The numbers, with NaN in place of anything else. */
  numbers: Float64Array;
  /** The booleans as 0 and 1, with `NO_FLAG` in place of anything else, and how many there were. */
  readonly flags: Uint8Array;
  booleans: number;
  /** Whatever else was not missing, or null if there was no such value, and how many of those are strings. */
  others: unknown[] | null;
  strings: number;
}

export const returnedAt = ({ numbers, flags, others }: Returned, row: number): unknown =>
  flags[row] === NO_FLAG ? (others?.[row] ?? numbers[row]) : flags[row] === 1;

const spare: { numbers: Float64Array; flags: Uint8Array }[] = [];

/** Lends `count` of them to `use`. Making their arrays for each call would cost a short input more than its rows do. */
export function withReturned<T>(count: number, use: (returned: Returned[]) => T): T {
  const lent = [];
  const returned: Returned[] = [];
  for (let i = 0; i < count; i++) {
    const arrays = spare.pop() ?? { numbers: new Float64Array(BLOCK_ROWS), flags: new Uint8Array(BLOCK_ROWS) };
    lent.push(arrays);
    returned.push({
      numbers: arrays.numbers,
      flags: arrays.flags.fill(NO_FLAG),
      booleans: 0,
      others: null,
      strings: 0,
    });
  }
  const result = use(returned);
  spare.push(...lent);
  return result;
}

/** Fills one `Returned` for each expression. False if a row's statements gave up, with `return false`. */
export type BlockLoop<Given> = (
  given: Given,
  count: number,
  returned: readonly Returned[],
  fail?: (cause: unknown, row: number) => Error,
) => boolean;

const declare = (i: number): string => `
  const numbers${i} = returned[${i}].numbers, flags${i} = returned[${i}].flags;
  if (returned[${i}].booleans > 0) flags${i}.fill(${NO_FLAG});
  let booleans${i} = 0, strings${i} = 0, others${i} = null;`;

// Only a boolean passes `=== !!`. Unlike `typeof`, that test lets V8 store an inlined comparison with no branch.
const store = (expression: string, i: number): string => `
  const value${i} = ${expression};
  if (typeof value${i} === 'number') {
    numbers${i}[row] = value${i};
  } else {
    numbers${i}[row] = NaN;
    if (value${i} === !!value${i}) {
      flags${i}[row] = value${i};
      booleans${i}++;
    } else if (value${i} != null) {
      (others${i} ??= new Array(count))[row] = value${i};
      if (typeof value${i} === 'string') strings${i}++;
    }
  }`;

const report = (i: number): string => `
  returned[${i}].booleans = booleans${i};
  returned[${i}].strings = strings${i};
  returned[${i}].others = others${i};`;

/**
 * Compiles a loop that runs `setUp` once, then for each `row` runs `statements` and stores `expressions`, and at
 * last runs `tearDown`. Undefined where code generation is forbidden.
 */
export function compileBlockLoop<Given>(
  setUp: string,
  statements: string,
  expressions: readonly string[],
  tearDown: string = '',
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
    ${each(report)} ${tearDown}
    return true;`;
  return generate<BlockLoop<Given>>(['given', 'count', 'returned', 'fail'], body);
}
