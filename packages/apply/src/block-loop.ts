import { generate } from '@blockframe/core/kit';
import { NO_FLAG } from './desk.ts';
import type { Desk } from './desk.ts';

/** Fills the desk's `Returned` for each expression. False if a row's statements gave up, with `return false`. */
export type BlockLoop<Given> = (given: Given, count: number, fail?: (cause: unknown, row: number) => Error) => boolean;

/** The source of a loop. */
export interface LoopParts {
  /** Values that are the same for every block, by the names that the source uses. */
  readonly constants?: Readonly<Record<string, unknown>>;
  readonly setUp: string;
  /** For each `row`, these are run and then the expressions are stored. */
  readonly statements: string;
  readonly expressions: readonly string[];
  readonly tearDown?: string;
}

const bind = (i: number): string => `
  const returned${i} = desk.returnedFor(${i}), numbers${i} = returned${i}.numbers, flags${i} = returned${i}.flags;`;

// Until the loop has reported, its flags count as written.
const declare = (i: number): string => `
  if (returned${i}.booleans > 0) flags${i}.fill(${NO_FLAG});
  returned${i}.booleans = 1;
  let booleans${i} = 0, strings${i} = 0, others${i} = null;`;

// Unlike `typeof value === 'boolean'`, ruling out the other types lets V8 store an inlined comparison with no branch.
const isOther = (value: string): string =>
  ['string', 'object', 'bigint', 'function', 'symbol'].map((type) => `typeof ${value} === '${type}'`).join(' || ');

const store = (expression: string, i: number): string => `
  const value${i} = ${expression};
  if (typeof value${i} === 'number') {
    numbers${i}[row] = value${i};
  } else {
    numbers${i}[row] = NaN;
    if (value${i} === null || value${i} === undefined) {
    } else if (${isOther(`value${i}`)}) {
      (others${i} ??= new Array(count))[row] = value${i};
      if (typeof value${i} === 'string') strings${i}++;
    } else {
      flags${i}[row] = value${i};
      booleans${i}++;
    }
  }`;

const report = (i: number): string => `
  returned${i}.booleans = booleans${i};
  returned${i}.strings = strings${i};
  returned${i}.others = others${i};`;

/** Undefined where code generation is forbidden. */
export function compileBlockLoop<Given>(desk: Desk, parts: LoopParts): BlockLoop<Given> | undefined {
  const { constants = {}, setUp, statements, expressions, tearDown = '' } = parts;
  const each = (source: (i: number) => string): string => expressions.map((_, i) => source(i)).join('');
  const body = `
    const { ${Object.keys(constants).join()} } = constants; ${each(bind)}
    return function loop(given, count, fail) {
      ${setUp} ${each(declare)}
      let row = 0;
      try {
        for (; row < count; row++) { ${statements} ${expressions.map(store).join('')} }
      } catch (cause) {
        throw fail ? fail(cause, row) : cause;
      }
      ${each(report)} ${tearDown}
      return true;
    };`;
  return generate<(desk: Desk, constants: object) => BlockLoop<Given>>(['desk', 'constants'], body)?.(desk, constants);
}
