import { literal } from '@blockframe/core/kit';
import { compileBlockLoop, makeReturned } from './block-loop.ts';
import type { BlockLoop, Returned } from './block-loop.ts';
import { boundedCache } from './bounded-cache.ts';

/** A loop with more fields than this is too long for V8 to optimise. */
export const MOST_KEYS = 32;

/** Leaves any record that is not plain, or lacks exactly these keys in this order, to the general code. */
const SAME_KEYS = `
  const record = records[row];
  if (typeof record !== 'object' || record.constructor !== Object) return false;
  let place = 0;
  for (const key in record) if (key !== keys[place++]) return false;
  if (place !== keys.length) return false;`;

const cachedLoop = /* @__PURE__ */ boundedCache<
  BlockLoop<{ records: readonly unknown[]; keys: readonly string[] }> | undefined
>(64);

export const fieldSources = (keys: readonly string[]): string[] => keys.map((key) => `record[${literal(key)}]`);

export type RecordSplitter = (records: readonly unknown[]) => readonly Returned[] | undefined;

/** Splits blocks of up to `rows` records into the values of each key, as long as all have just these keys. */
export function recordSplitter(keys: readonly string[], rows: number): RecordSplitter {
  const fields = fieldSources(keys);
  const loop =
    keys.length > MOST_KEYS
      ? undefined
      : cachedLoop(fields.join(), () => compileBlockLoop('const { records, keys } = given;', SAME_KEYS, fields));
  const returned = loop ? keys.map(() => makeReturned(rows)) : [];
  return (records) => (loop?.({ records, keys }, records.length, returned) ? returned : undefined);
}
