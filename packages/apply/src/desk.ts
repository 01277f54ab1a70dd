import type { NumberArray } from '@blockframe/core/kit';

/** Rows are decoded and collected this many at a time, so that they stay in cache and their strings die young. */
export const BLOCK_ROWS = 2048;

export const NO_FLAG = 2;

/** One expression's values for a block of rows, sorted by type so that no number is boxed. */
export class Returned {
  /** The numbers, with NaN in place of anything else. */
  readonly numbers: Float64Array = new Float64Array(BLOCK_ROWS);
  /** The booleans as 0 and 1, with `NO_FLAG` in place of anything else, and how many there were. */
  readonly flags: Uint8Array = new Uint8Array(BLOCK_ROWS).fill(NO_FLAG);
  booleans = 0;
  /** Whatever else was not missing, or null if there was no such value, and how many of those are strings. */
  others: unknown[] | null = null;
  strings = 0;

  at(row: number): unknown {
    return this.flags[row] === NO_FLAG ? (this.others?.[row] ?? this.numbers[row]) : this.flags[row] === 1;
  }
}

/**
 * The arrays that generated loops work in. V8 compiles the address and length of an array that never changes into
 * the loop, which gains more than copying each block in and out costs.
 */
export class Desk {
  /** How many loops are running around the ones that use this desk. */
  readonly depth: number;
  readonly returned: Returned[] = [];
  private readonly inputs = new Map<string, NumberArray>();

  constructor(depth: number) {
    this.depth = depth;
  }

  returnedFor(expression: number): Returned {
    return (this.returned[expression] ??= new Returned());
  }

  inputFor(column: number, type: new (length: number) => NumberArray): NumberArray {
    const key = type.name + column;
    if (!this.inputs.has(key)) this.inputs.set(key, new type(BLOCK_ROWS));
    return this.inputs.get(key)!;
  }
}

const MOST_DESKS = 4;
const desks: Desk[] = [];
let taken = 0;

/** Lends a desk, as a callback may itself call `apply`. False if there is none left, or `use` says so. */
export function atDesk(use: (desk: Desk) => boolean): boolean {
  if (taken === MOST_DESKS) return false;
  const desk = (desks[taken] ??= new Desk(taken));
  taken++;
  try {
    return use(desk);
  } finally {
    taken--;
    for (const returned of desk.returned) returned.others = null;
  }
}
