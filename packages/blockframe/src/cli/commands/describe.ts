import { isMissing, stringifyJson } from '@blockframe/core/kit';
import type { Command } from 'commander';
import type { Frame } from '../../types.ts';
import { colours, printableJson } from '../messages.ts';
import { readInput } from '../read-input.ts';
import { addReaderFlags } from '../reader-flags.ts';
import { cell, nameCell, table } from '../table.ts';

type Description = Record<string, unknown>;

const MEASURES = ['count', 'mean', 'std', 'min', '25%', '50%', '75%', 'max'];
const DATES = ['count', 'min', '50%', 'max'];
const LABELS = ['count', 'unique', 'freq', 'top'];

function describeColumn(df: Frame, column: string): Description {
  const statistics = df.col(column).describe();
  const values = statistics.toArray();
  return { column, ...Object.fromEntries(statistics.index.toArray().map((name, i) => [name, values[i]])) };
}

function show(value: unknown): string {
  if (isMissing(value)) return '';
  if (value instanceof Date) return value.toISOString();
  if (typeof value === 'number' && !Number.isInteger(value))
    return String(Number(Math.abs(value) < 1e5 ? value.toPrecision(6) : value.toFixed(1)));
  return cell(typeof value === 'object' ? (stringifyJson(value) ?? String(value)) : String(value));
}

/** A column of the file is a row here, since files are often wider than terminals. */
function section(descriptions: readonly Description[], statistics: readonly string[]): string[] {
  if (descriptions.length === 0) return [];
  const names = ['column', ...statistics];
  const rows = descriptions.map((description) => [
    nameCell(String(description.column)),
    ...statistics.map((name) => show(description[name])),
  ]);
  return [
    table(
      [names.map(colours.bold), ...rows],
      names.map((name) => (name === 'column' || name === 'top' ? 'l' : 'r')).join(''),
    ),
  ];
}

async function run(input: string, flags: Record<string, unknown>): Promise<void> {
  const df = await readInput(input, flags);
  const all = df.columns.map((column) => describeColumn(df, column));
  if (flags.json) return console.log(printableJson(all, 2));
  const sections = [
    ...section(
      all.filter((found) => 'std' in found),
      MEASURES,
    ),
    ...section(
      all.filter((found) => 'mean' in found && !('std' in found)),
      DATES,
    ),
    ...section(
      all.filter((found) => 'top' in found),
      LABELS,
    ),
  ];
  console.log(sections.join('\n\n'));
}

export function addDescribe(program: Command): void {
  const command = program
    .command('describe')
    .description('show summary statistics of each column')
    .argument('<file>', 'a table in any format that prepare takes')
    .option('--json', 'print them as JSON');
  addReaderFlags(command).action(run);
}
