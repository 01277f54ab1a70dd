import { holdsNaN, makeColumn, toNumbers } from '@blockframe/core/kit';
import type { AnyEngine } from '@blockframe/core';
import type { Column, DtypeKind, NumberArray } from '@blockframe/core/kit';
import { kindOf } from './dtype-rules.ts';
import type { Accelerator, Kernels, Total } from './kernels.ts';
import { plainKernels } from './loops.ts';
import { centredMoments, measureSpread } from './moments.ts';
import type { Moments, Spread } from './moments.ts';
import { interpolate } from './selection.ts';
import type { Interpolation, Settings } from './settings.ts';

/** The switch: the accelerator that the engine has, unless the call turns it off. */
export function acceleratorOf(engine: AnyEngine, settings: Settings): Accelerator | undefined {
  return settings.useBottleneck ? (engine.registry.kernels.get('reductions') as Accelerator | undefined) : undefined;
}

/** The column without its absent rows. It keeps its dictionary. */
export const presentPart = (column: Column): Column =>
  column.presence ? makeColumn({ ...column, presence: null }) : column;

/** One number an entry: the column's own array, unless it must be decoded. */
export function numbersOf(column: Column): NumberArray {
  const { dtype } = column;
  const asItLies = !column.codes && (dtype === 'float64' || dtype === 'int64');
  return asItLies ? (column.values as NumberArray) : toNumbers(presentPart(column));
}

/** The number of values in a column whose entries cannot be NaN; else undefined. */
export const knownCount = (column: Column): number | undefined =>
  column.codes || !holdsNaN(column) ? (column.codes ?? column.values).length : undefined;

/**
 * One column during one call. It keeps what each pass found, so that several statistics share their passes.
 * Finish with one sample before reading the next.
 */
export class Sample {
  declare readonly column: Column;
  declare readonly name: string | null;
  declare readonly kind: DtypeKind;
  declare private readonly accelerator: Accelerator | undefined;
  declare private decoded: NumberArray | undefined;
  declare private counted: number | undefined;
  declare private added: Total | undefined;
  declare private spreadOut: Spread | undefined;
  declare private shaped: Moments | undefined;

  // The fields are only declared above, because field initializers would double the cost of a small call.
  constructor(column: Column, name: string | null, accelerator: Accelerator | undefined) {
    this.column = column;
    this.name = name;
    this.kind = kindOf(column);
    this.accelerator = accelerator;
    this.decoded = this.counted = this.added = this.spreadOut = this.shaped = undefined;
  }

  get values(): NumberArray {
    return (this.decoded ??= this.accelerator?.decode(this.column) ?? numbersOf(this.column));
  }

  get kernels(): Kernels {
    return this.accelerator?.kernelsFor(this.values) ?? plainKernels;
  }

  count(): number {
    return (this.counted ??= knownCount(this.column) ?? this.kernels.count(this.values));
  }

  /** With `counted`, the same pass serves a later `count()`. */
  sum(counted: boolean): number {
    this.added ??= this.kernels.total(this.values, this.kind !== 'float' && this.kind !== 'timedelta', counted);
    if (this.added[0] >= 0) this.counted = this.added[0];
    return this.added[1];
  }

  spread(): Spread {
    this.spreadOut ??= measureSpread(this.values, this.kernels);
    this.counted = this.spreadOut.count;
    return this.spreadOut;
  }

  moments(): Moments {
    const { count, mean } = this.spread();
    return (this.shaped ??= centredMoments(count, this.kernels.powers(this.values, mean), 0));
  }

  quantiles(fractions: readonly number[], interpolation: Interpolation): number[] {
    const { count, neighbours } = this.kernels.select(this.values, fractions);
    this.counted = count;
    return fractions.map((q, i) =>
      interpolate(neighbours[2 * i], neighbours[2 * i + 1], (count - 1) * q, interpolation),
    );
  }
}
