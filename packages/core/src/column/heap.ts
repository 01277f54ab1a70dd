// A page that the kernel hands out afresh costs six times as much to touch as to fill, and glibc's malloc gives
// freed pages back eagerly. These two functions make it reuse them; see mallopt(3), M_MMAP_THRESHOLD. The buffers
// that they make are never touched, and so take addresses but no memory.

const MB = 2 ** 20;
/** The largest block that malloc will take from its heap by growing it. */
const LARGEST_HEAP_BLOCK = 32 * MB - 2 ** 16;

/** Shorter columns are served well enough by `keepFreedMemory`. */
export const LONG_COLUMN = 2 ** 19;

let taught = false;

/** malloc keeps as much as twice the largest block that it ever freed, so dropping one large buffer makes that 64 MB. */
export function keepFreedMemory(): void {
  taught ||= globalThis.process?.platform === 'linux' && new ArrayBuffer(LARGEST_HEAP_BLOCK).byteLength > 0;
}

/** The last block of the room, which stops malloc from shrinking the heap again. Null if there was no room to be had. */
let lid: object | null | undefined;
let rowsSoFar = 0;

/**
 * Larger blocks, and batches of more than 64 MB, are reused only if the heap has a hole for them. So once columns
 * are that large, this grows the heap by up to 864 MB and frees all but the last block. It does so only once, since
 * malloc would clear, and so fill, whatever was left of an earlier room.
 */
export function makeRoomFor(rows: number): void {
  rowsSoFar += rows;
  if (!taught || lid !== undefined || (8 * rows < LARGEST_HEAP_BLOCK && rowsSoFar < 2 ** 24)) return;
  try {
    // The small blocks first use up the holes further down, so that the last one lies on top. Shared buffers do not
    // count towards a collection, where plain ones would set off a dozen.
    lid = Array.from({ length: 87 }, (_, i) => new SharedArrayBuffer(i < 23 ? LARGEST_HEAP_BLOCK : 2 * MB)).pop();
  } catch {
    lid = null;
  }
}
