import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { concat, frame, sampleEvents } from 'blockframe';
import { readFile, runJob, sparkExecutor, writeFile } from 'blockframe/node';
import { startCluster, until } from './cluster.ts';

const PREFIX = process.env.BLOCKFRAME_SPARK!;
const COMMAND = fileURLToPath(new URL('../../blockframe/dist/cli.js', import.meta.url));
const WORDS = ['plain', 'two\nlines', 'cr\rlf\r\n', 'naïve', '日本語', '😀', '\\N', 'tab\t', '\x01', '\0', '"', ''];

let cluster: Awaited<ReturnType<typeof startCluster>>;
let folder: string;

beforeAll(async () => void (cluster = await startCluster(PREFIX)));
afterAll(() => cluster?.stop());
beforeEach(() => void (folder = mkdtempSync(join(cluster.folder, 'test-'))));

const at = (name: string) => join(folder, name);
const saved = (name: string, content: string | Uint8Array) => (writeFileSync(at(name), content), at(name));
const jobAt = (name: string) => fileURLToPath(new URL(`jobs/${name}.ts`, import.meta.url));
const failure = (job: Promise<unknown>) =>
  job.then(
    () => expect.unreachable(),
    (error) => error,
  );
const inline = (job: string, input, options = {}) => runJob(jobAt(job), input, { executor: 'inline', ...options });
const onSpark = (job: string, input, options = {}) =>
  runJob(jobAt(job), input, { executor: sparkExecutor, spark: cluster.url, connectTimeout: 600_000, ...options });

function expectSame(actual, expected) {
  expect(Object.entries(actual.dtypes)).toEqual(Object.entries(expected.dtypes));
  expect(actual.index).toEqual(expected.index);
  expect(actual.toColumns()).toEqual(expected.toColumns());
}

/** Most of its line breaks are inside quotes, and some of those lines look like records. */
const sentences = (rows: number) =>
  frame({
    text: Array.from({ length: rows }, (_, i) =>
      i % 101 === 0 ? null : `${WORDS[i % 12]} \n7,"w${i % 7}"\n\n ${WORDS[i % 11]} ${'long\n'.repeat(i % 30)}`,
    ),
    id: Array.from({ length: rows }, (_, i) => (i === rows - 1 ? 0.5 : i)),
  });
const few = frame({ text: ['go on', 'stop', 'go'] });

/** The executor and the script of each task that has come to a gate. */
const arrivals = (stage: string) =>
  (existsSync(at(stage)) ? readFileSync(at(stage), 'utf8') : '')
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' ').map(Number));

test('files of every format give the values that they give here', async () => {
  const df = sentences(14_000);
  mkdirSync(at('parts'));
  await writeFile(at('parts/b.parquet'), df.head(50));
  await writeFile(at('parts/a.parquet'), df.tail(50));
  const paths = [
    saved('excel.csv', `\ufeff${df.toCsv({ sep: ';', decimal: ',' })}last;2`),
    at('parts/*.parquet'),
    saved('lines.ndjson', `${df.toNdjson()}{"text":"x","more":[12345678901234567890]}\n`),
    saved('small.csv.gz', gzipSync(df.head(20).toCsv())),
    saved('list.json', df.head(20).toJson()),
  ];
  expectSame(await onSpark('copy', paths, { splitSize: '1MB' }), await inline('copy', paths));
});

test('the cluster writes Parquet to a new folder', async () => {
  const df = frame(
    {
      'a `b` ${c}': ['x\ny', null, '\\N'],
      big: [2n ** 63n - 1n, null, 1n],
      real: [-0, 0.1 + 0.2, -Infinity],
      small: [1, null, -128],
      yes: [true, null, false],
      when: [new Date(1_700_000_000_123), null, new Date(-1)],
    },
    { dtypes: { small: 'int8' } },
  );
  const path = at("o'ut [1]");
  expect((await onSpark('copy', df, { clusterOut: path })).toRecords()).toEqual([{ path, rows: 3 }]);
  const parts = readdirSync(path).filter((name) => name.endsWith('.parquet'));
  const back = concat(await Promise.all(parts.map((name) => readFile(join(path, name)))));
  expect(back.toColumns()).toEqual({ ...df.toColumns(), __index_level_0__: [0, 1, 2] });
  expect((await failure(onSpark('copy', df, { clusterOut: path }))).code).toBe('FILE_EXISTS');
});

test("an exception reaches the caller with its message, fields and the job's own stack", async () => {
  const error = await failure(
    onSpark('words', few, { params: { fault: 'throw' }, partitions: 1, out: at('out.parquet') }),
  );
  expect(error).toMatchObject({ code: 'STAGE_FAILED', stage: 'reducer', key: ['stop'] });
  expect(error.cause).toMatchObject({
    name: 'RangeError',
    code: 'E_STOP',
    message: `no stopping\n${'é'.repeat(5000)}`,
  });
  expect(error.cause.stack).toMatch(/at refuseStop \(.*words\.ts:6:/);
  expect(readdirSync(folder)).toEqual([]);
});

test('a job that exits with the status 0 has failed', async () => {
  expect((await failure(onSpark('words', few, { params: { fault: 'exit' } }))).code).toBe('SPARK_FAILED');
});

test('workers without Node, a missing file and a wrong token give clear errors and no output', async () => {
  const noNode = await failure(onSpark('words', few, { node: 'no such node', clusterOut: at('folder') }));
  expect(noNode).toMatchObject({ code: 'SPARK_NO_NODE', message: expect.stringContaining('"no such node"') });
  const out = at('out.parquet');
  expect((await failure(onSpark('words', at('*.csv'), { out }))).code).toBe('FILE_NOT_FOUND');
  expect((await failure(onSpark('words', few, { token: 'wrong', out }))).code).toBe('SPARK_REFUSED');
  expect(readdirSync(folder)).toEqual([]);
});

test('a noisy job runs over TLS, with a Node whose path needs quoting', async () => {
  const [key, cert] = [at('key.pem'), at('cert.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync(join(PREFIX, 'bin/openssl'), [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' });
  const proxy = createServer({ key: readFileSync(key), cert: readFileSync(cert), ALPNProtocols: ['h2'] }, (outer) => {
    const inner = connect(cluster.port, '127.0.0.1').on('error', () => outer.destroy());
    outer
      .on('error', () => inner.destroy())
      .pipe(inner)
      .pipe(outer);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  try {
    const spark = `sc://127.0.0.1:${(proxy.address() as AddressInfo).port}/;use_ssl=true;token=${cluster.token}`;
    const untrusted = await failure(onSpark('words', few, { spark }));
    expect(untrusted).toMatchObject({ code: 'SPARK_UNREACHABLE', message: expect.stringMatching(/self.signed/) });
    const node = at(`n'o "d\\e" $HOME \${x} \`;é\``);
    symlinkSync(process.execPath, node);
    const options = { spark, ca: readFileSync(cert), node, partitions: 2, params: { fault: 'noise' } };
    expectSame(await onSpark('words', few, options), await inline('words', few));
  } finally {
    proxy.close();
  }
});

test('an empty frame gives what it gives inline', async () => {
  expectSame(await onSpark('ordered', few.head(0), { partitions: 2 }), await inline('ordered', few.head(0)));
});

test('Ctrl-C frees the cores of a stuck job, and the next command gets them', async () => {
  const df = sentences(100);
  await writeFile(at('in.parquet'), df);
  const start = (...flags: string[]) => {
    const args = ['map-reduce', jobAt('words'), at('in.parquet'), '--spark', cluster.url, '--out', at('out.parquet')];
    return spawn(process.execPath, [COMMAND, ...args, ...flags], { stdio: ['ignore', 'ignore', 'inherit'] });
  };

  const stuck = start('--partitions', '5', '--params', JSON.stringify({ gates: folder }));
  const ended = once(stuck, 'exit');
  await until('both cores to be stuck', () => stuck.exitCode !== null || arrivals('reduce').length >= 2);
  stuck.kill('SIGINT');
  expect(await ended).toEqual([null, 'SIGINT']);
  expect(readdirSync(folder).sort()).toEqual(['in.parquet', 'map', 'reduce']);
  expect(await once(start('--partitions', '2'), 'exit')).toEqual([0, null]);
  expectSame(await readFile(at('out.parquet')), await inline('words', df));
});

function killWorkerOf(executor: number) {
  const worker = Number(execFileSync('ps', ['-o', 'ppid=', '-p', String(executor)], { encoding: 'utf8' }));
  for (const pid of [worker, executor]) process.kill(pid, 'SIGKILL');
}

/** Kills one worker while it maps, and one that holds mapped rows while the reducers run. */
async function withKills(job: string, input, options: object) {
  let ended = false;
  const result = onSpark(job, input, { ...options, partitions: 3, params: { gates: folder } });
  result.catch(() => undefined).finally(() => (ended = true));
  const arrived = async (stage: string, count: number) => {
    await until(`the ${stage}`, () => ended || arrivals(stage).length >= count);
    if (ended) await result;
  };
  await arrived('map', 3);
  const [victim] = arrivals('map')[2];
  killWorkerOf(victim);
  saved('map-open', '');
  await cluster.addWorker();
  await arrived('reduce', 1);
  const mapped = arrivals('map');
  killWorkerOf(mapped.findLast(([executor]) => executor !== victim)![0]);
  saved('reduce-open', '');
  await Promise.all([cluster.addWorker(), result]);
  expect(arrivals('map').length, 'lost rows were mapped again').toBeGreaterThan(mapped.length);
  return result;
}

test('word count of CSV that is split inside quotes survives two dead workers', async () => {
  const path = saved(`it's a "$(file)" [1] {é}.csv`, `${sentences(30_000).toCsv()}a,1,too many\n`);
  const badRows: object[] = [];
  const readOptions = { onBadRow: (row: object) => badRows.push(row) };
  const result = await withKills('words', path, { splitSize: '1MB', readOptions });
  expectSame(result, await inline('words', path, { readOptions }));
  expect(badRows).toEqual([badRows[1], badRows[0]]);
});

test('an ordered class reducer with a combiner spills, and survives two dead workers', async () => {
  const ids = Array.from({ length: 30_000 }, (_, id) => id);
  const bigs = [2n ** 63n - 1n, 2n ** 63n - 2n, null, -(2n ** 53n) - 1n, 0n];
  const df = frame({
    id: ids,
    name: ids.map((id) => WORDS[id % 13] ?? null),
    big: ids.map((id) => bigs[id % 5]),
    time: ids.map((id) => (id % 17 === 0 ? null : (id * 7919) % 50)),
    padding: ids.map((id) => String(id).repeat(20)),
  });
  const result = await withKills('ordered', df, { splitSize: '1MB', memoryLimit: '2MB' });
  expect(result.length).toBe(65);
  expectSame(result, await inline('ordered', df));
});

test('flattening the event log survives two dead workers', async () => {
  const path = saved('events.csv', [...sampleEvents({ rows: 12_000 })].join(''));
  const result = await withKills('flatten', path, { splitSize: '1MB' });
  expect(result.columns.length).toBeGreaterThan(50);
  expectSame(result, await inline('flatten', path));
});
