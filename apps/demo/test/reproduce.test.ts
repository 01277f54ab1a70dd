import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { frame } from 'blockframe';
import { readFile } from 'blockframe/node';
import { expect, test } from 'vitest';
import { commandFor, outputName, scriptFor } from '../src/reproduce.ts';
import type { History } from '../src/reproduce.ts';
import { FIELDS, USUAL_SETTINGS } from '../src/settings.ts';
import { tableFor } from '../src/worker/table.ts';
import { projectWith } from './replay.ts';

let id = 0;

/** Checks that the script and the command each write the table that the page holds, and no stray file. */
async function reproduced(history: History, content: string | Uint8Array) {
  const { fileName, settings, format } = history;
  const { frame: shown } = await tableFor({ id: id++, file: new File([content], fileName), settings });
  const { folder, runCommand, runScript } = projectWith(fileName, content);
  const out = outputName(fileName, format);
  for (const run of [() => runScript(scriptFor(history)), () => runCommand(commandFor(history))]) {
    await run();
    const written = await readFile(join(folder, out));
    expect(Object.entries(written.dtypes)).toEqual(Object.entries(shown.dtypes));
    expect(written.equals(shown)).toBe(true);
    rmSync(join(folder, out));
  }
  expect(readdirSync(folder).filter((name) => ![fileName, 'node_modules', 'bad-rows.ndjson'].includes(name))).toEqual(
    [],
  );
  return shown;
}

const NAMES = [
  "it's",
  'a,b',
  'x=y',
  '$(touch a)',
  '`touch b`',
  '"q"\\',
  '__proto__',
  '-n',
  '["j',
  'é\n\u001b\u2028',
  '7',
];

test.each(["-it's $(touch c) *.csv", 'two\nlines\u001b é!.csv'])(
  'names stay text, in a file called %j',
  async (fileName) => {
    const content = frame(Object.fromEntries(NAMES.map((name) => [name, [1, 2]]))).toCsv();
    const settings = { fields: {}, dtypes: new Map(NAMES.map((name) => [name, 'float32'])) };
    const history = { fileName, settings, format: 'parquet' } as const;
    const shown = await reproduced(history, content);
    expect(Object.values(shown.dtypes)).toEqual(NAMES.map(() => 'float32'));
    expect((scriptFor(history) + commandFor(history)).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u2028]/u);
  },
);

test('every option means the same in the page, the script and the command', async () => {
  const fields = {
    format: 'csv',
    encoding: 'windows-1252',
    sep: 'Tab',
    decimal: 'Comma',
    thousands: 'Space',
    header: 'None',
    skiprows: '1',
    onBadRow: 'Set aside',
    columns: 'Keep as text',
    dates: 'Keep as text',
    clean: 'Convert',
  };
  const row = 'é\t1 234,5\t2024-01-02\tYes\t"{""a"":1}"\n';
  const text = `title\n${row}${row}1\t2\t3\t4\t5\t6\n`;
  const settings = { fields, dtypes: new Map() };
  const shown = await reproduced({ fileName: 'export.dat', settings, format: 'arrow' }, Buffer.from(text, 'latin1'));
  const values = ['é', 1234.5, '2024-01-02', true, '{"a":1}'];
  expect(shown.toRecords().map(Object.values)).toEqual([values, values]);

  const nested = { fields: { recordPath: 'data,$ items' }, dtypes: new Map() };
  const json = '{"data":{"$ items":[{"a":{"b":1}}]}}';
  const items = await reproduced({ fileName: 'api.json', settings: nested, format: 'parquet' }, json);
  expect(items.toRecords()).toEqual([{ 'a.b': 1 }]);
  expect(Object.keys({ ...fields, ...nested.fields }).sort()).toEqual(FIELDS.map(({ option }) => option).sort());
});

test("the script runs the editor's code as it was typed, without the plugins that were off", async () => {
  const code = 'return JSON.stringify([df.col("n").sum(), typeof df.col("n").rolling, `a\nb`]); // the end';
  const experiment = { code, pluginsOff: ['reducers-bottleneck'] };
  const script = scriptFor({ fileName: 'n.csv', settings: USUAL_SETTINGS, format: 'csv', experiment });
  expect(JSON.parse(await projectWith('n.csv', 'n\n1\n2\n').runScript(script))).toEqual([3, 'undefined', 'a\nb']);
});
