/** Random, so that no input can be prepared to collide. Results never depend on it. */
export const HASH_SEED = /* @__PURE__ */ (Math.random() * 2 ** 32) | 0;

/** For any one `high`, no two `low` words share a hash. Callers rely on that. */
export function hashWords(low: number, high: number): number {
  const first = Math.imul(high ^ HASH_SEED, 0x9e3779b1);
  const second = Math.imul(first ^ (first >>> 15) ^ low, 0x85ebca6b);
  const third = Math.imul(second ^ (second >>> 16), 0xc2b2ae35);
  return third ^ (third >>> 15);
}

/** So few get their table at once, since making an array takes as long as many look-ups. */
const FEW_ITEMS = 256;

export const HASH_BATCH = 64;

/** An open-addressed table from hashes to ids. The caller compares the keys and probes with `slot + 1`. */
export class IdTable {
  /** Pairs of a hash and its id + 1; 0 marks a free slot. */
  slots: Int32Array;
  mask: number;
  count = 0;
  /** What `prepare` read, kept so that the reads are not optimised away. */
  touched = 0;
  private readonly items: number;

  /** `items` is how many will be looked up, if that is known. */
  constructor(items: number = 0) {
    this.items = items;
    this.mask = items > 2 && items <= FEW_ITEMS ? 2 * FEW_ITEMS - 1 : 7;
    this.slots = new Int32Array(2 * this.mask + 2);
  }

  /** Before a batch of look-ups, the first of which is item `done`: loads their slots, so that the cache misses overlap. */
  prepare(hashes: Int32Array, done: number): void {
    if (this.count < 32768) return;
    // Nearly all keys have been new, so the table goes to its final size in one step.
    if (16 * this.count > 15 * done && this.mask < this.items) this.grow(2 ** Math.ceil(Math.log2(1.34 * this.items)));
    const { slots, mask } = this;
    let touched = 0;
    for (let i = 0; i < hashes.length; i++) touched |= slots[2 * (hashes[i] & mask) + 1];
    this.touched = touched;
  }

  /** Takes a free slot for a new key and returns the key's id. It may replace `slots` and `mask`. */
  add(slot: number, hash: number): number {
    this.slots[2 * slot] = hash;
    this.slots[2 * slot + 1] = ++this.count;
    // A small table is kept nearly empty, because each collision costs a mispredicted branch.
    if ((this.mask < 16384 && this.mask < 2 * (this.items || Infinity) - 1 ? 8 : 1.33) * this.count > this.mask)
      this.grow(4 * (this.mask + 1));
    return this.count - 1;
  }

  private grow(size: number): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(2 * size));
    const mask = (this.mask = slots.length / 2 - 1);
    for (let at = 0; at < old.length; at += 2) {
      if (old[at + 1] === 0) continue;
      let slot = old[at] & mask;
      while (slots[2 * slot + 1] !== 0) slot = (slot + 1) & mask;
      slots[2 * slot] = old[at];
      slots[2 * slot + 1] = old[at + 1];
    }
  }
}
