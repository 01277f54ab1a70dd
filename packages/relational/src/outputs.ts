// Reads what `agg` and `transform` are asked for.
import type { GroupByData, Options, Series, Unchecked } from '@blockframe/core';
import { BlockframeError, columnNamed, isNumeric, isRecord, positionOf, quote } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { flag } from './checks.ts';
import { otherNames } from './names.ts';

/** A reducer's name, or a function of one group's values. */
export type Aggfunc = string | ((values: Series) => unknown);

/** An output with a name of its own. Any further keys are options for the reducer. */
export interface NamedAgg extends Options {
  readonly column: string;
  readonly aggfunc: Aggfunc;
}

export type AggSpec = Aggfunc | readonly Aggfunc[] | Readonly<Record<string, Unchecked>>;

export interface Output {
  readonly name: string;
  readonly column: string;
  readonly aggfunc: Aggfunc;
  readonly options?: Options;
}

export function checkAggfunc(aggfunc: unknown): Aggfunc {
  if (typeof aggfunc === 'string' || typeof aggfunc === 'function') return aggfunc as Aggfunc;
  throw new BlockframeError('BAD_INPUT', `A reducer is a name such as "mean" or a function, not ${quote(aggfunc)}.`);
}

export const aggfuncName = (aggfunc: Aggfunc, position: number): string =>
  typeof aggfunc === 'string' ? aggfunc : aggfunc.name || String(position);

function outputsFor(column: string, asked: unknown, options?: Options): Output[] {
  if (!Array.isArray(asked)) return [{ name: column, column, aggfunc: checkAggfunc(asked), options }];
  return asked
    .map(checkAggfunc)
    .map((aggfunc, i) => ({ name: `${column}_${aggfuncName(aggfunc, i)}`, column, aggfunc, options }));
}

const isQuantity = ({ dtype, categorical, custom }: Column): boolean =>
  (isNumeric(dtype) || dtype === 'bool') && !categorical && !custom;

/** The columns that are no keys and, with `numericOnly`, hold numbers or booleans. */
export function valueNames({ frame, keys }: GroupByData, options?: Options): string[] {
  const numericOnly = flag('numericOnly', options?.numericOnly, false);
  return otherNames(frame, keys).filter((name) => !numericOnly || isQuantity(columnNamed(frame, name)));
}

export function readOutputs(grouped: GroupByData, spec: AggSpec, options?: Options): Output[] {
  if (!isRecord(spec)) return valueNames(grouped, options).flatMap((column) => outputsFor(column, spec, options));
  const { frame } = grouped;
  return Object.entries(spec).flatMap(([name, asked]) => {
    if (isRecord(asked)) {
      const { column = name, aggfunc, ...own } = asked as NamedAgg;
      return { name, column, aggfunc: checkAggfunc(aggfunc), options: { ...options, ...own } };
    }
    if (Array.isArray(asked) && positionOf(frame, name) < 0 && positionOf(frame, asked[0] as string) >= 0) {
      const named = `{ column: ${quote(asked[0])}, aggfunc: ${quote(asked[1])} }`;
      const message = `There is no column ${quote(name)}. To give an output that name, pass ${named}.`;
      throw new BlockframeError('UNKNOWN_COLUMN', message, { column: name });
    }
    return outputsFor(name, asked, options);
  });
}
