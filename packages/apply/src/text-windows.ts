// Feeds text to the kernels of assembly/text.ts, a cache-sized window at a time.
import { textWindow } from '@blockframe/core/kit';
import type { Text } from '@blockframe/core/kit';
import { TextWriter } from './text-writer.ts';
import { OUTPUT_BYTES, WINDOW_VALUES } from './workspace.ts';
import type { Workspace } from './workspace.ts';

const WINDOW_BYTES = 1 << 15;

/** Loads each window and calls `visit`. False if that gives up, or if a value grown by `growth` would not fit. */
export function eachWindow(
  work: Workspace,
  text: Text,
  visit: (first: number, count: number, size: number) => boolean,
  growth: number = 1,
): boolean {
  const longest = Math.min(work.input.length, OUTPUT_BYTES / growth);
  const most = Math.min(WINDOW_BYTES, longest);
  for (let first = 0; first < text.length;) {
    const { bytes, offsets } = textWindow(text, first, WINDOW_VALUES, most);
    if (bytes.length > longest) return false;
    work.input.set(bytes);
    work.offsets.set(offsets);
    if (!visit(first, offsets.length - 1, bytes.length)) return false;
    first += offsets.length - 1;
  }
  return true;
}

/** The text that `kernel` makes of each window. Undefined if it returns -1, or a value is too long for it. */
export function rewriteText(
  work: Workspace,
  text: Text,
  kernel: (count: number, shift: number) => number,
  growth?: number,
): Text | undefined {
  const writer = new TextWriter(text.length);
  const visit = (_: number, count: number): boolean => {
    const size = kernel(count, writer.used);
    if (size >= 0) writer.append(work.output.subarray(0, size), work.results.subarray(0, count));
    return size >= 0;
  };
  return eachWindow(work, text, visit, growth) ? writer.finish() : undefined;
}
