import { sortOrder } from '@blockframe/core/kit';
import type { ColumnKernels } from '@blockframe/core/kit';
import { choose, compare, compute, within } from './elementwise.ts';
import { distinct } from './numbering.ts';
import { sort } from './sorting.ts';

export const columnKernels: ColumnKernels = {
  compare,
  within,
  compute,
  choose,
  distinct,
  sort,
  order: (column) => sortOrder([column], { kernels: columnKernels }),
};
