import type { Frame, FrameMethods, Plugin, Series, SeriesMethods, WithPlugins } from '@blockframe/core';
import { toDatetime } from './convert/to-datetime.ts';
import type { ToDatetimeOptions } from './convert/to-datetime.ts';
import { toNumeric } from './convert/to-numeric.ts';
import type { Convertible, ToNumericOptions } from './convert/to-numeric.ts';
import { info } from './info.ts';
import type { MemoryInfo } from './info.ts';
import { memoryUsage } from './memory-usage.ts';
import type { MemoryUsageOptions } from './memory-usage.ts';
import { optimize } from './optimize.ts';
import type { OptimizedSchema, OptimizeOptions } from './optimize.ts';
import type { PlanOptions } from './options.ts';
import { BUILT_IN_PASSES } from './passes/built-in.ts';
import { optimizationPlan } from './plan.ts';
import type { OptimizationPlan } from './plan.ts';

export interface MemorySeries extends SeriesMethods {
  /**
   * The bytes that the values and the labels hold.
   * @example series(Int16Array.of(1, 2, 3)).memoryUsage() // 6
   */
  memoryUsage(options?: MemoryUsageOptions): number;
  /**
   * The dtype, storage and exact memory.
   * @example console.log(prices.info())
   */
  info(): MemoryInfo;
}

export interface MemoryFrame extends FrameMethods {
  /**
   * The bytes of each column, after an entry `Index` if the labels take any.
   * @example df.memoryUsage().toArray()
   */
  memoryUsage(options?: MemoryUsageOptions): Series<number, this['$plugins']>;
  /**
   * Exact memory by column, by dtype and by block.
   * @example console.log(df.info())
   */
  info(): MemoryInfo;
  /**
   * The same values in the fewest bytes: narrow numbers, categories, dates, dictionaries and sparse storage.
   * @example df.optimize(); later.optimize({ plan })
   */
  optimize<const O extends OptimizeOptions = Record<never, never>>(
    options?: O,
  ): Frame<OptimizedSchema<this['$schema'], O>, this['$plugins']>;
  /**
   * What `optimize` would do to each column, why, and the bytes saved.
   * @example JSON.stringify(df.optimizationPlan())
   */
  optimizationPlan(options?: PlanOptions): OptimizationPlan;
}

export interface MemoryFunctions extends WithPlugins {
  /**
   * Text or mixed values as numbers. Integers beyond 2^53 become bigints, and a downcast never changes a value.
   * @example toNumeric(series(['1', 'x']), { errors: 'coerce', downcast: 'unsigned' })
   */
  toNumeric(values: Convertible, options?: ToNumericOptions): Series<number, this['$plugins']>;
  /**
   * Text or counts since 1970 as UTC instants. The order of day and month is never guessed.
   * @example toDatetime(series(['19/10/1979']), { format: '%d/%m/%Y' })
   */
  toDatetime(values: Convertible, options?: ToDatetimeOptions): Series<Date, this['$plugins']>;
}

export interface MemoryOptimizerTypes {
  series: MemorySeries;
  frame: MemoryFrame;
  functions: MemoryFunctions;
}

/**
 * Memory reports, `optimize` and its passes, `toNumeric` and `toDatetime`.
 * @example createEngine(memoryOptimizer()).frame({ level: [1, 2] }).optimize()
 */
export const memoryOptimizer = (): Plugin<MemoryOptimizerTypes> => ({
  name: 'memory-optimizer',
  series: { memoryUsage, info },
  frame: { memoryUsage, info, optimize, optimizationPlan },
  functions: { toNumeric, toDatetime },
  passes: BUILT_IN_PASSES,
});
