import { columnFromValues, isRecord } from '@blockframe/core/kit';
import { categoryKind, lookUpSlots, policySettings } from '../category-kind.ts';
import type { PolicyOptions } from '../category-kind.ts';
import type { EncoderKind } from '../kind.ts';

type Category = string | number | boolean;

export interface OrdinalOptions extends PolicyOptions {
  /** By column: its categories in order, which get 1, 2, 3, ...; or a record from each text to its number. */
  mapping: Readonly<Record<string, readonly Category[] | Readonly<Record<string, number>>>>;
}

const UNKNOWN_CODE = -1;
const UNSEEN_GAP_CODE = -2;

const isCategory = (value: unknown): boolean =>
  typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);

function isMapping(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isCategory) && new Set(value).size === value.length;
  return isRecord(value) && Object.values(value).every(Number.isSafeInteger);
}

const mappingOf = (name: string | null, { mapping }: OrdinalOptions): OrdinalOptions['mapping'][string] | undefined =>
  Object.hasOwn(mapping, name!) ? mapping[name!] : undefined;

export function ordinal(): EncoderKind<OrdinalOptions> {
  const kind = categoryKind<OrdinalOptions>({
    settings: {
      ...policySettings(),
      mapping: {
        initial: {},
        expected: 'a record that gives columns a list of distinct categories or a record of whole numbers',
        accepts: (value) => isRecord(value) && Object.values(value).every(isMapping),
        byColumn: true,
      },
    },
    given({ name }, options) {
      const mapping = mappingOf(name, options);
      return mapping && columnFromValues(Array.isArray(mapping) ? mapping : Object.keys(mapping));
    },
    encode({ series: { name }, categories: { values, sawGaps }, slots }, options) {
      const mapping = mappingOf(name, options);
      const table = new Float64Array(values.length + 2).map((_, slot) => slot + 1);
      if (isRecord(mapping)) table.set(Object.values(mapping));
      if (!sawGaps) table[values.length] = UNSEEN_GAP_CODE;
      table[values.length + 1] = UNKNOWN_CODE;
      return [[name!, lookUpSlots(slots, table, 'int64', options)]];
    },
  });
  return {
    ...kind,
    selects: (series, options) => kind.selects(series, options) || mappingOf(series.name, options) !== undefined,
  };
}
