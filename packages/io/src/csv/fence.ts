// A table that is copied from Markdown often brings the lines of its code block along.
import { decodeUtf8 } from '@blockframe/core/kit';
import { isBlank } from './record.ts';

const BACKTICK = 96;
const TILDE = 126;

export const FENCE_FAULT = 'This line is a Markdown code fence. Remove the fences, and any text outside them.';

/** Whether a line has nothing but a fence, with or without the name of a language. */
export function isFence(bytes: Uint8Array, start: number, end: number): boolean {
  while (start < end && isBlank(bytes[start])) start++;
  if (bytes[start] !== BACKTICK && bytes[start] !== TILDE) return false;
  return /^(`{3,}|~{3,}) ?[\w-]*\s*$/.test(decodeUtf8(bytes, start, end));
}
