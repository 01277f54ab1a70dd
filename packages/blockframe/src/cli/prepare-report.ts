import { escapeControls } from '@blockframe/core/kit';
import { formatBytes } from '@blockframe/memory-optimizer';
import type { ColumnPlan } from '@blockframe/memory-optimizer';
import type { PrepareReport } from '../prepare/report.ts';
import { colours, withFlags } from './messages.ts';
import { bar, count, lineWidth, nameCell, table } from './table.ts';

const SHOWN_COLUMNS = 20;
const SHOWN_SUGGESTIONS = 5;
const TOTAL_BAR = 32;
const COLUMN_BAR = 16;
const LEAST_BAR = 6;
const LEAST_NAME = 16;
/** What the totals take beside their bars and ratio, and a column's dtype and three sizes with their margins. */
const TOTAL_WIDTH = 38;
const SIZES_WIDTH = 48;
const STORAGE_WIDTH = 12;

const clamp = (value: number, least: number, most: number): number =>
  Math.max(least, Math.min(Math.floor(value), most));

const total = (plans: readonly ColumnPlan[], side: 'before' | 'after'): number =>
  plans.reduce((sum, plan) => sum + plan[side].bytes, 0);

function totals({ bytesRaw, bytesFlattened, bytesAfter, rawColumns, columns }: PrepareReport, line: number): string {
  const most = Math.max(bytesRaw, bytesFlattened, bytesAfter);
  const shrank = bytesAfter > 0 && bytesRaw >= 1.05 * bytesAfter;
  const ratio = shrank ? ` ${(bytesRaw / bytesAfter).toFixed(1)}x smaller than raw` : '';
  const room = line - TOTAL_WIDTH;
  const barWidth = clamp(shrank ? Math.min(room, ((room - ratio.length) * most) / bytesAfter) : room, 1, TOTAL_BAR);
  const row = (label: string, width: number, bytes: number, paint: (text: string) => string): string[] => [
    label,
    `${count(width)} ${width === 1 ? 'column' : 'columns'}`,
    formatBytes(bytes),
    paint(bar(bytes, most, barWidth)),
  ];
  const rows = [
    row('Raw', rawColumns.length, bytesRaw, colours.dim),
    row('Flattened', columns.length, bytesFlattened, colours.dim),
    row('Optimized', columns.length, bytesAfter, colours.green),
  ];
  if (shrank) rows[2][3] += colours.bold(ratio);
  return table(rows, 'lrrl');
}

/** The largest columns first, unless all are shown. A narrow line loses the storage, then the middle of names. */
function byColumn({ plan, rawColumns, unpacked }: PrepareReport, all: boolean, line: number): string {
  const raw = new Map(rawColumns.map(({ name, bytes }) => [name, formatBytes(bytes)]));
  const cut = !all && plan.columns.length > SHOWN_COLUMNS + 1;
  const sorted = cut ? plan.columns.toSorted((a, b) => b.after.bytes - a.after.bytes) : plan.columns;
  const shown = cut ? sorted.slice(0, SHOWN_COLUMNS) : sorted;
  const rest = sorted.slice(shown.length);
  const most = shown.reduce((largest, { after }) => Math.max(largest, after.bytes), total(rest, 'after'));
  const names = [...unpacked, ...shown.map(({ name }) => name)];
  const wanted = names.reduce(
    (longest, name) => Math.max(longest, nameCell(name).length),
    cut ? LEAST_NAME : 'column'.length,
  );
  const hasStorage = wanted + SIZES_WIDTH + STORAGE_WIDTH + LEAST_BAR <= line;
  const room = line - SIZES_WIDTH - (hasStorage ? STORAGE_WIDTH : 0);
  const nameWidth = Math.min(wanted, Math.max(room - LEAST_BAR, LEAST_NAME));
  const barWidth = clamp(room - nameWidth, 1, COLUMN_BAR);
  const sizes = (before: number, after: number): string[] => [
    formatBytes(before),
    formatBytes(after),
    colours.green(bar(after, most, barWidth)),
  ];
  const rows = [
    ['column', 'dtype', 'storage', 'raw', 'flattened', 'optimized', ''].map(
      (heading) => heading && colours.bold(heading),
    ),
    ...unpacked.map((name) => [
      nameCell(name, nameWidth),
      colours.dim('unpacked'),
      '',
      raw.get(name) ?? '',
      '',
      '',
      '',
    ]),
    ...shown.map(({ name, before, after }) => [
      nameCell(name, nameWidth),
      colours.cyan(after.dtype),
      colours.dim(after.storage),
      raw.get(name) ?? '',
      ...sizes(before.bytes, after.bytes),
    ]),
    ...(cut
      ? [[`${count(rest.length)} more (--all)`, '', '', '', ...sizes(total(rest, 'before'), total(rest, 'after'))]]
      : []),
  ];
  return hasStorage
    ? table(rows, 'lllrrrl')
    : table(
        rows.map((row) => row.toSpliced(2, 1)),
        'llrrrl',
      );
}

function suggestions({ plan, notices }: PrepareReport, all: boolean): string[] {
  const lines = plan.columns
    .filter(({ name }) => !notices.some((notice) => notice.column === name))
    .flatMap(({ name, suggestions }) =>
      suggestions.map((text) => `${nameCell(name)}: ${escapeControls(withFlags(text))}`),
    );
  const hidden = all ? 0 : Math.max(lines.length - SHOWN_SUGGESTIONS, 0);
  return [...lines.slice(0, lines.length - hidden), ...(hidden > 0 ? [`${hidden} more suggestions (--all)`] : [])];
}

/** Memory raw, flattened and optimized: by column, then in all. */
export function formatReport(report: PrepareReport, all: boolean, line: number = lineWidth()): string {
  const columns = report.columns.length > 0 ? byColumn(report, all, line) : '';
  return [columns, suggestions(report, all).join('\n'), totals(report, line)].filter(Boolean).join('\n\n');
}
