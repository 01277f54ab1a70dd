import { indicatorColumn, presenceFromRows, rowsByGroup, sequence, takeValues } from '@blockframe/core/kit';
import type { Column, Presence } from '@blockframe/core/kit';
import { categoryTexts, GAP_TEXT } from '../categories.ts';
import type { Categories, Slots } from '../categories.ts';
import { categoryKind, checkWidth, policySettings } from '../category-kind.ts';
import type { PolicyOptions } from '../category-kind.ts';
import type { EncoderKind } from '../kind.ts';
import { flagSetting } from '../settings.ts';

export interface OneHotOptions extends PolicyOptions<'indicator', 'indicator' | 'ignore'> {
  /** Names the columns `city_Oslo` and not `city_1`. */
  useCatNames: boolean;
}

/** The slots that get a column, each with the end of that column's name. */
function hotSlots({ values, sawGaps }: Categories, options: OneHotOptions): [slot: number, suffix: string][] {
  const { useCatNames, handleMissing, handleUnknown } = options;
  const size = values.length;
  const texts = useCatNames ? categoryTexts(values) : Array.from({ length: size }, (_, slot) => String(slot + 1));
  const hot = texts.map((text, slot): [number, string] => [slot, text]);
  if (handleMissing === 'indicator') hot.push([size, useCatNames ? GAP_TEXT : '-2']);
  else if (handleMissing === 'value' && sawGaps) hot.push([size, useCatNames ? GAP_TEXT : String(size + 1)]);
  if (handleUnknown === 'indicator') hot.push([size + 1, '-1']);
  return hot;
}

/** The slots of the rows that a policy does not turn into gaps, and where those rows are. */
function withoutGaps(slots: Slots, size: number, options: OneHotOptions): [Slots, Presence | null] {
  const gap = options.handleMissing === 'return_nan' ? size : -1;
  const unknown = options.handleUnknown === 'return_nan' ? size + 1 : -1;
  if (gap < 0 && unknown < 0) return [slots, null];
  const rows = sequence(slots.length).filter((row) => slots[row] !== gap && slots[row] !== unknown);
  return [takeValues(slots, rows), presenceFromRows(rows, slots.length)];
}

/** For each id below `count`, a sparse column that is 1 where `ids` has it. */
export function indicators(ids: Int32Array, count: number, presence: Presence | null): Column[] {
  const { rows, starts } = rowsByGroup({ ids, firsts: new Int32Array(count) });
  return Array.from({ length: count }, (_, id) => {
    const ones = presenceFromRows(rows.subarray(starts[id], starts[id + 1]), ids.length);
    return indicatorColumn(ones, ids.length, presence);
  });
}

export const oneHot = (): EncoderKind<OneHotOptions> =>
  categoryKind<OneHotOptions>({
    settings: { ...policySettings(['indicator'], ['indicator', 'ignore']), useCatNames: flagSetting(false) },
    encode({ series, categories, slots }, options) {
      const size = categories.values.length;
      checkWidth(series, size);
      const [ids, presence] = withoutGaps(slots, size, options);
      const columns = indicators(ids, size + 2, presence);
      return hotSlots(categories, options).map(([slot, suffix]) => [`${series.name}_${suffix}`, columns[slot]]);
    },
  });
