import { numberByWords, numberPlaces, takeValues, unclearedArray } from '@blockframe/core/kit';
import type { Distinct } from '@blockframe/core/kit';

/**
 * Numbers pairs that are too many for a table, over the ids of the key with more values. A pair takes the place of
 * that id if the id first came with the same partner, so only the others are hashed.
 */
export function numberManyPairs(outer: Distinct, inner: Distinct, dropna: boolean): Distinct {
  const [{ ids, firsts }, { ids: minor }] = outer.firsts.length > inner.firsts.length ? [outer, inner] : [inner, outer];
  const partners = takeValues(minor, firsts);
  const rows = unclearedArray(Int32Array, ids.length);
  const pairs = unclearedArray(Int32Array, 2 * ids.length);
  let count = 0;
  for (let row = 0; row < ids.length; row++) {
    const id = ids[row];
    if (dropna && (id | minor[row]) < 0) ids[row] = -1;
    else if (id < 0 || partners[id] !== minor[row]) {
      pairs[2 * count] = id;
      pairs[2 * count + 1] = minor[row];
      rows[count++] = row;
    }
  }
  if (count === 0 && !(dropna && partners.includes(-1))) return { ids, firsts };
  const others = new Int32Array(count);
  const places = firsts.length + numberByWords(pairs, others);
  for (let i = 0; i < count; i++) ids[rows[i]] = firsts.length + others[i];
  return numberPlaces(ids, null, 1, places + 2, dropna);
}
