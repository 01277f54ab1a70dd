import { BlockframeError, checkOptions, quote } from '@blockframe/core/kit';
import type { Setting, Settings } from './kind.ts';

/**
 * An option that is one of `choices`, the first by default.
 * @example choiceSetting('value', 'error')
 */
export const choiceSetting = <const T>(...choices: readonly T[]): Setting<T> => ({
  initial: choices[0],
  expected: `one of ${choices.map(quote).join(', ')}`,
  accepts: (value) => choices.includes(value as T),
});

/**
 * An option that is a finite number and passes `test`.
 * @example numberSetting(1, 'a number above 0', (value) => value > 0)
 */
export const numberSetting = <Initial extends number | null>(
  initial: Initial,
  expected: string,
  test: (value: number) => boolean,
): Setting<number | Initial> => ({
  initial,
  expected,
  accepts: (value) => value === initial || (Number.isFinite(value) && test(value as number)),
});

export const flagSetting = (initial: boolean): Setting<boolean> => choiceSetting(initial, !initial);
export const positiveSetting = (initial: number): Setting<number> =>
  numberSetting(initial, 'a number above 0', (value) => value > 0);

export const atLeastZero = <Initial extends number | null>(initial: Initial): Setting<number | Initial> =>
  numberSetting(initial, 'a number of at least 0', (value) => value >= 0);

export const integerSetting = (initial: number, least: number, most: number): Setting<number> =>
  numberSetting(
    initial,
    `a whole number from ${least} to ${most}`,
    (value) => Number.isInteger(value) && value >= least && value <= most,
  );

/** Every option with its value or default, copied so that the caller's later changes cannot reach it. */
export function readOptions<Options>(call: string, settings: Settings<Options>, given: object = {}): Options {
  checkOptions(call, given, Object.keys(settings));
  const entries = Object.entries<Setting<unknown>>(settings).map(([name, { initial, expected, accepts }]) => {
    const { [name]: value = initial } = given as Record<string, unknown>;
    if (!accepts(value))
      throw new BlockframeError('BAD_OPTION', `In ${call}, ${name} must be ${expected}, not ${quote(value)}.`);
    return [name, typeof value === 'object' && value !== null ? structuredClone(value) : value];
  });
  return Object.fromEntries(entries) as Options;
}
