import {
  makeColumn,
  makeText,
  narrowCodes,
  NumberParser,
  presenceFromBitmap,
  presenceFromRows,
  takeValues,
  TextBuilder,
  toDictionary,
} from '@blockframe/core/kit';
import type { Column, ColumnParts, Text } from '@blockframe/core/kit';
import { BOOL, BROKEN_STRING, ESCAPED_STRING, NEGATIVE_SHORT, NESTED, NULL, STRING } from './kinds.ts';
import type { FieldDtype } from './kinds.ts';
import { copyBytes } from './pool.ts';
import type { Pool } from './pool.ts';
import { unescapeInto } from './rewrite.ts';
import { MINUS, QUOTE, ZERO } from './syntax.ts';
import type { Entries } from './tape.ts';

type Stored = Pick<ColumnParts, 'values' | 'codes'>;

/** Short integers are in place already. */
function toDoubles({ kinds, payloads }: Entries, { bytes, offsets }: Pool): Float64Array {
  if (!kinds) return payloads;
  const parser = new NumberParser();
  for (let i = 0; i < payloads.length; i++) {
    if (kinds[i] <= NEGATIVE_SHORT) continue;
    parser.parse(bytes, offsets[payloads[i]], offsets[payloads[i] + 1]);
    payloads[i] = parser.value;
  }
  return payloads;
}

/** The low 64 bits of each integer, worked out in two halves so that no bigint is made. */
function toWords({ kinds, payloads }: Entries, { bytes, offsets }: Pool): ArrayBuffer {
  const halves = new Int32Array(2 * payloads.length);
  for (let i = 0; i < payloads.length; i++) {
    let low = payloads[i];
    let high = low >> 31;
    if (kinds![i] > NEGATIVE_SHORT) {
      const sign = bytes[offsets[payloads[i]]] === MINUS ? -1 : 1;
      low = high = 0;
      for (let at = offsets[payloads[i]] + +(sign < 0); at < offsets[payloads[i] + 1]; at++) {
        const wide = 10 * low + sign * (bytes[at] - ZERO);
        high = (10 * high + Math.floor(wide / 2 ** 32)) | 0;
        low = wide >>> 0;
      }
    }
    halves[2 * i] = low;
    halves[2 * i + 1] = high;
  }
  return halves.buffer;
}

/** The pool's pieces with these ids. */
function gatherText(ids: Int32Array, pool: Pool, escaped: boolean): Text {
  const from = pool.offsets;
  let size = 0;
  for (let i = 0; i < ids.length; i++) size += from[ids[i] + 1] - from[ids[i]];
  const bytes = new Uint8Array(size);
  const view = size > 1024 ? new DataView(bytes.buffer) : undefined;
  const offsets = new Int32Array(ids.length + 1);
  for (let i = 0, to = 0; i < ids.length; offsets[++i] = to) {
    const start = from[ids[i]];
    const end = from[ids[i] + 1];
    if (escaped) to = unescapeInto(bytes, to, pool.bytes, start, end);
    else if (view) copyBytes(view, (to += end - start) - (end - start), pool.view, start, end - start);
    else for (let at = start; at < end; at++) bytes[to++] = pool.bytes[at];
  }
  return makeText([{ bytes: escaped ? bytes.slice(0, offsets[ids.length]) : bytes, offsets }]);
}

/** Replaces each id by its code, in order of first appearance, and returns the ids of the codes. */
function renumber(payloads: Float64Array, codeOf: Int32Array): Int32Array {
  const ids: number[] = [];
  for (let i = 0; i < payloads.length; i++) {
    const id = payloads[i] | 0;
    if (codeOf[id] === 0) codeOf[id] = ids.push(id);
    payloads[i] = codeOf[id] - 1;
  }
  return new Int32Array(ids);
}

/** Values of any kinds as JSON text, each spelt as in its source. */
function toMixedText({ kinds, payloads }: Entries, { bytes, offsets }: Pool): Text {
  const builder = new TextBuilder(payloads.length, 8 * payloads.length);
  for (let i = 0; i < payloads.length; i++) {
    const kind = kinds![i];
    const payload = payloads[i] | 0;
    // JSON has only one way to spell a short integer.
    if (kind <= NEGATIVE_SHORT) builder.pushString(String(kind === BOOL ? payload === 1 : payload));
    else if (kind < STRING || kind > BROKEN_STRING) builder.pushBytes(bytes, offsets[payload], offsets[payload + 1]);
    else {
      builder.reserve(offsets[payload + 1] - offsets[payload] + 2);
      let to = builder.used;
      builder.bytes[to++] = QUOTE;
      for (let at = offsets[payload]; at < offsets[payload + 1]; at++) builder.bytes[to++] = bytes[at];
      builder.bytes[to++] = QUOTE;
      builder.commit(to);
    }
  }
  return builder.finish();
}

/** Whether making a column of this dtype takes the kind of each value, given the kinds among them. */
export function needsKinds(dtype: FieldDtype, seen: number): boolean {
  if (dtype === 'int64' || dtype === 'float64') return seen >= 2 << NEGATIVE_SHORT;
  return dtype === 'json' ? (seen & ~(1 << NULL)) !== 1 << NESTED : dtype !== 'string' && dtype !== 'bool';
}

/** Below this many values, a dictionary saves too little to be worth making. */
const FEW_VALUES = 64;

/** Makes the columns of one tape. */
export class ColumnMaker {
  private readonly pool: Pool;
  private readonly length: number;
  /** For each piece of the pool, its code + 1. No two fields share a piece, so it is never cleared. */
  private codeOf: Int32Array | undefined;

  constructor(pool: Pool, length: number) {
    this.pool = pool;
    this.length = length;
  }

  /** `seen` has a bit for each kind among the entries, which `dtype` must hold. The entries are spent. */
  make(entries: Entries, dtype: FieldDtype, seen: number, interned: boolean): Column {
    const { values, codes } = this.store(entries, dtype, seen, interned);
    const presence = (entries.bitmap ? presenceFromBitmap : presenceFromRows)(entries.rows, this.length);
    return makeColumn({ dtype, values, codes, presence });
  }

  private store(entries: Entries, dtype: FieldDtype, seen: number, interned: boolean): Stored {
    const { pool } = this;
    const { payloads } = entries;
    if (dtype === 'int64' || dtype === 'float64') return { values: toDoubles(entries, pool) };
    if (dtype === 'bool') return { values: new Uint8Array(payloads) };
    if (dtype === 'bigint64') return { values: new BigInt64Array(toWords(entries, pool)) };
    if (dtype === 'biguint64') return { values: new BigUint64Array(toWords(entries, pool)) };
    if (dtype === 'json' && entries.kinds) return { values: toMixedText(entries, pool) };
    const escaped = (seen & (1 << ESCAPED_STRING)) !== 0;
    if (!interned || payloads.length < FEW_VALUES)
      return { values: gatherText(new Int32Array(payloads), pool, escaped) };
    const ids = renumber(payloads, (this.codeOf ??= new Int32Array(pool.count)));
    const values = gatherText(ids, pool, escaped);
    if (ids.length === payloads.length) return { values };
    const codes = narrowCodes(payloads, ids.length);
    if (!escaped) return { values, codes };
    // Two spellings can stand for one string, and a dictionary's values must be distinct.
    const merged = toDictionary(makeColumn({ dtype, values }));
    return {
      values: merged.values,
      codes: merged.values.length < ids.length ? takeValues(merged.codes!, codes) : codes,
    };
  }
}
