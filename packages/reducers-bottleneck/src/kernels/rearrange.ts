import { typeOfArray } from '@blockframe/core/kit';
import type { ArrayType, NumberArray } from '@blockframe/core/kit';
import { CHUNK_BYTES } from './chunks.ts';
import { AREA, BELOW_AT, DATA, DEAL, REPLACE, scratchMachine, typeOf } from './module.ts';
import { isShort, valueOfRank } from './selection.ts';

const DEALT = DATA + AREA;

/** A copy of part of the scratch memory. Unlike `slice`, it does not clear the new array first. */
const copyOf = (type: ArrayType<NumberArray>, at: number, length: number): NumberArray =>
  new (type as unknown as new (view: NumberArray) => NumberArray)(new type(scratchMachine()!.buffer, at, length));

/** A copy with `replacement` for each `old`, which may be NaN. The array's type must hold both. */
export function replaceAll(values: NumberArray, old: number, replacement: number): NumberArray {
  const { views, run } = scratchMachine()!;
  const type = typeOf(values);
  const replaceChunk = (chunk: NumberArray): void => {
    views[type].set(chunk);
    run(REPLACE, type, DATA, chunk.length, 0, 0, old, replacement);
  };
  if (isShort(values)) {
    replaceChunk(values);
    return copyOf(typeOfArray(values), DATA, values.length);
  }
  const out = new (typeOfArray(values))(values.length);
  const step = CHUNK_BYTES / values.BYTES_PER_ELEMENT;
  for (let start = 0; start < values.length; start += step) {
    const chunk = values.subarray(start, start + step);
    replaceChunk(chunk);
    out.set(views[type].subarray(0, chunk.length), start);
  }
  return out;
}

/** The values below the one of rank `kth`, then its equals, then the rest; with `byRow`, their positions. */
export function dealAround(values: NumberArray, kth: number, byRow: boolean): NumberArray {
  const { views, run, doubles, buffer } = scratchMachine()!;
  const type = typeOf(values);
  const items = byRow ? Int32Array : typeOfArray(values);
  const pivot = valueOfRank(values, kth);
  if (isShort(values)) {
    run(DEAL, type, DATA, values.length, 1, +byRow, pivot, DEALT);
    return copyOf(items, DEALT, values.length);
  }
  const out = new items(values.length);
  const step = CHUNK_BYTES / values.BYTES_PER_ELEMENT;
  const dealt = new items(buffer, DEALT, step);
  const ties: NumberArray[] = [];
  let front = 0;
  for (let start = 0, back = out.length; start < values.length; start += step) {
    const chunk = values.subarray(start, start + step);
    views[type].set(chunk);
    const equal = run(DEAL, type, DATA, chunk.length, +(start === 0), +byRow, pivot, DEALT);
    const smaller = doubles[BELOW_AT];
    out.set(dealt.subarray(0, smaller), front);
    front += smaller;
    if (equal > 0) ties.push(dealt.slice(smaller, smaller + equal));
    out.set(dealt.subarray(smaller + equal, chunk.length), (back -= chunk.length - smaller - equal));
  }
  for (const part of ties) {
    out.set(part, front);
    front += part.length;
  }
  return out;
}
