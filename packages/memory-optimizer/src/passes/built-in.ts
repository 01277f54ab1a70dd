import type { OptimizerPass } from '../pass.ts';
import { dateOrder, dates } from './dates.ts';
import { integers, sentinel, width } from './numbers.ts';
import { booleans, gapSpellings, spellings } from './spellings.ts';
import { categories, repeats, sparse } from './storage.ts';

/** In the order in which they run. */
export const BUILT_IN_PASSES: Readonly<Record<string, OptimizerPass>> = {
  gapSpellings,
  booleans,
  dates,
  integers,
  sentinel,
  width,
  categories,
  repeats,
  sparse,
  spellings,
  dateOrder,
};
