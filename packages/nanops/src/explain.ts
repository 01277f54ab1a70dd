import { isFrame, layoutOf } from '@blockframe/core/kit';
import type { FrameData, SeriesData } from '@blockframe/core';
import type { Column, NumberArray } from '@blockframe/core/kit';
import { checkKind, kindOf } from './dtype-rules.ts';
import { checkOneAxis, chosenColumns } from './inputs.ts';
import type { Explanation } from './kernels.ts';
import { foldableArrays } from './reduce.ts';
import { reductionNamed } from './reducers.ts';
import type { Reduction } from './reduction.ts';
import { acceleratorOf, knownCount, numbersOf } from './sample.ts';
import { readSettings } from './settings.ts';
import type { SpreadOptions, SumOptions } from './settings.ts';

/** The array that a kernel would get, or why none would run. */
function kernelInput({ name, primitive }: Reduction, column: Column): NumberArray | string {
  if (!primitive) return `${name} has no kernel`;
  if (primitive === 'count' && knownCount(column) !== undefined) return 'the storage knows its count';
  const exact =
    primitive === 'extreme' ? layoutOf(column) === 'bigints' : primitive === 'total' && kindOf(column) === 'bigint';
  return exact || layoutOf(column) === 'text' ? `no kernel reads ${column.dtype} exactly` : numbersOf(column);
}

/**
 * Which kernel a reduction would use, and why; for a frame, by column.
 * @example explain(series([1, 2]), 'sum').kernel // 'plain.total'
 */
export function explain(
  frame: FrameData,
  reduction: string,
  options?: SumOptions & SpreadOptions,
): Record<string, Explanation>;
export function explain(series: SeriesData, reduction: string, options?: SumOptions & SpreadOptions): Explanation;
export function explain(input: SeriesData | FrameData, name: string, options?: object): unknown {
  const reduction = reductionNamed(name);
  const settings = readSettings(name, options, reduction.options);
  const accelerator = acceleratorOf(input.engine, settings);
  const off = settings.useBottleneck ? 'the engine has no accelerator' : 'useBottleneck is false';
  const verdict = (primitive: string, values: NumberArray | string): Explanation => {
    const { accelerated, reason } =
      typeof values === 'string'
        ? { accelerated: false, reason: values }
        : (accelerator?.explain(values) ?? { accelerated: false, reason: off });
    return { kernel: `${accelerated ? accelerator!.name : 'plain'}.${primitive}`, accelerated, reason };
  };
  const ofColumn = (column: Column): Explanation =>
    verdict(reduction.primitive ?? name, kernelInput(reduction, column));
  if (!isFrame(input)) {
    checkOneAxis(name, settings);
    checkKind(name, input.column, input.name, reduction.kinds);
    return ofColumn(input.column);
  }
  const chosen = chosenColumns(name, input, reduction.kinds, settings);
  // Row kernels always read copies, so a copy stands for their input.
  const rows =
    settings.axis === 1 &&
    verdict(
      'rows',
      foldableArrays(reduction, chosen, settings, accelerator)?.[0].slice() ??
        (accelerator ? `no kernel takes the ${name} of such rows` : off),
    );
  return Object.fromEntries(chosen.data.map((column, i) => [chosen.columns[i], rows || ofColumn(column)]));
}
