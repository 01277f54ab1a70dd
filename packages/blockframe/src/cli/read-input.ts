import { formatOf } from '@blockframe/io';
import { readFile } from '@blockframe/io/node';
import type { Frame } from '../types.ts';
import { withBadRowFile } from './bad-rows.ts';
import { printNotice } from './messages.ts';
import { defined, isDelimited, readerOptions } from './reader-flags.ts';

/** Reads a whole file under the reader's flags, and prints its notices. */
export async function readInput(input: string, flags: Record<string, unknown>): Promise<Frame> {
  const { engine } = await import('../engine.ts');
  const format = (flags.format as string | undefined) ?? formatOf(engine, input);
  const json = format === 'json' || format === 'ndjson';
  return withBadRowFile(flags.onBadRows as string | undefined, { input }, (onBadRow) => {
    const handlers = json || isDelimited(format) ? { onNotice: printNotice, onBadRow } : {};
    return readFile(
      engine,
      input,
      defined({
        ...readerOptions(flags, format),
        ...handlers,
        format,
        errors: json && onBadRow ? 'coerce' : undefined,
      }),
    );
  });
}
