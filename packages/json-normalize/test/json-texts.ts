import { deepStrictEqual } from 'node:assert';

/** Makes JSON text in every spelling that the grammar allows, and breaks it. */
export class JsonTexts {
  private state: number;
  /** Whether white space may hold line breaks. */
  breaks = true;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  }

  below(bound: number): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return Math.floor(((this.state >>> 0) / 2 ** 32) * bound);
  }

  pick<T>(choices: ArrayLike<T>): T {
    return choices[this.below(choices.length)];
  }

  some<T>(most: number, make: () => T): T[] {
    return Array.from({ length: this.below(most + 1) }, make);
  }

  space(): string {
    return this.below(8) > 0 ? '' : this.pick(this.breaks ? [' ', '\t', '\n', '\r\n', '\n    '] : [' ', '\t', '  ']);
  }

  private digits(most: number): string {
    return this.some(most - 1, () => this.below(10)).join('') + this.below(10);
  }

  number(): string {
    const sign = this.pick(['', '', '-']);
    const edge =
      this.pick([10n ** 9n, 2n ** 31n, 2n ** 32n, 2n ** 53n, 2n ** 63n, 2n ** 64n]) + BigInt(this.below(3) - 1);
    const whole = sign + this.pick([this.below(10), this.below(5000), edge, BigInt(this.digits(22))]);
    if (this.below(3) > 0) return whole;
    const exponent = this.pick('eE') + this.pick(['', '+', '-']) + this.digits(3);
    return whole + this.pick([`.${this.digits(20)}`, exponent, `.${this.digits(3)}${exponent}`]);
  }

  string(): string {
    const plain = [
      'a',
      'word',
      'a longer run of text',
      ' ',
      '!',
      '#',
      'é',
      '杉',
      '😀',
      '\x7f',
      '\ufeff',
      '{',
      ']',
      ',',
      ':',
    ];
    const escaped = ['"', '\\', '/', 'b', 'f', 'n', 'r', 't', 'u0000', 'u0061', 'u00E9', 'u6749', 'ud83d\\uDE00'];
    const piece = (): string => {
      if (this.below(200) === 0) return this.pick(['\\ud83d', '\\ude00']);
      return this.below(4) > 0 ? this.pick(plain) : `\\${this.pick(escaped)}`;
    };
    return `"${this.some(this.pick([1, 1, 6]), piece).join('')}"`;
  }

  private key(): string {
    const keys = [
      'a',
      'b',
      'ab',
      'a.b',
      '\\u0061',
      '',
      'é',
      '__proto__',
      'a longer key',
      'a longer key too',
      'number',
      'text',
    ];
    return this.below(10) > 0 ? `"${this.pick(keys)}"` : this.string();
  }

  value(depth: number): string {
    const kind = this.below(depth > 0 ? 9 : 6);
    if (kind < 3) return this.number();
    if (kind < 5) return this.string();
    if (kind < 6) return this.pick(['true', 'false', 'null']);
    if (kind < 8) return this.object(depth - 1);
    return `[${this.some(4, () => this.space() + this.value(depth - 1) + this.space()).join()}${this.space()}]`;
  }

  object(depth: number = 2): string {
    const member = (): string => {
      const key = this.key();
      const value = key === '"number"' ? this.number() : key === '"text"' ? this.string() : this.value(depth);
      return [key, ':', value, ''].map((token) => this.space() + token).join('');
    };
    return `{${this.some(5, member).join()}${this.space()}}`;
  }

  mutate(text: string): string {
    const characters = [...text];
    const at = this.below(characters.length + 1);
    if (this.below(6) === 0) return characters.slice(0, at).join('');
    const noise = [...'{}[]",:\\ 01-+.eEtfnu/\'\t\x01\x1fé', ...(this.breaks ? '\n' : '')];
    characters.splice(at, this.below(3), ...this.some(2, () => this.pick(noise)));
    return characters.join('');
  }
}

/** `JSON.parse`'s object, null for `null`, and undefined for anything else. */
export function parsedRecord(text: string): object | null | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function rounded(value: unknown): unknown {
  if (typeof value === 'bigint') return Number(value);
  if (Array.isArray(value)) return value.map(rounded);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, rounded(item)]));
}

/** `JSON.parse` rounds big integers and moves keys that are numbers to the front, so neither is compared. */
export function assertLikeParsed(got: [string, unknown[]][], parsed: [string, unknown[]][]): void {
  const ordered = parsed.every(([name]) => !/(^|\.)\d+(\.|$)/.test(name));
  if (ordered) deepStrictEqual(rounded(got), parsed);
  else deepStrictEqual(new Map(rounded(got) as typeof got), new Map(parsed));
}

/** Runs `round` with one seed after another: `quick` times, or for FUZZ_SECONDS seconds starting at SEED. */
export async function fuzz(quick: number, round: (texts: JsonTexts) => unknown): Promise<void> {
  const first = Number(process.env.SEED ?? 1);
  const until = process.env.FUZZ_SECONDS && performance.now() + 1000 * Number(process.env.FUZZ_SECONDS);
  let seed = first;
  for (; until ? performance.now() < until : seed < first + quick; seed++) {
    try {
      await round(new JsonTexts(seed));
    } catch (cause) {
      throw new Error(`Failed with SEED=${seed}`, { cause });
    }
    // Lets the test runner's messages through.
    if (seed % 256 === 0) await new Promise((resolve) => setImmediate(resolve));
  }
  if (until) console.log(`${seed - first} cases`);
}
