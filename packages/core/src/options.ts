import { BlockframeError, quote } from './errors.ts';

/** Refuses an option that `call` does not have, since a misspelt one would silently change the result. */
export function checkOptions(call: string, options: object | undefined, known: readonly string[]): void {
  if (options === undefined) return;
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new BlockframeError('BAD_OPTION', `${call} takes an options object, not ${quote(options)}.`);
  }
  for (const name in options) {
    if (!known.includes(name)) {
      throw new BlockframeError(
        'BAD_OPTION',
        `${call} has no option ${quote(name)}. It takes: ${known.join(', ') || 'none'}.`,
      );
    }
  }
}

/** Returns `value` if it is one of `choices`, and else throws an error that lists them. */
export function checkChoice<const T>(option: string, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  const listed = choices.map(quote).join(', ');
  throw new BlockframeError('BAD_OPTION', `${option} must be one of ${listed}, not ${quote(value)}.`);
}

/** Returns `value` if it is a whole number of at least `least`. */
export function checkInteger(option: string, value: unknown, least: number = -Infinity): number {
  if (Number.isInteger(value) && (value as number) >= least) return value as number;
  const bound = least === -Infinity ? '' : ` of at least ${least}`;
  throw new BlockframeError('BAD_OPTION', `${option} must be a whole number${bound}, not ${quote(value)}.`);
}

/** Lets an option take one item or a list of them. */
export function listOf<T>(items: T | readonly T[]): readonly T[] {
  return Array.isArray(items) ? items : [items as T];
}
