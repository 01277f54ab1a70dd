import { literal } from '@blockframe/core/kit';
import { compileBlockLoop } from './block-loop.ts';
import type { BlockLoop } from './block-loop.ts';
import { boundedCache } from './bounded-cache.ts';
import { atDesk } from './desk.ts';
import type { Returned } from './desk.ts';

/** A loop with more fields than this is too long for V8 to optimise. */
export const MOST_KEYS = 32;

/** Leaves any record that is not plain, or lacks exactly these keys in this order, to the general code. */
const SAME_KEYS = `
  const record = records[row];
  if (typeof record !== 'object' || record.constructor !== Object) return false;
  let place = 0;
  for (const key in record) if (key !== keys[place++]) return false;
  if (place !== keys.length) return false;`;

const SAME_LENGTH = `
  const record = records[row];
  if (!Array.isArray(record) || record.length !== keys.length) return false;`;

type SplitLoop = BlockLoop<{ records: readonly unknown[]; keys: readonly string[] }>;

const cachedLoop = /* @__PURE__ */ boundedCache<SplitLoop | undefined>(64);

export const fieldSources = (keys: readonly string[]): string[] => keys.map((key) => `record[${literal(key)}]`);

/** Passes `use` the values of each key, if all the records or lists have just these keys. Returns whether it did. */
export function splitRecords(
  records: readonly unknown[],
  keys: readonly string[],
  use: (fields: readonly Returned[]) => void,
): boolean {
  const areLists = Array.isArray(records[0]);
  if (keys.length > MOST_KEYS || (areLists && keys.some((key, i) => key !== String(i)))) return false;
  return atDesk((desk) => {
    const loop = cachedLoop(JSON.stringify([desk.depth, areLists, keys]), () =>
      compileBlockLoop(desk, {
        setUp: 'const { records, keys } = given;',
        statements: areLists ? SAME_LENGTH : SAME_KEYS,
        expressions: fieldSources(keys),
      }),
    );
    if (!loop?.({ records, keys }, records.length)) return false;
    use(desk.returned);
    return true;
  });
}
