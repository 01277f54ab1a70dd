// Neighbouring windows share most of their values. A tile of windows sorts what all of them share, and drops the
// values that cannot be any one's median; each half of the tile merges in what it alone shares, and so on down to
// single windows. The comparisons depend only on the window's length, so they run on many tiles at once, with no branch.

/** A value on its way through the network. The first wires are a tile's rows. */
type Wire = number;

interface Comparison {
  readonly a: Wire;
  readonly b: Wire;
  /** The wire after this one takes the greater. */
  readonly lesser: Wire;
}

/** What assembly/windows/median.ts runs. */
export interface MedianNetwork {
  /** The number of windows in a tile. */
  readonly tile: number;
  /** For each window the slots of its three middle values, then for each comparison its four slots. */
  readonly slots: Int32Array;
}

function everyNth(wires: Wire[], first: number, step: number): Wire[] {
  const taken: Wire[] = [];
  for (let i = first; i < wires.length; i += step) taken.push(wires[i]);
  return taken;
}

class Sorter {
  /** No comparison waits for another of its own stage, so the processor can overlap them. */
  readonly stages: Comparison[][] = [];
  /** For each wire, the first stage that can read it. */
  readonly readyAt: number[];
  private readonly ranges = new Map<number, Wire[]>();

  constructor(rows: number) {
    this.readyAt = new Array<number>(rows).fill(0);
  }

  /** Appends the lesser and the greater to `into`. */
  private compare(a: Wire, b: Wire, into: Wire[]): Wire[] {
    const stage = Math.max(this.readyAt[a], this.readyAt[b]);
    const lesser = this.readyAt.push(stage + 1, stage + 1) - 2;
    (this.stages[stage] ??= []).push({ a, b, lesser });
    into.push(lesser, lesser + 1);
    return into;
  }

  /** Batcher's odd-even merge, of the wires from `first` on in steps of `step`. */
  merge(a: Wire[], b: Wire[], first: number = 0, step: number = 1): Wire[] {
    if (first >= a.length || first >= b.length) return everyNth(first < a.length ? a : b, first, step);
    if (first + step >= Math.max(a.length, b.length)) return this.compare(a[first], b[first], []);
    const evens = this.merge(a, b, first, 2 * step);
    const odds = this.merge(a, b, first + step, 2 * step);
    const merged = [evens[0]];
    const pairs = Math.min(odds.length, evens.length - 1);
    for (let i = 0; i < pairs; i++) this.compare(odds[i], evens[i + 1], merged);
    if (pairs < odds.length) merged.push(odds[pairs]);
    if (pairs + 1 < evens.length) merged.push(evens[pairs + 1]);
    return merged;
  }

  /** No range of rows is sorted twice. */
  sortRows(start: number, end: number): Wire[] {
    if (end - start === 1) return [start];
    const key = (start << 16) | end;
    const middle = (start + end) >> 1;
    if (!this.ranges.has(key))
      this.ranges.set(key, this.merge(this.sortRows(start, middle), this.sortRows(middle, end)));
    return this.ranges.get(key)!;
  }
}

/** The wires of the middle values of each window of a tile. An even window has two, and repeats the second. */
function findMiddles(sorter: Sorter, window: number, tile: number): Wire[] {
  const lowest = (window - 2) >> 1;
  const highest = (window + 1) >> 1;
  const middles: Wire[] = [];
  // `shared` is what the `count` windows from `first` on have in common, in order and less the `dropped` least values.
  const narrow = (first: number, count: number, shared: Wire[], dropped: number): void => {
    const tooLow = Math.max(lowest - (count - 1), dropped);
    const kept = shared.slice(tooLow - dropped, highest + 1 - dropped);
    if (count === 1) return void middles.push(kept[0], kept[1], kept.at(-1)!);
    const half = count / 2;
    narrow(first, half, sorter.merge(kept, sorter.sortRows(first + half - 1, first + count - 1)), tooLow);
    narrow(first + half, half, sorter.merge(kept, sorter.sortRows(first + window, first + window + half)), tooLow);
  };
  narrow(0, tile, sorter.sortRows(tile - 1, window), 0);
  return middles;
}

/** Leaves out the comparisons that no middle depends on, and gives the slot of a spent wire to the next new one. */
function assignSlots({ stages, readyAt }: Sorter, rows: number, middles: Wire[]): number[] {
  const uses = new Int32Array(readyAt.length);
  for (const wire of middles) uses[wire]++;
  const needed: Comparison[] = [];
  for (const comparison of stages.flat().reverse()) {
    if (uses[comparison.lesser] + uses[comparison.lesser + 1] === 0) continue;
    uses[comparison.a]++;
    uses[comparison.b]++;
    needed.push(comparison);
  }
  const slotOf = uses.map((_, wire) => wire);
  const unread = rows;
  const free: number[] = [];
  let fresh = unread + 1;
  const program: number[] = [];
  for (const { a, b, lesser } of needed.reverse()) {
    const greater = lesser + 1;
    if (--uses[a] === 0) free.push(slotOf[a]);
    if (--uses[b] === 0) free.push(slotOf[b]);
    slotOf[lesser] = uses[lesser] === 0 ? unread : (free.pop() ?? fresh++);
    slotOf[greater] = uses[greater] === 0 ? unread : (free.pop() ?? fresh++);
    program.push(slotOf[a], slotOf[b], slotOf[lesser], slotOf[greater]);
  }
  return middles.map((wire) => slotOf[wire]).concat(program);
}

const NETWORKS_KEPT = 8;
const networks = /* @__PURE__ */ new Map<number, MedianNetwork>();

/** The network for a window of two rows or more. Those of the last few lengths are kept. */
export function medianNetwork(window: number): MedianNetwork {
  if (!networks.has(window)) {
    const tile = 2 ** Math.floor(Math.log2(window));
    const rows = tile + window - 1;
    const sorter = new Sorter(rows);
    const slots = Int32Array.from(assignSlots(sorter, rows, findMiddles(sorter, window, tile)));
    if (networks.size === NETWORKS_KEPT) networks.delete(networks.keys().next().value!);
    networks.set(window, { tile, slots });
  }
  return networks.get(window)!;
}
