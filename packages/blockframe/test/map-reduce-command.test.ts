// These run the built command, as a user would: the job lies in a folder with no packages.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, afterEach, expect, test } from 'vitest';

const dist = fileURLToPath(new URL('../dist', import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), 'blockframe-'));
const commandOf = (flags: string) => [
  join(dist, 'cli.js'),
  ...`map-reduce job.ts *.csv --temp-dir temp ${flags}`.split(' '),
];
const node = (...args: string[]) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
const COUNTS = '{"word":"key","count":3}\n{"word":"name","count":4}\n';

mkdirSync(join(cwd, 'temp'));
writeFileSync(join(cwd, 'a.csv'), 'id,text\n1,name key\n2,name\n3,key\n');
writeFileSync(join(cwd, 'b.csv'), 'id,text\n4,name\n5,key name\n');
writeFileSync(
  join(cwd, 'job.ts'),
  `import { defineJob } from 'blockframe';
  export default defineJob({
    async mapper(batch, { params }) {
      if (params.fail) throw new Error('no words');
      if (params.hang) await new Promise(() => setInterval(() => console.log('mapping'), 20));
      return batch.col('text').toArray().flatMap((line: string) => line.split(' ')).map((word) => ({ word, count: 1 }));
    },
    reducer: (group) => [{ word: group.col('word').get(0), count: group.col('count').sum() }],
    groupCols: 'word',
  });`,
);
// Loaded into every thread, it makes the disk full for all but the job's own code.
writeFileSync(
  join(cwd, 'full.cjs'),
  `const fs = require('node:fs');
  const write = fs.writeFileSync;
  fs.writeFileSync = (path, ...rest) => {
    if (path.endsWith('.mjs')) return write(path, ...rest);
    throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC', syscall: 'write' });
  };`,
);

afterEach(() => {
  expect(readdirSync(cwd, { recursive: true }).sort()).toEqual(['a.csv', 'b.csv', 'full.cjs', 'job.ts', 'temp']);
});
afterAll(() => rmSync(cwd, { recursive: true }));

test("a TypeScript job counts the words of several files, with the bundle's methods", () => {
  expect(node(...commandOf('--out out.ndjson --threads 2 --memory-limit 1B'))).toMatchObject({ status: 0, stderr: '' });
  expect(readFileSync(join(cwd, 'out.ndjson'), 'utf8')).toBe(COUNTS);
  rmSync(join(cwd, 'out.ndjson'));
});

test('threads start from CommonJS', () => {
  const script = `require(process.argv[1]).runJob('job.ts', '*.csv', { threads: 1 }).then((df) => process.stdout.write(df.toNdjson()))`;
  expect(node('-e', script, join(dist, 'node.cjs'))).toMatchObject({ status: 0, stdout: COUNTS });
});

test("a failure shows the job's own line, the file and the cause", () => {
  const { status, stderr } = node(...commandOf('--out out.ndjson --threads 1 --params {"fail":true}'));
  expect(status).toBe(1);
  expect(stderr).toMatch(/job\.ts:4:.*\nerror: The mapper failed on the batch of rows 0 to 2 of .*: no words\n$/);
});

test('a full disk is a clear error', () => {
  const { stderr } = node('--require', './full.cjs', ...commandOf('--out out.ndjson --threads 1 --memory-limit 1B'));
  expect(stderr).toMatch(/^error: .*the disk is full.*--temp-dir\.\n$/);
});

test('a memory limit with no unit is refused', () => {
  const { status, stderr } = node(...commandOf('--out out.ndjson --memory-limit 256'));
  expect(status).not.toBe(0);
  expect(stderr).toMatch(/needs a unit: KB, MB, GB or TB, as in 256MB/);
});

test('an input is not overwritten', () => {
  expect(node(...commandOf('--out a.csv')).stderr).toMatch(/a\.csv is an input/);
});

test('Ctrl-C leaves nothing behind', async () => {
  const child = spawn(process.execPath, commandOf('--out out.ndjson --threads 1 --params {"hang":true}'), { cwd });
  await once(child.stdout, 'data');
  expect(readdirSync(join(cwd, 'temp'))).toHaveLength(1);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
});
