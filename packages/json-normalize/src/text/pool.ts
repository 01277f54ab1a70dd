import { hashWords, IdTable } from '@blockframe/core/kit';

/** A longer copy of `array`. */
export function grown(array: Int32Array, length: number): Int32Array {
  const longer = new Int32Array(length);
  longer.set(array);
  return longer;
}

/** Compares eight bytes at a time, as doubles: no run of JSON in valid UTF-8 reads as NaN or as zero. */
export function sameBytes(a: DataView, aStart: number, b: DataView, bStart: number, size: number): boolean {
  if (size >= 8) {
    const last = size - 8;
    for (let i = 0; i < last; i += 8) {
      if (a.getFloat64(aStart + i, true) !== b.getFloat64(bStart + i, true)) return false;
    }
    return a.getFloat64(aStart + last, true) === b.getFloat64(bStart + last, true);
  }
  if (size >= 4) {
    const head = a.getInt32(aStart, true) ^ b.getInt32(bStart, true);
    return (head | (a.getInt32(aStart + size - 4, true) ^ b.getInt32(bStart + size - 4, true))) === 0;
  }
  for (let i = 0; i < size; i++) if (a.getUint8(aStart + i) !== b.getUint8(bStart + i)) return false;
  return true;
}

function hashOf(view: DataView, start: number, end: number, seed: number): number {
  let hash = seed ^ (end - start);
  if (end - start < 4) {
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ view.getUint8(at), 0x01000193);
  } else {
    for (let at = start; at < end - 4; at += 4) {
      hash = Math.imul(hash ^ view.getInt32(at, true), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    hash = Math.imul(hash ^ view.getInt32(end - 4, true), 0x9e3779b1);
  }
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return hash ^ (hash >>> 13);
}

/** Copies eight bytes at a time, under the same condition as `sameBytes`. */
export function copyBytes(into: DataView, to: number, from: DataView, start: number, size: number): void {
  if (size < 8) {
    for (let i = 0; i < size; i++) into.setUint8(to + i, from.getUint8(start + i));
    return;
  }
  for (let i = 0; i < size - 8; i += 8) into.setFloat64(to + i, from.getFloat64(start + i, true), true);
  into.setFloat64(to + size - 8, from.getFloat64(start + size - 8, true), true);
}

/** Pieces of JSON text, numbered in order. Piece `id` is `bytes[offsets[id] .. offsets[id + 1]]`. */
export class Pool {
  bytes: Uint8Array;
  view: DataView;
  offsets: Int32Array;
  count = 0;
  private readonly table: IdTable;
  /** For each id of the table, its piece and that piece's owner. */
  private interned: Int32Array;
  private readonly seed = hashWords(0, 0);

  /** Growing costs more than the work on a small input, so unless it is `tiny` there is room from the start. */
  constructor(tiny: boolean) {
    this.bytes = new Uint8Array(tiny ? 256 : 4096);
    this.view = new DataView(this.bytes.buffer);
    this.offsets = new Int32Array(tiny ? 16 : 256);
    this.interned = new Int32Array(tiny ? 16 : 512);
    this.table = new IdTable();
    if (tiny) return;
    this.table.slots = new Int32Array(1024);
    this.table.mask = 511;
  }

  get used(): number {
    return this.offsets[this.count];
  }

  /** Makes room for more pieces, of `size` bytes in all. */
  reserve(pieces: number, size: number): void {
    const { used, count, offsets } = this;
    if (used + size > this.bytes.length) {
      const longer = new Uint8Array(Math.max(used + size, Math.min(4 * used, used + 2 ** 27)));
      longer.set(this.bytes.subarray(0, used));
      this.bytes = longer;
      this.view = new DataView(longer.buffer);
    }
    if (count + pieces >= offsets.length) this.offsets = grown(offsets, 4 * offsets.length + pieces);
  }

  /** Adds a piece. */
  push(from: DataView, start: number, end: number): number {
    const { used } = this;
    const size = end - start;
    this.reserve(1, size);
    copyBytes(this.view, used, from, start, size);
    this.offsets[++this.count] = used + size;
    return this.count - 1;
  }

  /** The equal piece that `owner` interned before, or a new one. */
  intern(owner: number, from: DataView, start: number, end: number): number {
    const hash = hashOf(from, start, end, this.seed ^ Math.imul(owner, 0xc2b2ae35));
    const { slots, mask } = this.table;
    const { offsets, interned } = this;
    let slot = hash & mask;
    for (; slots[2 * slot + 1] !== 0; slot = (slot + 1) & mask) {
      if (slots[2 * slot] !== hash) continue;
      const place = 2 * slots[2 * slot + 1] - 2;
      const id = interned[place];
      if (interned[place + 1] !== owner || offsets[id + 1] - offsets[id] !== end - start) continue;
      if (sameBytes(from, start, this.view, offsets[id], end - start)) return id;
    }
    const place = 2 * this.table.add(slot, hash);
    if (place === interned.length) this.interned = grown(interned, 4 * place);
    this.interned[place + 1] = owner;
    return (this.interned[place] = this.push(from, start, end));
  }
}
