/** The largest block whose release teaches glibc's malloc anything. */
const LARGEST_LESSON = 2 ** 25 - 2 ** 16;

let taught = false;

/**
 * glibc hands freed memory back to the kernel once it has twice the largest block that it ever freed
 * (mallopt(3), M_MMAP_THRESHOLD). The collector frees results in batches, so every new result would be paid for
 * again in page faults, at six times the cost of filling it. Dropping one large buffer, which is never touched
 * and so takes no memory, raises that limit to 64 MB.
 */
export function keepFreedMemory(): void {
  if (taught || globalThis.process?.platform !== 'linux') return;
  taught = new ArrayBuffer(LARGEST_LESSON).byteLength > 0;
}
