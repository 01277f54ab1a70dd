import { makeColumn, narrowCodes, sortOrder, takeValues, valuesOf } from '@blockframe/core/kit';
import type { Allocate, CastTarget, Column, ColumnKernels } from '@blockframe/core/kit';
import { absolute, choose, compare, compute, narrow, round, within } from './elementwise.ts';
import { interleave } from './interleave.ts';
import { rescale } from './scaling.ts';
import { distinct, pairs } from './numbering.ts';
import { candidates } from './sieve.ts';
import { sort } from './sorting.ts';
import { joinText, takeText } from './text.ts';

function categories(column: Column): Column | undefined {
  const few = column.dtype === 'string' && !column.codes ? distinct(valuesOf(column), 'shortIds') : undefined;
  if (!few) return undefined;
  const codes = narrowCodes(few.shortIds!, few.firsts.length);
  return makeColumn({ ...column, values: takeValues(column.values, few.firsts), codes, categorical: true });
}

function cast(column: Column, target: CastTarget, allocate: Allocate): Column | undefined {
  if (column.custom || typeof target === 'object') return undefined;
  return target === 'category' ? categories(column) : narrow(column, target, allocate);
}

export const columnKernels: ColumnKernels = {
  compare,
  unequal: (left, right) => compare('ne', left, right),
  within,
  compute,
  absolute,
  round,
  choose,
  joinText,
  takeText,
  cast,
  distinct,
  pairs,
  candidates,
  interleave,
  rescale,
  sort,
  order: (column) => sortOrder([column], { kernels: columnKernels }),
};
