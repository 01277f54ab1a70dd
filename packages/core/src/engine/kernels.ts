import type { Column } from '../column/column.ts';
import type { Comparison } from '../elementwise/comparison.ts';
import type { Distinct } from '../keys/distinct.ts';
import type { AnyEngine } from '../types.ts';

/**
 * Faster twins of core's loops, which a plugin registers as the kernel `columns`. Each gives exactly what the
 * plain loop would, or undefined to leave the call to it.
 */
export interface ColumnKernels {
  /** As `compareColumns`. */
  compare(operator: Comparison, left: Column, right: Column): Uint8Array | undefined;
  /** 1 where `lower <= value <= upper`, or with `outside` where that is false, as it is at a gap. */
  within(column: Column, lower: number, upper: number, outside: boolean): Uint8Array | undefined;
  /** As `distinctValues`. */
  distinct(column: Column): Distinct | undefined;
  /** As `sortOrder`, rising and with the gaps last. */
  order(column: Column): Int32Array | undefined;
}

/**
 * The column kernels of a table's engine, if it has any.
 * @example groupRows([series.column], { kernels: kernelsOf(series) })
 */
export const kernelsOf = ({ engine }: { readonly engine: AnyEngine }): ColumnKernels | undefined =>
  engine.registry.kernels.get('columns') as ColumnKernels | undefined;
