/** A few words, looked up by their bytes. */
export class WordSet {
  private readonly byFirstByte: (Uint8Array[] | undefined)[] = new Array(256).fill(undefined);

  constructor(words: readonly string[]) {
    const encoder = new TextEncoder();
    for (const bytes of words.map((word) => encoder.encode(word))) {
      if (bytes.length > 0) (this.byFirstByte[bytes[0]] ??= []).push(bytes);
    }
  }

  has(bytes: Uint8Array, start: number, end: number): boolean {
    const words = this.byFirstByte[bytes[start]];
    if (!words) return false;
    for (const word of words) {
      if (word.length !== end - start) continue;
      let same = 1;
      while (same < word.length && word[same] === bytes[start + same]) same++;
      if (same === word.length) return true;
    }
    return false;
  }
}

let known: Record<'gaps' | 'trues' | 'falses', WordSet> | undefined;

/** `gaps` mean missing only among numbers, booleans or dates. */
export const knownWords = (): NonNullable<typeof known> =>
  (known ??= {
    gaps: new WordSet(['NA', 'N/A', 'n/a', 'NaN', 'nan', '-NaN', '-nan', 'null', 'NULL', 'None', '<NA>', 'NaT']),
    trues: new WordSet(['true', 'True', 'TRUE']),
    falses: new WordSet(['false', 'False', 'FALSE']),
  });
