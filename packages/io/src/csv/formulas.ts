export const APOSTROPHE = 39;

/** Whether a spreadsheet would run text that starts with this byte: `=`, `+`, `-`, `@`, a tab or a carriage return. */
const startsFormula = (byte: number): boolean =>
  byte === 61 || byte === 43 || byte === 45 || byte === 64 || byte === 9 || byte === 13;

/** Whether text gets an apostrophe when written. Text that looks escaped gets one more, so the escape is reversible. */
export function needsEscape(bytes: Uint8Array, start: number, end: number): boolean {
  while (start < end && bytes[start] === APOSTROPHE) start++;
  return start < end && startsFormula(bytes[start]);
}

/** Whether text starts with an apostrophe that a writer put there. */
export const isEscaped = (bytes: Uint8Array, start: number, end: number): boolean =>
  start < end && bytes[start] === APOSTROPHE && needsEscape(bytes, start, end);
