import { makeText } from '@blockframe/core/kit';
import type { Text, TextChunk } from '@blockframe/core/kit';

/** A chunk is closed at this size, so that its buffer is one that malloc reuses. */
const CHUNK_BYTES = 29 << 20;
/** The room that a buffer gets beyond its expected size, and the most that it keeps unused. */
const EXTRA_ROOM = 1.02;
const MOST_SLACK = 1.05;

const NO_BYTES = /* @__PURE__ */ new Uint8Array(0);

/** Gathers up to `capacity` values of text that come as UTF-8, many at a time. */
export class TextWriter {
  /** The bytes of the open chunk, from which the ends of the next values count on. */
  used = 0;
  private bytes: Uint8Array = NO_BYTES;
  private readonly ends: Int32Array;
  private count = 0;
  /** The first value of the open chunk. */
  private first = 0;
  private readonly chunks: TextChunk[] = [];

  constructor(capacity: number) {
    this.ends = new Int32Array(capacity + 1);
  }

  append(bytes: Uint8Array, ends: Int32Array): void {
    this.ends.set(ends, this.count + 1);
    this.count += ends.length;
    const size = this.used + bytes.length;
    if (size > this.bytes.length) this.resize(Math.max(size, this.roomFor(size)));
    this.bytes.set(bytes, this.used);
    this.used = size;
    if (size >= CHUNK_BYTES) this.closeChunk();
  }

  finish(): Text {
    if (this.count > this.first) this.closeChunk();
    return makeText(this.chunks);
  }

  /** Expecting the later values to be like the earlier ones mostly saves both growing and trimming. */
  private roomFor(size: number): number {
    const left = this.ends.length - 1 - this.count;
    if (left === 0) return size;
    const expected = (size + (size / (this.count - this.first)) * left) * EXTRA_ROOM;
    return Math.min(Math.max(Math.ceil(expected), Math.ceil(1.5 * this.used)), Math.ceil(CHUNK_BYTES * MOST_SLACK));
  }

  private resize(size: number): void {
    const bytes = new Uint8Array(size);
    if (this.used > 0) bytes.set(this.bytes.subarray(0, this.used));
    this.bytes = bytes;
  }

  private closeChunk(): void {
    const { ends, first, count, used } = this;
    if (this.bytes.length > used * MOST_SLACK) this.resize(used);
    const offsets = first === 0 && count === ends.length - 1 ? ends : ends.slice(first, count + 1);
    offsets[0] = 0;
    this.chunks.push({ bytes: this.bytes, offsets });
    [this.bytes, this.used, this.first] = [NO_BYTES, 0, count];
  }
}
