import { TICKS_PER_MS } from '@blockframe/core/kit';
import type { TypedArray } from '@blockframe/core/kit';
import { packFlags, toInt64 } from './bytes.ts';
import type { Field } from './layout.ts';

/** Values as both formats lay them out: whole doubles as 64-bit integers, and booleans as bits. */
export function machineValues(values: TypedArray, { dtype, unit }: Field): TypedArray {
  if (dtype === 'bool') return packFlags(values as Uint8Array);
  if (!(values instanceof Float64Array) || dtype === 'float64') return values;
  if (dtype !== 'timedelta') return toInt64(values, 1);
  return unit ? toInt64(values, TICKS_PER_MS[unit]) : values;
}
