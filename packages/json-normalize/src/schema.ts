import { BlockframeError, quote } from '@blockframe/core/kit';
import { MAX_COLUMNS } from './options.ts';
import { dtypeOfKinds, NULL } from './text/kinds.ts';
import type { FieldDtype } from './text/kinds.ts';

export interface JsonField {
  /** The name of its column. */
  readonly name: string;
  /** A bit for each kind of value that it had. */
  readonly kinds: number;
  /** The list that it was spread or reduced from. A list's width is the number of positions that name it. */
  readonly list: string | null;
  /** The keys that first led to it. */
  readonly keys: readonly string[];
}

/** The fields of some documents, in order of first appearance. It is plain data, which a worker can post. */
export interface JsonSummary {
  readonly fields: readonly JsonField[];
}

/** The columns that a whole input gives, in order. It is a summary too, so it can be merged further. */
export interface JsonSchema extends JsonSummary {
  readonly fields: readonly (JsonField & { readonly dtype: FieldDtype })[];
}

/** Says which object or list makes too many columns, and the way out. */
export function tooManyColumns(fields: readonly Pick<JsonField, 'name' | 'list' | 'keys'>[], limit: number): string {
  // The culprit is the deepest object that holds most of the fields.
  let held = fields;
  let depth = 0;
  for (; ; depth++) {
    const counts = new Map<string, number>();
    for (const { keys } of held)
      if (keys.length > depth + 1) counts.set(keys[depth], (counts.get(keys[depth]) ?? 0) + 1);
    const leader = [...counts].find(([, count]) => 2 * count > fields.length);
    if (!leader) break;
    held = held.filter(({ keys }) => keys.length > depth + 1 && keys[depth] === leader[0]);
  }
  const { name, list, keys } = held[held.length - 1];
  const start = `flattening gives more than ${limit} columns`;
  if (list !== null) return `${start}, from the list ${quote(list)}. Keep or reduce that list, or raise maxColumns`;
  if (depth === 0)
    return `${start}, from keys at the top such as ${quote(keys[0])}. Leave the JSON whole, or raise maxColumns`;
  const where = `most of them under ${quote(keys.slice(0, depth).join('.'))}, such as ${quote(name)}`;
  return `${start}, ${where}. If those keys are ids, keep that object whole with maxLevel: ${depth - 1}; otherwise raise maxColumns`;
}

/** Puts the columns of each list side by side, and drops a list's own column if it only ever held null. */
export function arrangeFields<F extends Pick<JsonField, 'name' | 'list'>>(
  fields: readonly F[],
  isEmpty: (field: F) => boolean,
): readonly F[] {
  if (fields.every(({ list }) => list === null)) return fields;
  const groups = new Map<string, F[]>();
  for (const field of fields) {
    const key = field.list ?? field.name;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(field);
  }
  return [...groups.values()].flatMap((group) =>
    group.filter((field) => field.list !== null || group.length === 1 || !isEmpty(field)),
  );
}

/**
 * Settles the columns of a whole input from the summaries of its chunks, given in input order. The result is
 * the same however the input was cut. More than `maxColumns` (10,000) columns are an error.
 * @example const schema = mergeJsonSummaries(chunks.map((chunk) => summarizeJsonChunk(chunk).summary));
 */
export function mergeJsonSummaries(
  summaries: Iterable<JsonSummary>,
  { maxColumns = MAX_COLUMNS }: { maxColumns?: number } = {},
): JsonSchema {
  const merged = new Map<string, JsonSchema['fields'][number]>();
  for (const { fields } of summaries) {
    for (const field of fields) {
      const earlier = merged.get(field.name);
      const { name, list, keys } = earlier ?? field;
      const kinds = field.kinds | (earlier?.kinds ?? 0);
      merged.set(name, { name, kinds, list, keys, dtype: dtypeOfKinds(kinds) });
    }
    if (merged.size > maxColumns) {
      throw new BlockframeError(
        'TOO_MANY_COLUMNS',
        `In this JSON, ${tooManyColumns([...merged.values()], maxColumns)}.`,
      );
    }
  }
  return { fields: arrangeFields([...merged.values()], ({ kinds }) => kinds === 1 << NULL) };
}
