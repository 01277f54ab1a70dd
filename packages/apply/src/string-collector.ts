import { columnFromValues, decodeText, isWellFormed, makeColumn, takeValues } from '@blockframe/core/kit';
import type { Column } from '@blockframe/core/kit';
import { encodeBatch, encodeStrings, splitBatch } from './batches.ts';
import type { Batch } from './batches.ts';
import { BLOCK_ROWS } from './desk.ts';
import { TextWriter } from './text-writer.ts';

/** With fewer rows, a dictionary saves too little. */
const WORTH_A_DICTIONARY = 4096;
const MOST_DISTINCT = 256;
const SLOTS = 512;

/** Codes for the results of a function that returns few distinct strings, as one that labels or bins its input does. */
class Labels {
  readonly codeOf = new Map<string, number>();
  readonly codes: Uint8Array;
  count = 0;
  // In front of the Map: a literal that comes again is known by its address.
  private readonly recent = new Array<string>(SLOTS).fill('');
  private readonly recentCodes = new Uint8Array(SLOTS);

  constructor(capacity: number) {
    this.codes = new Uint8Array(capacity);
  }

  /** Adds all of the strings, or none if they do not fit. */
  add(strings: readonly string[]): boolean {
    const { codes, count, codeOf, recent, recentCodes } = this;
    for (let i = 0; i < strings.length; i++) {
      const text = strings[i];
      const { length } = text;
      const hash = length && text.charCodeAt(0) * 29 + text.charCodeAt(length >> 1) * 7 + text.charCodeAt(length - 1);
      const slot = (hash + 67 * length) & (SLOTS - 1);
      if (recent[slot] !== text || length === 0) {
        let code = codeOf.get(text);
        if (code === undefined) {
          if (codeOf.size === MOST_DISTINCT || !isWellFormed(text)) return false;
          codeOf.set(text, (code = codeOf.size));
        }
        recent[slot] = text;
        recentCodes[slot] = code;
      }
      codes[count + i] = recentCodes[slot];
    }
    this.count += strings.length;
    return true;
  }
}

/** Gathers up to `capacity` strings: as a dictionary while few are distinct, and as a list once one is not well formed. */
export class StringCollector {
  private held: Labels | TextWriter | string[];
  private waiting: string[] = [];
  private readonly capacity: number;

  constructor(capacity: number) {
    this.capacity = capacity;
    this.held = capacity >= WORTH_A_DICTIONARY ? new Labels(capacity) : new TextWriter(capacity);
  }

  push(text: string): void {
    if (this.waiting.push(text) === BLOCK_ROWS) this.flush();
  }

  pushAll(strings: readonly string[]): void {
    this.flush();
    this.store(strings);
  }

  /** Whether the strings would be joined anyway. */
  takesBatches(): boolean {
    return this.held instanceof TextWriter;
  }

  pushBatch(batch: Batch): void {
    this.flush();
    if (!(this.held instanceof TextWriter && encodeBatch(batch, this.held))) this.store(splitBatch(batch));
  }

  /** A column of the strings alone. Its dtype is `object` if UTF-8 cannot hold them. */
  finish(): Column {
    this.flush();
    const { held } = this;
    if (held instanceof TextWriter) return makeColumn({ dtype: 'string', values: held.finish() });
    if (Array.isArray(held)) return makeColumn({ dtype: 'object', values: held });
    const { values } = columnFromValues([...held.codeOf.keys()]);
    const codes = held.count === this.capacity ? held.codes : held.codes.slice(0, held.count);
    return makeColumn({ dtype: 'string', values, codes });
  }

  private flush(): void {
    if (this.waiting.length === 0) return;
    this.store(this.waiting);
    this.waiting = [];
  }

  private store(strings: readonly string[]): void {
    const { held } = this;
    if (held instanceof Labels) {
      if (held.add(strings)) return;
      this.held = new TextWriter(this.capacity);
      const distinct = [...held.codeOf.keys()];
      for (let start = 0; start < held.count; start += BLOCK_ROWS) {
        this.store(takeValues(distinct, held.codes.subarray(start, Math.min(start + BLOCK_ROWS, held.count))));
      }
      this.store(strings);
    } else if (held instanceof TextWriter) {
      const written = encodeStrings(strings, held);
      if (written < strings.length) this.held = decodeText(held.finish()).concat(strings.slice(written));
    } else {
      for (const text of strings) held.push(text);
    }
  }
}
