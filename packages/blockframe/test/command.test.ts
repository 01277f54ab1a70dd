// These run the built command, since threads need the worker's file.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { linkSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, watch, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { withFlags } from '../src/cli/messages.ts';
import { sampleEvents } from '../src/sample-events.ts';

const built = (file: string) => fileURLToPath(new URL(`../dist/${file}`, import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), 'blockframe-'));
afterAll(() => rmSync(cwd, { recursive: true }));

const put = (name: string, text: string) => writeFileSync(join(cwd, name), text);
const get = (name: string) => readFileSync(join(cwd, name), 'latin1');
const node = (...args: string[]) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
const run = (line: string) => node(built('cli.js'), ...line.split(' '));

put('log.csv', `${[...sampleEvents({ rows: 5000 })].join('')}p,e,s,soon,"{""event_count"":""many""}",0.5,x,,t,t,w\n`);

test('threads change neither the report nor the file', () => {
  const alone = run('prepare log.csv --json --out a.parquet --threads 1');
  const threaded = run('prepare log.csv --json --out b.parquet --threads 3 --chunk-bytes 200000');
  expect(Object.keys(JSON.parse(alone.stdout))).toEqual([
    'rows',
    'columns',
    'bytesRaw',
    'bytesFlattened',
    'bytesAfter',
  ]);
  expect([threaded.stdout, threaded.stderr]).toEqual([alone.stdout, alone.stderr]);
  expect(get('a.parquet') === get('b.parquet')).toBe(true);
});

test('threads start from CommonJS, and let the process end', () => {
  const script = `require(${JSON.stringify(built('node.cjs'))}).prepare('log.csv', { threads: 2 }).then((r) => console.log(r.rows))`;
  expect(node('-e', script)).toMatchObject({ status: 0, stdout: '5001\n' });
});

test('bad input is one line with its place and a flag, or is set aside', () => {
  put('bad.csv', 'id,j\n1,"{""a"":1}"\n2,"{""a"":"\n');
  const failed = run('prepare bad.csv --out bad.parquet --threads 2');
  expect(failed.status).toBe(1);
  expect(failed.stderr).toMatch(/^error: bad.csv, line 3, column "j": invalid JSON[^\n]*--on-bad-rows[^\n]*\n$/);
  expect(readdirSync(cwd)).not.toContain('bad.parquet');
  expect(run('prepare bad.csv --on-bad-rows aside.ndjson').status).toBe(0);
  expect(JSON.parse(get('aside.ndjson'))).toMatchObject({ line: 3, column: 'j', text: '{"a":' });
});

test('no output can replace the input', () => {
  put('in.csv', 'a\n1\n');
  symlinkSync('in.csv', join(cwd, 'soft.csv'));
  linkSync(join(cwd, 'in.csv'), join(cwd, 'hard.csv'));
  for (const flag of ['--out soft.csv', '--out hard.csv', '--on-bad-rows ./in.csv']) {
    expect(run(`prepare in.csv ${flag}`).stderr).toContain('is the input');
  }
  expect(get('in.csv')).toBe('a\n1\n');
});

test.each(['SIGKILL', 'SIGINT'] as const)('%s in mid-write leaves the old file whole', async (signal) => {
  put('old.ndjson.gz', 'old');
  const temporaries = () => readdirSync(cwd).filter((name) => name.endsWith('.tmp')).length;
  const before = temporaries();
  const child = spawn(process.execPath, [built('cli.js'), 'prepare', 'log.csv', '--out', 'old.ndjson.gz'], {
    cwd,
    stdio: 'ignore',
  });
  const watcher = watch(cwd, (_, name) => name?.endsWith('.tmp') && (watcher.close(), child.kill(signal)));
  expect((await once(child, 'exit'))[1]).toBe(signal);
  watcher.close();
  expect(get('old.ndjson.gz')).toBe('old');
  if (signal === 'SIGINT') expect(temporaries()).toBe(before);
});

test('data cannot drive the terminal', () => {
  put('evil.csv', 'a\x1b[2J\u009b,b\n\x1b]0;x\x07,1\n\u202e,2\n\u202e,\x1bc\n');
  for (const line of ['prepare', 'prepare --json', 'info', 'describe']) {
    const { stdout, stderr } = run(`${line} evil.csv`);
    expect(stdout).toContain('a\\u001b[2J\\u009b');
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test('the flag that a notice names settles it', () => {
  put('sums.csv', 'n\n"1,234"\n');
  expect(run('prepare sums.csv').stderr).toContain('--thousands ","');
  expect(JSON.parse(run('describe sums.csv --thousands , --json').stdout)[0]).toMatchObject({ column: 'n', max: 1234 });
  put('wrapped.json', '{"meta":1,"data":{"rows":[{"a":{"b":1}}]}}');
  expect(JSON.parse(run('prepare wrapped.json --record-path data,rows --json').stdout).columns[0].name).toBe('a.b');
});

test('options in messages are spelt as flags, but not in quoted data', () => {
  expect(withFlags('"nrows" is above the header row. Pass skiprows: [1], or header: null.')).toBe(
    '"nrows" is above the header row. Pass --skiprows [1], or --header null.',
  );
  expect(withFlags('Pass recordPath: ["a", "b"] to read those.')).toBe(
    `Pass --record-path '["a", "b"]' to read those.`,
  );
});
