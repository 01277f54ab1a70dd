import type { SeriesData } from '@blockframe/core';
import { takeValues } from '@blockframe/core/kit';
import { md5, sha1 } from '@noble/hashes/legacy';
import { categoryTexts, findCategories, GAP_TEXT, isCategorical } from '../categories.ts';
import type { EncoderKind, FittedColumn, Outputs } from '../kind.ts';
import { choiceSetting, integerSetting } from '../settings.ts';
import { indicators } from './one-hot.ts';

export interface HashingOptions {
  /** The number of output columns, which all the encoded columns share; 8 by default. */
  nComponents: number;
  hashMethod: 'md5' | 'sha1';
}

function hashColumn(series: SeriesData, { nComponents, hashMethod }: HashingOptions): Outputs {
  const { categories, slots } = findCategories(series);
  const hash = hashMethod === 'md5' ? md5 : sha1;
  // The digest is one big-endian number, whose remainder can be taken a byte at a time.
  const bucketOf = (text: string): number => hash(text).reduce((rest, byte) => (rest * 256 + byte) % nComponents, 0);
  const buckets = Int32Array.from([...categoryTexts(categories.values), GAP_TEXT], bucketOf);
  return indicators(takeValues(buckets, slots), nComponents, null).map((column, bucket) => [`col_${bucket}`, column]);
}

const fitted = (_: unknown, options: HashingOptions): FittedColumn => ({
  transform: (series) => hashColumn(series, options),
  toJSON: () => null,
});

export const hashing = (): EncoderKind<HashingOptions> => ({
  settings: { nComponents: integerSetting(8, 1, 65536), hashMethod: choiceSetting('md5', 'sha1') },
  pooled: true,
  selects: isCategorical,
  fit: fitted,
  load: fitted,
});
