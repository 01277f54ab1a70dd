import { typeOfArray } from '@blockframe/core/kit';
import type { NumberArray } from '@blockframe/core/kit';
import { runChunks } from './chunks.ts';
import { BELOW_AT, CARRY, DEAL, FILTER_LENGTH, KEPT_AT, REPLACE } from './module.ts';
import type { Machine } from './module.ts';

/** The room for each of the three parts of a dealt chunk; see assembly/reductions/rearrange.ts. */
const PART_BYTES = 10240;

/** What a kernel wrote, as values of the type of `like`. */
const written = (like: NumberArray, { doubles }: Machine, offset: number, length: number): NumberArray =>
  new (typeOfArray(like))(doubles.buffer, 8 * KEPT_AT + offset, length);

function rewrite(operation: number, values: NumberArray, x: number, y: number): NumberArray {
  const out = new (typeOfArray(values))(values.length);
  const longest = (8 * FILTER_LENGTH) / values.BYTES_PER_ELEMENT;
  runChunks(
    operation,
    values,
    0,
    x,
    y,
    (_, start, length, machine) => out.set(written(out, machine, 0, length), start),
    longest,
  );
  return out;
}

/** A copy of floats in which each number covers the NaNs that follow it. */
export const carryForward = (values: NumberArray): NumberArray => rewrite(CARRY, values, 0, 0);

/** A copy with `replacement` for each `old`, which may be NaN. The array's type must hold both. */
export const replaceAll = (values: NumberArray, old: number, replacement: number): NumberArray =>
  rewrite(REPLACE, values, old, replacement);

/** Fills `out` with the values below `pivot`, then its equals, then the rest; with `byRow`, with their positions. */
export function dealAround(values: NumberArray, pivot: number, out: NumberArray, byRow: boolean): void {
  const ties: NumberArray[] = [];
  let front = 0;
  let back = out.length;
  const collect = (equal: number, _start: number, length: number, machine: Machine): void => {
    const smaller = machine.doubles[BELOW_AT];
    const rest = length - smaller - equal;
    out.set(written(out, machine, 0, smaller), front);
    front += smaller;
    if (equal > 0) ties.push(written(out, machine, PART_BYTES, equal).slice());
    out.set(written(out, machine, 3 * PART_BYTES - rest * out.BYTES_PER_ELEMENT, rest), (back -= rest));
  };
  runChunks(DEAL, values, +byRow, pivot, 0, collect, PART_BYTES / out.BYTES_PER_ELEMENT);
  for (const part of ties) {
    out.set(part, front);
    front += part.length;
  }
}
