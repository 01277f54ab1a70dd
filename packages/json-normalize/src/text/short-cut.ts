import { hashWords, MAX_JSON_DEPTH } from '@blockframe/core/kit';
import type { Path, PathTree } from '../paths.ts';
import { KIND_BITS, KIND_MASK, STRING } from './kinds.ts';
import type { Scanner } from './scanner.ts';
import { Fault } from './syntax.ts';
import type { JsonSource } from './syntax.ts';
import type { Tape } from './tape.ts';
import { MOST_DEFERRALS, MOST_PATHS, MOST_TEXT_BYTES, WINDOW_BYTES, WINDOW_ROWS } from './workspace.ts';
import type { Workspace } from './workspace.ts';

/** Documents in one buffer, in order. Document `i` runs from `bounds[stride * i]` to the next number. */
export interface Documents {
  readonly source: JsonSource;
  readonly bounds: Int32Array | Float64Array;
  readonly stride: 1 | 3;
  readonly count: number;
}

/** A field's texts are cached at first sight until it has this many, and then only once they repeat. */
const FEW_TEXTS = 512;
/** Values may fill this share of the cache; the rest is kept for keys. */
const VALUE_SHARE = 0.6;
/** The most documents for which the kernel is rested, after it has refused one time after time. */
const LONGEST_REST = 256;

/** Runs the kernel of assembly/json.ts beside a scanner, and teaches it what the scanner has seen. */
export class ShortCut {
  private readonly workspace: Workspace;
  private readonly scanner: Scanner;
  private readonly tree: PathTree;
  private turn = -1;
  private tape: Tape | undefined;
  private taughtKeys = 0;
  private taughtFields = 0;
  /** The address of the cache's free part. */
  private free = 0;
  private loaded: Documents | undefined;
  private windowFirst = 0;
  private windowEnd = 0;
  /** What turns an offset in the source into an address. */
  private shift = 0;
  private refusals = 0;
  private rest = 0;

  constructor(workspace: Workspace, scanner: Scanner, tree: PathTree) {
    this.workspace = workspace;
    this.scanner = scanner;
    this.tree = tree;
  }

  /** Adds rows for documents `from` up to `to`, and returns the first that it leaves to the scanner. */
  take(documents: Documents, from: number, to: number): number {
    if (this.rest > 0 && this.rest-- > 0) return from;
    this.teach();
    let next = from;
    for (let refused = false; next < to && !refused;) {
      if ((this.loaded !== documents || next >= this.windowEnd) && !this.load(documents, next)) break;
      const count = Math.min(to, this.windowEnd) - next;
      next += this.run(documents, next, count);
      refused = this.workspace.state[2] === 1;
    }
    this.refusals = next > from ? 0 : this.refusals + 1;
    this.rest = Math.min(this.refusals >> 2, LONGEST_REST);
    return next;
  }

  private teach(): void {
    const { workspace, scanner, tree } = this;
    const { kernels, paths, key, arena } = workspace;
    if (this.turn !== workspace.turn || this.tape !== scanner.tape) {
      kernels.reset(paths.byteOffset, workspace.slots.byteOffset, (this.free = arena.byteOffset), hashWords(0, 0));
      this.turn = ++workspace.turn;
      this.tape = scanner.tape;
      this.loaded = undefined;
      this.taughtKeys = this.taughtFields = 0;
    }
    const { keys, keyPaths } = scanner;
    for (; this.taughtKeys < keyPaths.length; this.taughtKeys++) {
      const path = keyPaths[this.taughtKeys];
      if (!path) continue;
      const text = keys.bytes.subarray(keys.offsets[this.taughtKeys], keys.offsets[this.taughtKeys + 1] - 1);
      const full = this.free + 2 * MOST_TEXT_BYTES > arena.byteOffset + arena.length;
      if (full || path.id >= MOST_PATHS || text.length > MOST_TEXT_BYTES) continue;
      key.set(text);
      this.describe(path);
      this.free = kernels.remember(~path.parent!.id, key.byteOffset, text.length, path.id, 0);
    }
    for (; this.taughtFields < tree.attached.length; this.taughtFields++) {
      const path = tree.attached[this.taughtFields];
      this.describe(path);
      this.describe(path.field!.paths[0]);
    }
  }

  /** A field that two paths share gets no tag, since only the scanner can tell when they collide. */
  private describe({ id, field, opens, depth, lists }: Path): void {
    if (id >= MOST_PATHS) return;
    const { paths } = this.workspace;
    paths[4 * id] = 0;
    paths[4 * id + 1] = field?.paths.length === 1 ? field.id << KIND_BITS : -1;
    paths[4 * id + 2] = +(opens && depth < MAX_JSON_DEPTH) | (lists ? 2 : 0) | (field?.interned === false ? 4 : 0);
  }

  /** Copies in the documents from `first` that fit a window, and returns whether any does. */
  private load(documents: Documents, first: number): boolean {
    const { source, bounds, stride, count } = documents;
    const start = bounds[stride * first];
    let end = Math.min(first + WINDOW_ROWS, count);
    for (let fitting = first; fitting < end;) {
      const middle = (fitting + end) >>> 1;
      if (bounds[stride * middle + 1] - start <= WINDOW_BYTES) fitting = middle + 1;
      else end = middle;
    }
    if (end === first) return false;
    const { input } = this.workspace;
    const text = source.bytes.subarray(start, bounds[stride * (end - 1) + 1]);
    input.set(text);
    input[text.length] = 0;
    this.workspace.bounds.set(bounds.subarray(stride * first, stride * (end - 1) + 2));
    this.loaded = documents;
    this.windowFirst = first;
    this.windowEnd = end;
    this.shift = (input.byteOffset - start) | 0;
    return true;
  }

  private run({ source, stride }: Documents, first: number, count: number): number {
    const { kernels, bounds, cells, rowEnds, deferrals, texts, pieces, state } = this.workspace;
    const { tape } = this.scanner;
    const { used } = tape;
    let taken = kernels.take(
      bounds.byteOffset + 4 * stride * (first - this.windowFirst),
      4 * stride,
      count,
      this.shift,
      cells.byteOffset,
      used,
      rowEnds.byteOffset,
      deferrals.byteOffset,
      MOST_DEFERRALS,
      texts.byteOffset,
      pieces.byteOffset,
      state.byteOffset,
    );
    if (taken === 0) return 0;
    tape.copyCells(cells.subarray(0, rowEnds[taken - 1] - used));
    for (let at = 0; at < 4 * state[0]; at += 4) {
      tape.used = used + ((deferrals[at] - cells.byteOffset) >> 2);
      if (this.settle(source, deferrals[at + 1], deferrals[at + 2])) continue;
      taken = deferrals[at + 3] - state[1];
      state[2] = 1;
      break;
    }
    tape.endRows(rowEnds.subarray(0, taken));
    this.keepPieces(used);
    return taken;
  }

  /** Moves to the pool the texts that the kernel kept for the rows that stand, whose cells start at `first`. */
  private keepPieces(first: number): void {
    const { cells, used, pool } = this.scanner.tape;
    const { texts, pieces, state, cells: written } = this.workspace;
    const toCell = first - written.byteOffset / 4;
    let count = state[3];
    while (count > 0 && toCell + pieces[2 * count - 2] / 4 >= used) count--;
    if (count === 0) return;
    const size = pieces[2 * count - 1] - texts.byteOffset;
    pool.reserve(count, size);
    pool.bytes.set(texts.subarray(0, size), pool.used);
    const { offsets, count: firstId } = pool;
    const toOffset = pool.used - texts.byteOffset;
    for (let i = 0; i < count; i++) {
      cells[toCell + (pieces[2 * i] >> 2) + 1] = firstId + i;
      offsets[firstId + i + 1] = toOffset + pieces[2 * i + 1];
    }
    pool.count += count;
  }

  /** Has the scanner write a deferred value over the tape's next cell. False if it is not what the kernel guessed. */
  private settle(source: JsonSource, start: number, end: number): boolean {
    const { scanner, shift } = this;
    const { cells, used, pool } = scanner.tape;
    const owner = cells[used];
    const field = this.tree.fields[owner >> KIND_BITS];
    const fresh = pool.count;
    try {
      if (scanner.scanWhole(source, start - shift, field, field.paths[0].depth) !== end - shift) return false;
    } catch (fault) {
      if (fault instanceof Fault) return false;
      throw fault;
    }
    if (!field.interned) this.describe(field.paths[0]);
    const likely = (cells[used] & KIND_MASK) >= STRING && (cells[used + 1] < fresh || field.distinctTexts < FEW_TEXTS);
    const { kernels, arena } = this.workspace;
    if (likely && end - start <= MOST_TEXT_BYTES && this.free < arena.byteOffset + VALUE_SHARE * arena.length) {
      this.free = kernels.remember(owner, start, end - start, cells[used], cells[used + 1]);
    }
    return true;
  }
}
