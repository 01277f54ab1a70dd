/**
 * Seeded random numbers (sfc32), the same in every runtime.
 * @example new Random(7).next()
 */
export class Random {
  private readonly state: Int32Array;

  constructor(seed: number) {
    this.state = Int32Array.of(0, seed, Math.floor(seed / 2 ** 32), 1);
    for (let i = 0; i < 12; i++) this.word();
  }

  /** 53 random bits as a number in [0, 1). */
  next(): number {
    return ((this.word() >>> 5) * 2 ** 26 + (this.word() >>> 6)) / 2 ** 53;
  }

  private word(): number {
    const { state } = this;
    const word = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + word;
    return word;
  }
}
