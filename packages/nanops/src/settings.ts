import { BlockframeError, checkChoice, checkInteger, checkOptions, quote } from '@blockframe/core/kit';

/** 0 reduces each column, 1 each row. */
export type Axis = 0 | 1 | 'index' | 'columns';
export type Interpolation = 'linear' | 'lower' | 'higher' | 'midpoint' | 'nearest';

export interface CountOptions {
  axis?: Axis;
  /** Leave out a frame's columns that are not numbers or booleans. */
  numericOnly?: boolean;
  /** False keeps this call on the plain loops. */
  useBottleneck?: boolean;
}
export interface ReduceOptions extends CountOptions {
  /** Pass over gaps (the default). If false, one gap makes the result missing. */
  skipna?: boolean;
}
export interface SumOptions extends ReduceOptions {
  /** With fewer values than this, the result is missing. 0 by default. */
  minCount?: number;
}
export interface SpreadOptions extends ReduceOptions {
  /** The divisor is the count less this. 1 by default. */
  ddof?: number;
}
export interface QuantileOptions extends CountOptions {
  /** What to give between two values. `linear` by default. */
  interpolation?: Interpolation;
}

/** Every option of every reduction, checked and with its default. */
export interface Settings {
  readonly axis: 0 | 1;
  readonly numericOnly: boolean;
  readonly useBottleneck: boolean;
  readonly skipna: boolean;
  readonly dropna: boolean;
  readonly minCount: number;
  readonly minPeriods: number;
  readonly ddof: number;
  readonly q: number;
  readonly interpolation: Interpolation;
}

export const DEFAULTS: Settings = {
  axis: 0,
  numericOnly: false,
  useBottleneck: true,
  skipna: true,
  dropna: true,
  minCount: 0,
  minPeriods: 1,
  ddof: 1,
  q: 0.5,
  interpolation: 'linear',
};

export const COUNT_OPTIONS = ['axis', 'numericOnly', 'useBottleneck'];
export const REDUCE_OPTIONS = [...COUNT_OPTIONS, 'skipna'];
export const SUM_OPTIONS = [...REDUCE_OPTIONS, 'minCount'];
export const SPREAD_OPTIONS = [...REDUCE_OPTIONS, 'ddof'];

export function checkFraction(q: unknown): number {
  if (typeof q === 'number' && q >= 0 && q <= 1) return q;
  throw new BlockframeError('BAD_OPTION', `A quantile must be a number from 0 to 1, not ${quote(q)}.`);
}

const AXES = [0, 1, 'index', 'columns'];

function checked(name: string, value: unknown): unknown {
  if (name === 'axis') return AXES.indexOf(checkChoice(name, value, AXES)) & 1;
  if (name === 'q') return checkFraction(value);
  if (name === 'interpolation') return checkChoice(name, value, ['linear', 'lower', 'higher', 'midpoint', 'nearest']);
  if (typeof DEFAULTS[name as keyof Settings] === 'number') return checkInteger(name, value, 0);
  return typeof value === 'boolean' ? value : checkChoice(name, value, [true, false]);
}

/** Checks the options of `call`, which takes those in `known`, and fills in the rest. */
export function readSettings(
  call: string,
  options: object | undefined,
  known: readonly string[],
  defaults: Settings = DEFAULTS,
): Settings {
  if (options === undefined) return defaults;
  checkOptions(call, options, known);
  const settings: Record<string, unknown> = { ...defaults };
  for (const name in options) {
    const value = (options as Record<string, unknown>)[name];
    if (value !== undefined) settings[name] = checked(name, value);
  }
  return settings as unknown as Settings;
}

/** Whether too few values can make a result missing, so that they must be counted. */
export const needsCount = ({ skipna, minCount }: Settings): boolean => !skipna || minCount > 0;

/** The rule for gaps: how many of `rows` must have a value for there to be a result. */
export const countNeeded = (rows: number, { skipna, minCount }: Settings): number =>
  skipna ? minCount : Math.max(rows, minCount);
