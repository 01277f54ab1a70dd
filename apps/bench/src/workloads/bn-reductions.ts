import { bn } from 'blockframe';
import { onTypedArrays } from '../bn-workloads.ts';
import type { Workload } from '../workload.ts';

const NAMES = [
  'nansum',
  'nanmean',
  'nanstd',
  'nanvar',
  'nanmin',
  'nanmax',
  'median',
  'nanmedian',
  'ss',
  'nanargmin',
  'nanargmax',
  'anynan',
  'allnan',
] as const;

export const workloads: Workload[] = NAMES.flatMap((name) =>
  // bottleneck's float32 sums drift and its int32 sums wrap, so there the answers cannot agree.
  onTypedArrays(name, bn[name], `bn.${name}(a)`, (kind) =>
    (kind === 'int32' ? /sum|ss/ : /sum|ss|mean|std|var|^median|nanmedian/).test(name) && !kind.startsWith('float64')
      ? 'rows'
      : 'values',
  ),
);
