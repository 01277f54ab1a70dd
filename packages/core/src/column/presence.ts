/** Which rows of a sparse column have an entry: a sorted list or a bitmap, whichever is smaller. */
export interface Presence {
  /** The number of rows. */
  readonly length: number;
  /** The number of rows with an entry. */
  readonly count: number;
  readonly rows: Int32Array | null;
  /** Bit `row & 31` of word `row >> 5`, as in Arrow's validity bitmap. Bits past `length` are 0. */
  readonly bitmap: Int32Array | null;
  /** With a bitmap: the entries before each run of 16 words, for random access. */
  readonly ranks: Int32Array | null;
}

const wordsFor = (length: number): number => (length + 31) >>> 5;
const bitmapBytes = (length: number): number => 4 * (wordsFor(length) + ((wordsFor(length) + 15) >>> 4));

/** The bytes that the presence of `count` entries among `length` rows takes. */
export function presenceBytes(count: number, length: number): number {
  return count === length ? 0 : Math.min(4 * count, bitmapBytes(length));
}

export function popcount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function rowsToBitmap(rows: Int32Array, length: number): Int32Array {
  const bitmap = new Int32Array(wordsFor(length));
  for (let i = 0; i < rows.length; i++) bitmap[rows[i] >>> 5] |= 1 << rows[i];
  return bitmap;
}

function bitmapToRows(bitmap: Int32Array, count: number): Int32Array {
  const rows = new Int32Array(count);
  let next = 0;
  for (let w = 0; w < bitmap.length; w++) {
    for (let word = bitmap[w]; word !== 0; word &= word - 1) rows[next++] = (w << 5) + 31 - Math.clz32(word & -word);
  }
  return rows;
}

/** From a bitmap, which is kept. Null when every row is present. */
export function presenceFromBitmap(bitmap: Int32Array, length: number): Presence | null {
  const ranks = new Int32Array((bitmap.length + 15) >>> 4);
  let count = 0;
  for (let w = 0; w < bitmap.length; w++) {
    if ((w & 15) === 0) ranks[w >>> 4] = count;
    count += popcount(bitmap[w]);
  }
  if (count === length) return null;
  if (4 * count > bitmapBytes(length)) return { length, count, rows: null, bitmap, ranks };
  return { length, count, rows: bitmapToRows(bitmap, count), bitmap: null, ranks: null };
}

/** From ascending rows, which are not kept, so scratch space will do. Null when every row is present. */
export function presenceFromRows(rows: Int32Array, length: number): Presence | null {
  const count = rows.length;
  if (count === length) return null;
  if (4 * count > bitmapBytes(length)) return presenceFromBitmap(rowsToBitmap(rows, length), length);
  return { length, count, rows: rows.slice(), bitmap: null, ranks: null };
}

/** The row of each entry. It may be the presence's own array: do not change it. */
export const presentRows = (presence: Presence): Int32Array =>
  presence.rows ?? bitmapToRows(presence.bitmap!, presence.count);

/** The presence as a bitmap. It may be the presence's own array: do not change it. */
export const presentBitmap = (presence: Presence): Int32Array =>
  presence.bitmap ?? rowsToBitmap(presence.rows!, presence.length);

/** The number of entries in the rows before `row`. */
export function entriesBefore({ rows, bitmap, ranks, length, count }: Presence, row: number): number {
  if (row >= length) return count;
  if (rows) {
    let low = 0;
    let high = count;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (rows[middle] < row) low = middle + 1;
      else high = middle;
    }
    return low;
  }
  const word = row >>> 5;
  let entries = ranks![word >>> 4];
  for (let w = word & ~15; w < word; w++) entries += popcount(bitmap![w]);
  return entries + popcount(bitmap![word] & ~(-1 << row));
}

/** The entry of `row`, or -1. */
export function entryAt(presence: Presence, row: number): number {
  if (presence.bitmap) return presence.bitmap[row >>> 5] & (1 << row) ? entriesBefore(presence, row) : -1;
  const entry = entriesBefore(presence, row);
  return entry < presence.count && presence.rows![entry] === row ? entry : -1;
}

export function slicePresence(presence: Presence, start: number, end: number): Presence | null {
  const length = end - start;
  if (presence.rows) {
    const rows = presence.rows.subarray(entriesBefore(presence, start), entriesBefore(presence, end));
    return presenceFromRows(
      rows.map((row) => row - start),
      length,
    );
  }
  const source = presence.bitmap!.subarray(start >>> 5);
  const bitmap = new Int32Array(wordsFor(length));
  const shift = start & 31;
  for (let w = 0; w < bitmap.length; w++) {
    const carried = shift === 0 || w + 1 === source.length ? 0 : source[w + 1] << (32 - shift);
    bitmap[w] = (source[w] >>> shift) | carried;
  }
  if (length & 31) bitmap[bitmap.length - 1] &= ~(-1 << length);
  return presenceFromBitmap(bitmap, length);
}
