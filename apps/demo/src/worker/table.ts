import { prepare } from 'blockframe';
import type { Prepared, SetAside } from 'blockframe';
import { counted, keepStart } from '../format.ts';
import { optionsOf } from '../settings.ts';
import type { Recipe, Report } from './protocol.ts';

const MOST_BAD_ROWS = 20;

export interface Table extends Prepared {
  readonly milliseconds: number;
  readonly firstBadRows: readonly SetAside[];
}

let current: { id: number; table: Table } | undefined;

/** The recipe's table, which is made unless this worker already holds it. */
export async function tableFor({ id, file, settings }: Recipe, report?: Report): Promise<Table> {
  if (current?.id === id) return current.table;
  current = undefined;
  const { onBadRow, ...options } = optionsOf(file.name, settings);
  const firstBadRows: SetAside[] = [];
  const keep = (bad: SetAside): void => {
    if (firstBadRows.length < MOST_BAD_ROWS) firstBadRows.push({ ...bad, text: keepStart(bad.text, 200) });
  };
  report?.({ label: 'Reading', fraction: 0 });
  const started = performance.now();
  const prepared = await prepare(file, {
    ...options,
    onBadRow: onBadRow && keep,
    // The report lists the notices too.
    onNotice: () => undefined,
    onProgress: ({ fraction, rows }) =>
      report?.({ label: `Read ${counted(rows, 'row')}`, fraction: Number.isNaN(fraction) ? undefined : fraction }),
  });
  current = { id, table: { ...prepared, firstBadRows, milliseconds: performance.now() - started } };
  return current.table;
}
