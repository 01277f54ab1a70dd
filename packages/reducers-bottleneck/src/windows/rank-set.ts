const lowestBit = (word: number): number => 31 - Math.clz32(word & -word);

/**
 * A set of small integers as a bitmap. Each level above marks the words of the one below that are not empty,
 * so a neighbour is found in a few steps however far away it is.
 */
export class RankSet {
  private readonly words: Int32Array;
  private readonly above: RankSet | null;

  constructor(size: number) {
    this.words = new Int32Array((size >>> 5) + 1);
    this.above = this.words.length > 64 ? new RankSet(this.words.length) : null;
  }

  add(member: number): void {
    this.words[member >>> 5] |= 1 << member;
    this.above?.add(member >>> 5);
  }

  remove(member: number): void {
    const word = (this.words[member >>> 5] &= ~(1 << member));
    if (this.above && word === 0) this.above.remove(member >>> 5);
  }

  /** The least member from `from` on, which must exist. */
  atOrAfter(from: number): number {
    const { words } = this;
    let at = from >>> 5;
    const rest = words[at] & (-1 << from);
    if (rest !== 0) return (at << 5) + lowestBit(rest);
    if (this.above) at = this.above.atOrAfter(at + 1);
    else while (words[++at] === 0);
    return (at << 5) + lowestBit(words[at]);
  }

  /** The greatest member below `from`, which must exist. */
  before(from: number): number {
    const { words } = this;
    let at = from >>> 5;
    const rest = words[at] & ~(-1 << from);
    if (rest !== 0) return (at << 5) + 31 - Math.clz32(rest);
    if (this.above) at = this.above.before(at);
    else while (words[--at] === 0);
    return (at << 5) + 31 - Math.clz32(words[at]);
  }
}
