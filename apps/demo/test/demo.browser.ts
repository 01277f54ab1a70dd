import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { frame, prepare, read, sampleEvents } from 'blockframe';
import { readFile } from 'blockframe/node';
import type { BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { serveDemo } from './page.ts';
import { projectWith } from './replay.ts';

const EVENTS = [...sampleEvents({ rows: 2000 })].join('');
const SMALL = 'city,rain\nOslo,763\nLima,16\nOslo,\n';

let demo: Awaited<ReturnType<typeof serveDemo>>;
let page: Page;
let faults: string[];

beforeAll(async () => void (demo = await serveDemo()));
afterAll(() => demo.close());
afterEach(async () => {
  await page.context().close();
  expect(faults).toEqual([]);
});

/** Opens the page. An uncaught error, a dialog, or a request for anything but the page's own files fails the test. */
async function visit(options: BrowserContextOptions = {}) {
  page = await (await demo.browser.newContext(options)).newPage();
  faults = [];
  page.on('pageerror', (error) => faults.push(String(error)));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  page.on('request', (request) => {
    const own =
      request.url().startsWith('blob:') || /^(assets\/.*|icon.svg|)$/.test(request.url().replace(demo.url, ''));
    if (!own) faults.push(request.url());
  });
  await page.goto(demo.url);
}

const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
const region = (name: string) => page.getByRole('region', { name, exact: true });
const show = (name: string) => page.getByRole('tab', { name }).click();
const holds = (locator: Locator, text: string | RegExp) => expect.poll(() => locator.textContent()).toMatch(text);
const rowOf = (row: number) =>
  page
    .getByRole('grid')
    .locator(`[aria-rowindex="${row + 2}"]`)
    .getByRole('gridcell');
const cellsAre = (row: number, cells: string[]) => expect.poll(() => rowOf(row).allTextContents()).toEqual(cells);
const choose = (name: string, content: string | Uint8Array) =>
  page.locator('input[type=file]').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });

async function open(name: string, content: string | Uint8Array) {
  await choose(name, content);
  await page.getByRole('heading', { level: 1, name, exact: true }).waitFor();
}

async function run(code: string) {
  await page.getByRole('textbox', { name: 'Code' }).focus();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(code);
  await page.keyboard.press('ControlOrMeta+Enter');
}

async function downloaded(label: string) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(`Download ${label}`).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

test('the sample goes through the pipeline, into a table that holds only what is in view', async () => {
  await visit();
  await button(/sample/).click();
  await holds(region('Memory at each step'), /11 columns, as read.*with JSON unpacked.*smaller than raw/);
  for (const name of [/^Memory at each step/, /^Memory by column/, /^Blocks/]) {
    await page.getByRole('img', { name }).locator('rect').first().waitFor();
  }
  await holds(page.getByRole('row', { name: /^timestamp/ }), 'ISO 8601');
  await button('timestamp').click();
  await page.getByRole('img', { name: 'Histogram' }).locator('rect').first().waitFor();
  await page.getByRole('grid').press('Control+End');
  await holds(rowOf(199_999).last(), /^(CAVES|FOREST|HARBOUR|NONE)$/);
  await holds(page.getByRole('img', { name: /^Top values/ }), 'FOREST');
  expect(await page.getByRole('gridcell').count()).toBeLessThan(300);
});

test('the last row can be reached in a table taller than a browser allows', async () => {
  await visit();
  await open('long.csv', `n\n${Array.from({ length: 1_200_000 }, (_, i) => i).join('\n')}`);
  await show('Table');
  await cellsAre(0, ['0']);
  await page.getByRole('grid').evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await cellsAre(1_199_999, ['1199999']);
});

test('each format opens, and so does a dropped file', async () => {
  await visit();
  const df = frame({ city: ['Oslo'], rain: [763] });
  const files = {
    'a.json': '[{"city":"Oslo","rain":763}]',
    'a.ndjson': '{"city":"Oslo","rain":763}\n',
    'a.parquet': await df.toParquet(),
    'a.arrow': await df.toArrow(),
    'a.csv.gz': gzipSync(df.toCsv()),
  };
  for (const [name, content] of Object.entries(files)) {
    await open(name, content);
    await show('Table');
    await cellsAre(0, ['Oslo', '763']);
  }
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'dropped.csv'));
    return transfer;
  }, SMALL);
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  await holds(page.getByRole('banner'), 'dropped.csv3 rows');
});

test('a bad file says what is wrong, leaves the open table alone, and can be read another way', async () => {
  await visit();
  await open('good.csv', SMALL);
  for (const [name, content, message] of [
    ['cut.parquet', 'PAR1 and no more', /cut\.parquet.*Parquet/],
    ['book.xlsx', 'PK', 'UNSUPPORTED_FORMAT'],
    ['ragged.csv', 'a,b\n1,2\n3,4,5\n', /EXTRA_FIELDS.*line 3/],
  ] as const) {
    await choose(name, content);
    await holds(page.getByRole('alert'), message);
  }
  await show('Table');
  await cellsAre(0, ['Oslo', '763']);
  await region('Loading failed').getByLabel('Bad rows').selectOption('Set aside');
  await button('Try again').click();
  await holds(region('Notices'), /Line 3.*3,4,5/);
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('HTML in a cell, a column name or a file name stays text in every view', async () => {
  await visit();
  const [name, cell] = ['<img src=x onerror=alert(1)>', '</svg><script>alert(2)</script><u>'];
  await open('<u>.csv', frame({ [name]: [cell, cell] }).toCsv());
  await holds(page.getByRole('img', { name: /^Memory by column/ }), name);
  await page.getByLabel(`Dtype of ${name}`).selectOption('int8');
  await holds(page.getByRole('alert'), cell);
  await page.getByLabel(`Dtype of ${name}`).selectOption('json');
  await page.getByLabel(`Dtype of ${name}`).selectOption('string');
  await page.getByRole('option', { name: 'automatic' }).waitFor({ state: 'attached' });
  await button(name).click();
  await cellsAre(0, [cell]);
  await holds(page.getByRole('img', { name: /^Top values/ }), cell);
  await show('Editor');
  await run('throw new Error(df.col(df.columns[0]).get(0));');
  await holds(page.getByRole('alert'), cell);
  await show('Export');
  await holds(region('Command'), name);
  await holds(region('Script'), name);
  expect(await page.locator('main :is(img, script, u), header u').count()).toBe(0);
});

test('downloads hold the table with its overrides, and the script and the command give the same', async () => {
  await visit();
  await open('events.csv', EVENTS);
  await page.getByLabel('Filter columns').fill('event_code');
  const dtype = page.getByLabel('Dtype of event_code');
  await dtype.selectOption('int8');
  await holds(page.getByRole('alert'), /event_code.*int8.*It stays int16/);
  await dtype.selectOption('float64');
  await holds(dtype, 'automatic');
  await show('Editor');
  await run('return df.col("event_code").sum();');
  const { frame: expected } = await prepare(EVENTS, { optimize: { dtypes: { event_code: 'float64' } } });
  const total = `${expected.col('event_code').sum()}`;
  await holds(region('Result'), total);

  await show('Export');
  expect((await downloaded('CSV')).bytes.toString()).toBe(expected.toCsv());
  for (const label of ['Arrow', 'Parquet']) {
    const { name, bytes } = await downloaded(label);
    const saved = await read(bytes, { name });
    expect([saved.dtypes, saved.equals(expected)]).toEqual([expected.dtypes, true]);
  }
  const [byScript, byCommand] = [projectWith('events.csv', EVENTS), projectWith('events.csv', EVENTS)];
  expect(await byScript.runScript((await region('Script').textContent())!)).toContain(total);
  await byCommand.runCommand((await region('Command').textContent())!);
  for (const { folder } of [byScript, byCommand]) {
    const saved = await readFile(join(folder, 'events.prepared.parquet'));
    expect([saved.dtypes, saved.equals(expected)]).toEqual([expected.dtypes, true]);
  }
});

test('the editor runs its examples, and shows an error under the line that caused it', async () => {
  await visit();
  await open('rain.csv', SMALL);
  await show('Editor');
  for (const [example, cells] of [
    ['Apply', ['16', 'not above']],
    ['Rolling window', ['16', '389.5', '763']],
    ['Map-reduce', ['Oslo', '2', '763']],
  ] as const) {
    await page.getByRole('radio', { name: example }).check();
    await button('Run').click();
    await cellsAre(1, [...cells]);
  }
  for (const [code, line, message] of [
    ['1;\nconst = 2;\n3;', 'const = 2;', 'SyntaxError'],
    ['1;\ndf.col("snow");\n3;', 'df.col("snow");', 'UNKNOWN_COLUMN'],
    ['return df.apply((row) =>\nrow.city.a.b,\n{ axis: 1 });', 'row.city.a.b,', 'CALLBACK_FAILED'],
  ]) {
    await run(code);
    await holds(page.locator('.failed-line + * [role=alert]'), message);
    expect(await page.locator('.failed-line').textContent()).toBe(line);
  }
});

test("the editor's code has no page, and cannot make a request", async () => {
  await visit();
  await open('rain.csv', SMALL);
  await show('Editor');
  await run(`const answer = await fetch("${demo.url}icon.svg").then(() => "sent", () => "blocked");
return answer + " " + typeof document;`);
  await holds(region('Result'), 'blocked undefined');
});

test('cancel ends a runaway loop, while the table keeps working', async () => {
  await visit();
  await open('rain.csv', SMALL);
  await show('Editor');
  const started = page.waitForEvent('worker');
  await run('for (;;);');
  const ended = (await started).waitForEvent('close');
  await holds(region('Result'), 'Running');
  await show('Table');
  await cellsAre(1, ['Lima', '16']);
  await show('Editor');
  await button('Cancel').click();
  await ended;
  await holds(region('Result'), 'Cancelled');
  await run('return `${df.length} rows are left`;');
  await holds(region('Result'), '3 rows are left');
});

test('cancelling a load ends its worker and keeps the open table', async () => {
  await visit();
  await open('rain.csv', SMALL);
  // A worker that is never sent its task keeps the load going until it is cancelled.
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = () => void (Worker.prototype.postMessage = postMessage);
  });
  const started = page.waitForEvent('worker');
  await choose('events.csv', EVENTS);
  const ended = (await started).waitForEvent('close');
  await page.getByRole('progressbar').waitFor();
  await page.keyboard.press('Escape');
  await ended;
  await page.getByRole('progressbar').waitFor({ state: 'detached' });
  await show('Table');
  await cellsAre(0, ['Oslo', '763']);
});

test("the switches change the editor's engine, and the benchmark times every runner", async () => {
  await visit();
  await open('rain.csv', SMALL);
  await show('Plugins');
  const plugin = (name: string) => page.getByRole('switch', { name, exact: true });
  await holds(region('Plugins'), /simd\.total.*Rolling methods/);
  await plugin('nanops').uncheck();
  await holds(region('Plugins'), 'does not exist');
  await plugin('relational').check();
  await holds(region('Plugins'), 'plain.total');
  expect(await plugin('reducers-bottleneck').isChecked()).toBe(false);
  await button('Run benchmark').click();
  await holds(page.getByRole('img', { name: /^SIMD against/ }), /sum: SIMDsum: plain.*\d [mµ]?s/);
  await holds(page.getByRole('img', { name: /^apply against/ }), /values: apply.*loop.*\d [mµ]?s/);
  await show('Editor');
  await run('return df.col("rain").rolling(2);');
  await holds(page.getByRole('alert'), 'rolling is not a function');
});

test('the keyboard alone opens a file, moves through the table, runs code and downloads', async () => {
  await visit();
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const chooser = page.waitForEvent('filechooser');
  await button('Choose a file').waitFor();
  await press('Tab', 'Tab', 'Enter');
  await (await chooser).setFiles({ name: 'rain.csv', mimeType: 'text/csv', buffer: Buffer.from(SMALL) });
  await holds(page.locator('[role=tab]:focus'), 'Pipeline');
  await press('ArrowRight');
  await cellsAre(0, ['Oslo', '763']);
  await press('Tab', 'ArrowDown', 'ArrowRight');
  await holds(page.getByRole('gridcell', { selected: true }), '16');
  await holds(page.getByRole('complementary'), /Gaps1 · 33.3%.*mean389.5/s);
  await press('Shift+Tab', 'ArrowRight');
  await page.getByRole('textbox', { name: 'Code' }).waitFor();
  await press('Tab', 'Tab', 'Tab', 'Enter');
  await cellsAre(0, ['763', 'above the mean']);
  await press('Shift+Tab', 'Shift+Tab', 'Shift+Tab', 'End');
  await region('Download').waitFor();
  const download = page.waitForEvent('download');
  await press('Tab', 'Enter');
  expect((await download).suggestedFilename()).toBe('rain.prepared.parquet');
});

test('at phone width no view is wider than the screen', async () => {
  await visit({ viewport: { width: 320, height: 640 }, hasTouch: true });
  const widthOfPage = () => page.evaluate(() => document.documentElement.scrollWidth);
  await button('Choose a file').waitFor();
  expect(await widthOfPage()).toBe(320);
  await open(`${'long_'.repeat(20)}.csv`, EVENTS.replace('player_id', 'player'.repeat(20)));
  for (const [tab, ready] of [
    ['Pipeline', '.chart rect'],
    ['Table', '.profile rect'],
    ['Editor', '.cm-line'],
    ['Plugins', '[role=switch]'],
    ['Export', 'pre'],
  ]) {
    await show(tab);
    await page.getByRole('tabpanel').locator(ready).first().waitFor();
    expect([tab, await widthOfPage()]).toEqual([tab, 320]);
  }
});

test('the theme follows the system until it is switched, and the switch is remembered', async () => {
  await visit({ colorScheme: 'dark' });
  const toggle = button('Switch between light and dark');
  const isDark = async () => {
    await toggle.waitFor();
    return page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128);
  };
  expect(await isDark()).toBe(true);
  await toggle.click();
  expect(await isDark()).toBe(false);
  await page.reload();
  expect(await isDark()).toBe(false);
});
