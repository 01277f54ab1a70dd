import { escapeControls } from '@blockframe/core/kit';
import { formatBytes } from '@blockframe/memory-optimizer';
import type { ColumnPlan } from '@blockframe/memory-optimizer';
import type { PrepareReport } from '../prepare/report.ts';
import { colours, withFlags } from './messages.ts';
import { bar, cell, count, table } from './table.ts';

const SHOWN_COLUMNS = 20;
const SHOWN_SUGGESTIONS = 5;
const TOTAL_BAR = 32;
const COLUMN_BAR = 12;

const total = (plans: readonly ColumnPlan[], side: 'before' | 'after'): number =>
  plans.reduce((sum, plan) => sum + plan[side].bytes, 0);

function totals({ bytesRaw, bytesFlattened, bytesAfter, rawColumns, columns }: PrepareReport): string {
  const most = Math.max(bytesRaw, bytesFlattened, bytesAfter);
  const row = (label: string, width: number, bytes: number, paint: (text: string) => string): string[] => [
    label,
    `${count(width)} ${width === 1 ? 'column' : 'columns'}`,
    formatBytes(bytes),
    paint(bar(bytes, most, TOTAL_BAR)),
  ];
  const rows = [
    row('Raw', rawColumns.length, bytesRaw, colours.dim),
    row('Flattened', columns.length, bytesFlattened, colours.dim),
    row('Optimized', columns.length, bytesAfter, colours.green),
  ];
  if (bytesAfter > 0 && bytesRaw >= 1.05 * bytesAfter)
    rows[2][3] += ` ${(bytesRaw / bytesAfter).toFixed(1)}x smaller than raw`;
  return table(rows, 'lrrl');
}

/** The largest columns first, unless all are shown. */
function byColumn({ plan, rawColumns, unpacked }: PrepareReport, all: boolean): string {
  const raw = new Map(rawColumns.map(({ name, bytes }) => [name, formatBytes(bytes)]));
  const cut = !all && plan.columns.length > SHOWN_COLUMNS + 1;
  const sorted = cut ? plan.columns.toSorted((a, b) => b.after.bytes - a.after.bytes) : plan.columns;
  const shown = cut ? sorted.slice(0, SHOWN_COLUMNS) : sorted;
  const rest = sorted.slice(shown.length);
  const most = shown.reduce((largest, { after }) => Math.max(largest, after.bytes), total(rest, 'after'));
  const sizes = (before: number, after: number): string[] => [
    formatBytes(before),
    formatBytes(after),
    colours.green(bar(after, most, COLUMN_BAR)),
  ];
  const rows = [
    ['column', 'dtype', 'storage', 'raw', 'flattened', 'optimized', ''].map(
      (heading) => heading && colours.bold(heading),
    ),
    ...unpacked.map((name) => [cell(name), 'unpacked', '', raw.get(name) ?? '', '', '', '']),
    ...shown.map(({ name, before, after }) => [
      cell(name),
      after.dtype,
      after.storage,
      raw.get(name) ?? '',
      ...sizes(before.bytes, after.bytes),
    ]),
    ...(cut
      ? [[`${count(rest.length)} more (--all)`, '', '', '', ...sizes(total(rest, 'before'), total(rest, 'after'))]]
      : []),
  ];
  return table(rows, 'lllrrrl');
}

function suggestions({ plan, notices }: PrepareReport, all: boolean): string[] {
  const lines = plan.columns
    .filter(({ name }) => !notices.some((notice) => notice.column === name))
    .flatMap(({ name, suggestions }) => suggestions.map((text) => `${cell(name)}: ${escapeControls(withFlags(text))}`));
  const hidden = all ? 0 : Math.max(lines.length - SHOWN_SUGGESTIONS, 0);
  return [...lines.slice(0, lines.length - hidden), ...(hidden > 0 ? [`${hidden} more suggestions (--all)`] : [])];
}

/** Memory raw, flattened and optimized: by column, then in all. */
export function formatReport(report: PrepareReport, all: boolean): string {
  return [byColumn(report, all), suggestions(report, all).join('\n'), totals(report)].filter(Boolean).join('\n\n');
}
