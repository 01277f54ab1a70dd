import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { readFile } from '@blockframe/io/node';
import { buildFrame } from '@blockframe/testing';
import { runJob } from '../src/node.ts';
import { bf } from './engine.ts';
import { expectedGroups, jobCases } from './model.ts';

const jobAt = (name: string) => new URL(`jobs/${name}.ts`, import.meta.url);
const lines = bf.frame({ text: Array.from({ length: 300 }, (_, i) => (i === 155 ? 'stop' : `w${i % 7} w${i % 11}`)) });
const failure = (job: Promise<unknown>) => job.then(() => expect.unreachable()).catch((error) => error);

let folder: string;
let tempDir: string;
const at = (name: string) => join(folder, name);
const count = (options = {}) => runJob(bf, jobAt('count'), lines, { threads: 2, tempDir, ...options });
const counted = async () => (await runJob(bf, jobAt('count'), lines, { executor: 'inline' })).toRecords();

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'jobs-'));
  mkdirSync((tempDir = at('temp')));
});

afterEach(() => {
  const left = readdirSync(tempDir);
  rmSync(folder, { recursive: true });
  expect(left).toEqual([]);
});

test('threads agree with the model, with and without spills', async () => {
  const settings = { groupCols: ['b', 'a'], order: false };
  const tables = jobCases.map(({ table }) => table).filter((table) => table.a.values.length > 12);
  for (const [i, table] of fc.sample(tables, 3).entries()) {
    const df = buildFrame(bf, table).assign({ id: table.a.values.map((_, id) => id) });
    const result = await runJob(bf, jobAt('trace'), df, { threads: 2, tempDir, memoryLimit: [1, '4KB', '1GB'][i] });
    expect(result.toColumns().ids).toEqual(expectedGroups({ table, settings }));
  }
});

test.each([
  ['exit', 'mapper', '1GB'],
  ['crash', 'reducer', 2000],
])('a thread that dies by %s in the %s changes nothing', async (kind, stage, memoryLimit) => {
  const result = await count({ memoryLimit, params: { fault: { kind, stage, once: at('died') } } });
  expect(readdirSync(folder)).toContain('died');
  expect(result.toRecords()).toEqual(await counted());
});

test('a task that kills every thread fails the job', async () => {
  const error = await failure(count({ params: { fault: { kind: 'exit', stage: 'mapper' } } }));
  expect(error).toMatchObject({ code: 'WORKER_DIED', message: expect.stringContaining('exited with code 3') });
});

test('a failure arrives whole, closes every instance and leaves the old output', async () => {
  writeFileSync(at('out.csv'), 'old');
  const error = await failure(
    count({ out: at('out.csv'), params: { log: at('log'), fault: { kind: 'throw', stage: 'mapper' } } }),
  );
  expect(error).toMatchObject({
    code: 'STAGE_FAILED',
    stage: 'mapper',
    batch: 15,
    cause: { name: 'RangeError', code: 'E_STOP' },
  });
  expect(error.cause.stack).toMatch(/jobs\/count\.ts:\d+/);
  const log = readFileSync(at('log'), 'utf8');
  expect(log.split('(').length).toBe(log.split(')').length);
  expect([readdirSync(folder).sort(), readFileSync(at('out.csv'), 'utf8')]).toEqual([
    ['log', 'out.csv', 'temp'],
    'old',
  ]);
});

test('a stage whose memory fits once runs alone, and progress reaches each total', async () => {
  const events = [];
  await count({ memoryLimit: '150MB', params: { log: at('log') }, onProgress: (event) => events.push(event) });
  expect(readFileSync(at('log'), 'utf8')).toMatch(/^(\(\)){2,}$/);
  expect(events).toContainEqual({ stage: 'map', done: 300, total: 300 });
  expect(events.at(-1)).toEqual({ stage: 'reduce', done: 599, total: 599 });
});

test('an abort stops the job', async () => {
  const stop = new AbortController();
  expect(await failure(count({ signal: stop.signal, onProgress: () => stop.abort('enough') }))).toBe('enough');
});

test('files in splits give the values of a whole read', async () => {
  // Only the last row shows that `code` is text and that `size` has fractions.
  const rows = Array.from({ length: 400 }, (_, i) => `${i},${i},"line\n${i}"`);
  const csv = ['code,size,note', ...rows, '007,0.5,x'].join('\n');
  writeFileSync(at('a.csv'), csv);
  writeFileSync(at('b.csv.gz'), gzipSync(csv));
  writeFileSync(at('c.csv'), 'code,size,note\n12,1,y\nbad,row,of,five,fields\n');
  const whole = (await readFile(bf, at('a.csv'))).toRecords();
  const bad = [];
  const readOptions = { onBadRow: ({ line }) => bad.push(line), onNotice: () => undefined };
  await runJob(bf, jobAt('copy'), at('*.csv*'), {
    threads: 2,
    tempDir,
    memoryLimit: '32KB',
    readOptions,
    out: at('out.tsv'),
  });
  expect((await readFile(bf, at('out.tsv'))).toRecords()).toEqual([
    ...whole,
    ...whole,
    { code: '12', size: 1, note: 'y' },
  ]);
  expect(bad).toEqual([3]);
  expect((await runJob(bf, {}, at('b.csv.gz'))).toRecords()).toEqual(whole);
});

test('NDJSON in splits gives the columns and dtypes of a whole read', async () => {
  const records = [...Array.from({ length: 300 }, (_, id) => ({ id, tags: [id] })), { id: 'last', late: true }];
  writeFileSync(at('a.ndjson'), records.map((record) => JSON.stringify(record)).join('\n'));
  writeFileSync(at('empty.ndjson'), '');
  const whole = await readFile(bf, at('a.ndjson'));
  const result = await runJob(bf, jobAt('copy'), at('*.ndjson'), { threads: 2, tempDir, memoryLimit: '32KB' });
  expect([result.dtypes, result.toRecords()]).toEqual([whole.dtypes, whole.toRecords()]);
});

test("a job that names no engine cannot silently lack the caller's methods", async () => {
  writeFileSync(at('job.mjs'), 'export default {};');
  expect((await failure(runJob(bf, at('job.mjs'), lines, { threads: 1, tempDir }))).code).toBe('MISSING_PLUGIN');
});

test('a job anywhere can import our packages and find the files beside it', async () => {
  writeFileSync(at('word.txt'), 'here');
  const source = `
    import { readFileSync } from 'node:fs';
    import { defineJob } from '@blockframe/map-reduce';
    const word: string = readFileSync(new URL('word.txt', import.meta.url), 'utf8');
    export default defineJob({ mapper: () => [{ word }] });`;
  writeFileSync(at('job.ts'), source);
  expect((await runJob(bf, at('job.ts'), lines, { executor: 'inline' })).toRecords()).toEqual([{ word: 'here' }]);
});

test.each([
  ['export default {', /line 1/],
  ['export const job = {};', /export default defineJob/],
  ['throw new Error("no key set");', /no key set/],
])('the module %j is refused with its cause', async (source, message) => {
  writeFileSync(at('job.ts'), source);
  const error = await failure(runJob(bf, at('job.ts'), lines, { threads: 1, tempDir }));
  expect(error).toMatchObject({ code: 'BAD_JOB', message: expect.stringMatching(message) });
});

test('what cannot work is refused', async () => {
  const codeOf = async (...args) => (await failure(runJob(bf, ...args))).code;
  expect(await codeOf({}, lines, { executor: 'threads' })).toBe('BAD_JOB');
  expect(await codeOf({}, at('*.csv'))).toBe('FILE_NOT_FOUND');
  expect(await codeOf({}, lines, { out: at('out.xyz') })).toBe('UNSUPPORTED_FORMAT');
  expect(await codeOf({}, lines, { threads: 2 })).toBe('BAD_OPTION');
  expect(await codeOf({ params: { size: 1 } }, lines, { params: { szie: 2 } })).toBe('BAD_OPTION');
  expect(await codeOf(jobAt('count'), lines, { tempDir: at('absent') })).toBe('FILE_ERROR');
  expect(await codeOf(jobAt('count'), lines, { threads: 1, params: { log: () => 1 } })).toBe('NOT_CLONEABLE');
});

test('a plugin adds an executor', async () => {
  const run = async function* ({ input, options }) {
    yield input.head(options.rows);
  };
  const engine = bf.use({ name: 'sample', executors: { sample: { options: ['rows'], run } } });
  expect((await runJob(engine, {}, lines, { executor: 'sample', rows: 2 })).length).toBe(2);
});
