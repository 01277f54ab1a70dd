import { makeText } from './text.ts';
import type { Text, TextChunk } from './text.ts';

const encoder = /* @__PURE__ */ new TextEncoder();

/** A full chunk is closed and a new one begun, so growth never copies more than this. */
const CHUNK_BYTES = 1 << 26;

/** Up to this length, a loop beats a call into the runtime. */
const SHORT = 40;

/** Whether UTF-8 can hold the string: half of a surrogate pair has no encoding. */
export const isWellFormed = (text: string): boolean => (text as string & { isWellFormed(): boolean }).isWellFormed();

/**
 * Collects text values. To write in place: `reserve(n)`, fill `bytes` from `used`, then `commit(end)`.
 * @example const builder = new TextBuilder(); builder.pushString('a'); builder.finish()
 */
export class TextBuilder {
  bytes: Uint8Array;
  used = 0;
  /** The number of values so far. */
  length = 0;
  private offsets: Int32Array;
  private count = 0;
  private readonly chunks: TextChunk[] = [];

  constructor(expectedValues: number = 15, expectedBytes: number = 64) {
    this.offsets = new Int32Array(expectedValues + 1);
    this.bytes = new Uint8Array(Math.min(expectedBytes, CHUNK_BYTES));
  }

  /** Makes room for a value of up to `size` bytes. It may replace `bytes` and change `used`. */
  reserve(size: number): void {
    if (this.used + size <= this.bytes.length) return;
    if (this.used + size > CHUNK_BYTES && this.count > 0) this.closeChunk();
    const grown = new Uint8Array(Math.max(this.used + size, Math.min(2 * this.bytes.length, CHUNK_BYTES)));
    grown.set(this.bytes.subarray(0, this.used));
    this.bytes = grown;
  }

  /** Ends the value that was written from `used` up to `end`. */
  commit(end: number): void {
    if (this.count + 1 === this.offsets.length) {
      const grown = new Int32Array(2 * this.offsets.length);
      grown.set(this.offsets);
      this.offsets = grown;
    }
    this.offsets[++this.count] = this.used = end;
    this.length++;
  }

  pushBytes(source: Uint8Array, start: number, end: number): void {
    const size = end - start;
    this.reserve(size);
    const { bytes, used } = this;
    if (size > SHORT) bytes.set(source.subarray(start, end), used);
    else for (let i = 0; i < size; i++) bytes[used + i] = source[start + i];
    this.commit(used + size);
  }

  /** Returns false, and adds nothing, if the string is not well formed. */
  pushString(text: string): boolean {
    if (text.length <= SHORT) {
      this.reserve(text.length);
      const { bytes, used } = this;
      let seen = 0;
      for (let i = 0; i < text.length; i++) seen |= bytes[used + i] = text.charCodeAt(i);
      if (seen < 0x80) {
        this.commit(used + text.length);
        return true;
      }
    }
    if (!isWellFormed(text)) return false;
    this.reserve(3 * text.length);
    this.commit(this.used + encoder.encodeInto(text, this.bytes.subarray(this.used)).written);
    return true;
  }

  /** The values, in buffers with no spare room. The builder is spent. */
  finish(): Text {
    this.closeChunk();
    return makeText(this.chunks);
  }

  private closeChunk(): void {
    const { bytes, used } = this;
    this.chunks.push({
      bytes: used === bytes.length ? bytes : bytes.slice(0, used),
      offsets: this.offsets.slice(0, this.count + 1),
    });
    this.used = this.count = 0;
  }
}
