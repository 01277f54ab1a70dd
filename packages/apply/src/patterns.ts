import { BlockframeError, isWellFormed, quote } from '@blockframe/core/kit';

/** A string is matched literally; pass a RegExp for a pattern. */
export type Pattern = string | RegExp;

export function checkText(what: string, value: unknown): string {
  if (typeof value === 'string' && isWellFormed(value)) return value;
  throw new BlockframeError('BAD_INPUT', `${what} must be well-formed text, not ${quote(value)}.`);
}

export const isLiteral = (pattern: unknown): pattern is string => typeof pattern === 'string' && pattern !== '';

/** A RegExp of our own, so that neither the caller's `lastIndex` nor its flags `g` and `y` carry from row to row. */
export function toRegExp(pattern: Pattern, flags: string): RegExp {
  if (pattern instanceof RegExp)
    return new RegExp(pattern, [...new Set(pattern.flags.replace(/[gy]/g, '') + flags)].join(''));
  return new RegExp(checkText('The pattern', pattern).replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), `u${flags}`);
}

function splitAtMost(text: string, separator: RegExp, most: number): string[] {
  const parts: string[] = [];
  let from = 0;
  let splits = 0;
  for (const found of text.matchAll(separator)) {
    const { index, 0: match } = found;
    if (splits === most) break;
    if (match === '' && (index === from || index === text.length)) continue;
    splits++;
    parts.push(text.slice(from, index), ...found.slice(1).map((group) => group ?? null));
    from = index + match.length;
  }
  parts.push(text.slice(from));
  return parts;
}

/** For a few parts, this beats `split`, which is a call into the runtime. */
function splitAtText(text: string, separator: string, most: number): string[] {
  let end = text.indexOf(separator);
  if (end < 0) return [text];
  const parts = [text.substring(0, end)];
  let from = end + separator.length;
  for (; parts.length < most && (end = text.indexOf(separator, from)) >= 0; from = end + separator.length) {
    parts.push(text.substring(from, end));
  }
  parts.push(text.substring(from));
  return parts;
}

export function splitter(separator: Pattern | undefined, most: number): (text: string) => string[] {
  const pattern = toRegExp(separator ?? /\s+/, 'g');
  if (isLiteral(separator)) return (text) => splitAtText(text, separator, most);
  if (separator !== undefined) return (text) => splitAtMost(text, pattern, most);
  if (most === Infinity) return (text) => text.match(/\S+/g) ?? [];
  return (text) => {
    const parts = splitAtMost(text.trimStart(), pattern, most);
    return parts.at(-1) === '' ? parts.slice(0, -1) : parts;
  };
}
