import { boundedCache } from './bounded-cache.ts';
import type { Callback } from './callback.ts';
import { findProofs } from './proofs.ts';
import type { Proofs } from './proofs.ts';

/** The names next to each `%`, as in `row.a % row.b`. */
const REMAINDER = /(\w{1,64})\W{0,4}%\W{0,4}(?:\w+\.)?(\w*)/g;

/** What is known about the functions that have one source text. */
export class Source {
  /** The rows that they have been called for, which decide whether parsing and compiling will pay. */
  rows = 0;
  readonly text: string;
  private proved: Proofs | undefined;

  constructor(text: string) {
    this.text = text;
  }

  get proofs(): Proofs {
    return (this.proved ??= findProofs(this.text));
  }

  /** The names that they seem to take a remainder of or by. It is only a guess, on which no result depends. */
  remainderOperands(): string[] {
    return this.text.includes('%') ? [...this.text.matchAll(REMAINDER)].flatMap((match) => match.slice(1)) : [];
  }
}

const cachedSource = /* @__PURE__ */ boundedCache<Source>(256);

export function sourceOf(callback: Callback): Source {
  // Not `callback.toString()`, which a function can override.
  const text = Function.prototype.toString.call(callback);
  return cachedSource(text, () => new Source(text));
}
