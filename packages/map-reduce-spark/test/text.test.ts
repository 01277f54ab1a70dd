import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAddress } from '../src/connect/address.ts';
import { bySource, eachPayload, failureIn, failureLine, readRuns } from '../src/rows.ts';
import { readSettings } from '../src/settings.ts';
import { partNumbers, scriptCommand, shellWord, sparkHash, sqlName, sqlText } from '../src/sql.ts';

const awkward = fc.string({ unit: fc.constantFrom(...'a \'"`\\$(){}*;\n\t\x01é😀-!#') });

test('a shell gives back each quoted word', () => {
  const words = fc.sample(awkward, 200);
  const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(shellWord).join(' ')}`], { encoding: 'utf8' });
  expect(printed.split('\0').slice(0, -1)).toEqual(words);
});

test('SQL text has no quote, backslash or variable of its own', () => {
  fc.assert(
    fc.property(awkward, (text) => {
      expect(sqlText(text)).toMatch(/^'([^'\\$]|\\u[\da-f]{4})*'$/);
      expect(JSON.parse(`"${sqlText(text).slice(1, -1)}"`)).toBe(text);
    }),
  );
  expect(sqlName('a`b')).toBe('`a``b`');
});

test('without Node, the command reads its input and writes one row that says so', () => {
  const options = { input: 'x'.repeat(1 << 20), encoding: 'utf8', stdio: 'pipe' } as const;
  const output = execFileSync('sh', ['-c', scriptCommand("no'node", 'job.mjs', 'a.step')], options);
  expect(output).toMatch(/^-1\t0\t0\t\S+\n$/);
  expect(failureIn(output)).toBeUndefined();
  expect(failureIn(`[USER_RAISED_EXCEPTION] ${output.split('\t')[3]}`)).toMatchObject({ code: 'SPARK_NO_NODE' });
});

test("an error is found again in Spark's message", () => {
  const error = new RangeError('two\nlines', { cause: new Error('why') });
  const found = failureIn(`[USER_RAISED_EXCEPTION] ${failureLine(error).split('\t')[3].trim()} SQLSTATE: P0001`);
  expect(found).toMatchObject({
    name: 'RangeError',
    message: error.message,
    stack: error.stack,
    cause: { message: 'why' },
  });
  expect(failureIn('[USER_RAISED_EXCEPTION] blockframe:cut:')).toBeUndefined();
});

test('payloads come back by source, wherever the stream is cut', async () => {
  const lists = fc.array(fc.array(fc.uint8Array(), { minLength: 1, maxLength: 4 }), { maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(lists, fc.integer({ min: 1, max: 80 }), async (sent, size) => {
      const lineOf = (source: number) => (bytes) =>
        `${'1'.repeat(source + 1)}\t${Buffer.from(bytes).toString('base64')}\n`;
      const text = sent.flatMap((list, source) => list.map(lineOf(source))).join('');
      const got: Uint8Array[][] = [];
      for await (const [, payloads] of bySource(readRuns(text.match(new RegExp(`.{1,${size}}`, 'gs')) ?? []))) {
        got.push([]);
        for await (const bytes of eachPayload(payloads)) got.at(-1)!.push(new Uint8Array(bytes));
      }
      expect(got).toEqual(sent);
    }),
  );
  await expect(readRuns(['1\tcut']).next()).rejects.toThrow('within a line');
});

test("each of Spark's partitions gets one part", () => {
  // SELECT hash(0), hash(1), hash(2) in Spark 4.1.
  expect([0, 1, 2].map(sparkHash)).toEqual([933211791, -559580957, 1765031574]);
  expect(new Set(partNumbers(200).map((part) => ((sparkHash(part) % 200) + 200) % 200)).size).toBe(200);
});

test('an address gives the port, TLS, the token and headers', () => {
  expect(parseAddress({ spark: 'sc://spark' })).toMatchObject({ target: 'spark:15002', tls: false });
  expect(parseAddress({ spark: 'sc://[::1]:7/;token=a%3Db=;X-Team=red' })).toMatchObject({
    target: '[::1]:7',
    tls: false,
    token: 'a=b=',
    headers: { 'x-team': 'red' },
  });
  expect(parseAddress({ spark: 'sc://spark:443', token: 'secret' }).tls).toBe(true);
});

test.each([
  { spark: 'http://spark/;token=secret' },
  { spark: 'sc://user:secret@spark' },
  { spark: 'sc://spark:99999/;token=secret' },
  { spark: 'sc://spark/;secret' },
  { spark: 'sc://spark/;token=secret%' },
  { spark: 'sc://spark/;token=secret;use_ssl=false' },
  { spark: 'sc://spark/;use_ssl=secret' },
  { spark: 'sc://spark/;x-key=secret%0A' },
  { spark: 'sc://spark', token: 'secret\n' },
  { spark: 'sc://spark', splitSize: '1KB' },
  { spark: 'sc://spark', partitions: 0 },
  { spark: 'sc://spark', clusterOut: '' },
  {},
])('%o is refused without showing a secret', (options) => {
  const refusal = { code: 'BAD_OPTION', stack: expect.not.stringContaining('secret') };
  expect(() => readSettings(options)).toThrow(expect.objectContaining(refusal));
});
