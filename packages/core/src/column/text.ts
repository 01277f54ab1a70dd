/** Value `i` is `bytes[offsets[i] .. offsets[i + 1]]`. The first offset need not be 0. */
export interface TextChunk {
  readonly bytes: Uint8Array;
  readonly offsets: Int32Array;
}

/** Valid UTF-8 values, in as many buffers as they need. There is always at least one chunk. */
export interface Text {
  readonly length: number;
  readonly chunks: readonly TextChunk[];
  /** The position of each chunk's first value. */
  readonly starts: readonly number[];
}

export function makeText(chunks: readonly TextChunk[]): Text {
  const filled = chunks.filter((chunk) => chunk.offsets.length > 1);
  if (filled.length === 0) filled.push({ bytes: new Uint8Array(0), offsets: new Int32Array(1) });
  let length = 0;
  const starts = filled.map((chunk) => (length += chunk.offsets.length - 1) - (chunk.offsets.length - 1));
  return { length, chunks: filled, starts };
}

/** The bytes of the values themselves, without their offsets. */
export function textByteLength(text: Text): number {
  return text.chunks.reduce((total, { offsets }) => total + offsets[offsets.length - 1] - offsets[0], 0);
}

function chunkOf(starts: readonly number[], position: number): number {
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if (starts[middle] <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function sliceText({ chunks, starts }: Text, start: number, end: number): Text {
  const parts = chunks.map(({ bytes, offsets }, c) => ({
    bytes,
    offsets: offsets.subarray(Math.max(start - starts[c], 0), Math.max(end - starts[c] + 1, 0)),
  }));
  return makeText(parts);
}

/**
 * The next values from `start` that a kernel can take in one go: at least one, and else within both limits and one
 * chunk. `bytes` holds just those values, so it starts at `offsets[0]`.
 * @example const { bytes, offsets } = textWindow(text, 0, 2048, 65536)
 */
export function textWindow(
  { chunks, starts }: Text,
  start: number,
  mostValues: number,
  mostBytes: number,
): { bytes: Uint8Array; offsets: Int32Array } {
  const chunk = chunkOf(starts, start);
  const { bytes, offsets } = chunks[chunk];
  const first = start - starts[chunk];
  let count = Math.min(mostValues, offsets.length - 1 - first);
  while (count > 1 && offsets[first + count] - offsets[first] > mostBytes) count >>= 1;
  return {
    bytes: bytes.subarray(offsets[first], offsets[first + count]),
    offsets: offsets.subarray(first, first + count + 1),
  };
}

/**
 * Finds the bytes of any value without allocating.
 * @example const at = new TextCursor(text).seek(3); decodeUtf8(at.bytes, at.start, at.end)
 */
export class TextCursor {
  bytes: Uint8Array;
  start = 0;
  end = 0;
  private offsets: Int32Array;
  private first = 0;
  private readonly text: Text;

  constructor(text: Text) {
    this.text = text;
    this.bytes = text.chunks[0].bytes;
    this.offsets = text.chunks[0].offsets;
  }

  seek(position: number): this {
    if (position < this.first || position - this.first >= this.offsets.length - 1) this.enterChunkOf(position);
    this.start = this.offsets[position - this.first];
    this.end = this.offsets[position - this.first + 1];
    return this;
  }

  private enterChunkOf(position: number): void {
    const { chunks, starts } = this.text;
    const chunk = chunkOf(starts, position);
    this.first = starts[chunk];
    this.bytes = chunks[chunk].bytes;
    this.offsets = chunks[chunk].offsets;
  }
}

// A value may start with U+FEFF, which is then data.
const decoder = /* @__PURE__ */ new TextDecoder('utf-8', { ignoreBOM: true });

export function decodeUtf8(bytes: Uint8Array, start: number, end: number): string {
  return decoder.decode(bytes.subarray(start, end));
}

/** One decoder call serves this many bytes of values, which then are substrings of its result. */
const DECODE_WINDOW = 1 << 15;

function utf16Length(bytes: Uint8Array, start: number, end: number): number {
  let units = 0;
  for (let i = start; i < end; i++) units += +((bytes[i] & 0xc0) !== 0x80) + +(bytes[i] >= 0xf0);
  return units;
}

export function decodeText(text: Text): string[] {
  const strings = new Array<string>(text.length);
  let next = 0;
  for (const { bytes, offsets } of text.chunks) {
    const count = offsets.length - 1;
    for (let first = 0, last = 0; first < count; first = last) {
      do last++;
      while (last < count && offsets[last + 1] - offsets[first] <= DECODE_WINDOW);
      const window = decodeUtf8(bytes, offsets[first], offsets[last]);
      const ascii = window.length === offsets[last] - offsets[first];
      for (let i = first, at = 0; i < last; i++) {
        const units = ascii ? offsets[i + 1] - offsets[i] : utf16Length(bytes, offsets[i], offsets[i + 1]);
        strings[next++] = window.substring(at, (at += units));
      }
    }
  }
  return strings;
}
