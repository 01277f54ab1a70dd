// A page that the kernel hands out afresh costs six times as much to touch as to fill, and glibc's malloc gives
// freed pages back eagerly. These two functions make it reuse them; see mallopt(3), M_MMAP_THRESHOLD. The buffers
// that they make are never touched, and so take addresses but no memory.

const MB = 2 ** 20;
/** The largest block that malloc will take from its heap by growing it. */
const LARGEST_HEAP_BLOCK = 32 * MB - 2 ** 16;

/** Shorter columns are served well enough by `keepFreedMemory`. */
export const LONG_COLUMN = 2 ** 19;

const onLinux = (): boolean => globalThis.process?.platform === 'linux';

let taught = false;

/** malloc keeps as much as twice the largest block that it ever freed, so dropping one large buffer makes that 64 MB. */
export function keepFreedMemory(): void {
  taught ||= onLinux() && new ArrayBuffer(LARGEST_HEAP_BLOCK).byteLength > 0;
}

/** Grows the heap by up to 864 MB and frees all of that but the last block, which stops malloc from shrinking it again. */
function makeRoom(): object {
  try {
    // The small blocks first use up the holes further down, so that the last one lies on top. Shared buffers do not
    // count towards a collection, where plain ones would set off a dozen.
    return Array.from({ length: 87 }, (_, i) => new SharedArrayBuffer(i < 23 ? LARGEST_HEAP_BLOCK : 2 * MB)).pop()!;
  } catch {
    // Addresses are scarce, and results will do without.
    return {};
  }
}

let lid: WeakRef<object> | undefined;
let rowsWithoutRoom = 0;
const holders = /* @__PURE__ */ new WeakMap<object, object>();

/**
 * Larger blocks, and batches of more than 64 MB, are reused only if the heap has a hole for them. This keeps one
 * open for as long as the values of a long column live.
 */
export function keepRoomFor(values: object, rows: number): void {
  let held = lid?.deref();
  if (!held) {
    // A few results would not reuse one another.
    if (!taught || (8 * rows < LARGEST_HEAP_BLOCK && (rowsWithoutRoom += rows) < 2 ** 24)) return;
    rowsWithoutRoom = 0;
    lid = new WeakRef((held = makeRoom()));
  }
  holders.set(values, held);
}
