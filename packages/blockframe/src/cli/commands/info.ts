import { formatBytes } from '@blockframe/memory-optimizer';
import type { Command } from 'commander';
import { colours, printableJson } from '../messages.ts';
import { readInput } from '../read-input.ts';
import { addReaderFlags } from '../reader-flags.ts';
import { bar, cell, count, nameCell, table } from '../table.ts';

const BAR = 16;

async function run(input: string, flags: Record<string, unknown>): Promise<void> {
  const info = (await readInput(input, flags)).info();
  const { rows, columns, dtypes, bytes } = info;
  if (flags.json) return console.log(printableJson(info, 2));
  const most = columns.reduce((largest, column) => Math.max(largest, column.bytes), 0);
  const byColumn = columns.map((c) => [
    nameCell(c.name),
    cell(c.dtype),
    c.storage,
    count(c.present),
    formatBytes(c.bytes),
    colours.green(bar(c.bytes, most, BAR)),
  ]);
  const byDtype = dtypes.map((usage) => [cell(usage.dtype), count(usage.columns), formatBytes(usage.bytes)]);
  console.log(
    table([[...['column', 'dtype', 'storage', 'present', 'memory'].map(colours.bold), ''], ...byColumn], 'lllrrl'),
  );
  console.log(`\n${table([['dtype', 'columns', 'memory'].map(colours.bold), ...byDtype], 'lrr')}`);
  console.log(`\n${count(rows)} rows x ${count(columns.length)} columns: ${formatBytes(bytes)}`);
}

export function addInfo(program: Command): void {
  const command = program
    .command('info')
    .description("show each column's dtype, storage and memory")
    .argument('<file>', 'a table in any format that prepare takes')
    .option('--json', 'print it as JSON');
  addReaderFlags(command).action(run);
}
