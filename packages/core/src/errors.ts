/** Where an error happened. Rows count from 0, lines of a file from 1. */
export interface ErrorPlace {
  column?: string;
  row?: number;
  line?: number;
  file?: string;
  cause?: unknown;
}

/**
 * What every bad input throws. `code` is stable; the message names the place, the cause and the way out.
 * @example catch (error) { if (error instanceof BlockframeError && error.code === 'UNKNOWN_COLUMN') retry(); }
 */
export class BlockframeError extends Error {
  override readonly name = 'BlockframeError';
  readonly code: string;
  declare readonly column?: string;
  declare readonly row?: number;
  declare readonly line?: number;
  declare readonly file?: string;

  constructor(code: string, message: string, { cause, ...place }: ErrorPlace = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    Object.assign(this, Object.fromEntries(Object.entries(place).filter(([, value]) => value !== undefined)));
  }

  /** By name, because a program can hold several copies of this class (ESM, CJS, a bundle). */
  static override [Symbol.hasInstance](value: unknown): value is BlockframeError {
    return (value as Error | null | undefined)?.name === 'BlockframeError';
  }
}

/** Spells out control and text-direction characters, so that data cannot drive a terminal. */
export function escapeControls(text: string): string {
  return text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, (character) => {
    const escaped = JSON.stringify(character).slice(1, -1);
    return escaped === character ? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}` : escaped;
  });
}

const LONGEST_QUOTE = 60;

/** A value or a name as a message shows it: short, quoted if text, and safe to print. */
export function quote(value: unknown): string {
  if (typeof value === 'string') {
    return escapeControls(JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value));
  }
  if (typeof value === 'function') return 'a function';
  if (value instanceof Date) return value.toJSON() ?? 'an invalid Date';
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'an object';
  return Object.is(value, -0) ? '-0' : String(value);
}

/** The start of a message about one cell: `Column "a", row 3`. */
export function cellName(column: string | null | undefined, row: number): string {
  return column == null ? `Row ${row}` : `Column ${quote(column)}, row ${row}`;
}
