import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { crc32 } from 'node:zlib';
import { Metadata, Server, ServerCredentials, status } from '@grpc/grpc-js';
import { expect, onTestFinished, test } from 'vitest';
import { engine, frame } from 'blockframe';
import { runJob } from '@blockframe/map-reduce/node';
import { parseAddress } from '../src/connect/address.ts';
import { METHODS, SERVICE, sqlPlan, STATUS } from '../src/connect/messages.ts';
import { decode, encode } from '../src/connect/protobuf.ts';
import { Session } from '../src/connect/session.ts';
import { sparkPlugin } from '../src/index.ts';
import { failureLine } from '../src/rows.ts';
import { freePort } from './cluster.ts';

const TOKEN = 'hunter2-token';
const failure = (job: Promise<unknown>) =>
  job.then(
    () => expect.unreachable(),
    (error) => error,
  );

/** A server that notes each request, and answers as Spark does unless `handlers` says otherwise. */
async function mockSpark(handlers = {}) {
  const calls: { method: string; request; authorization: unknown }[] = [];
  const usual = {
    Config: (_, reply) => reply(null, { serverSideSessionId: 'folder' }),
    AddArtifacts: (call, reply) => call.on('end', () => reply(null, { artifacts: [{ isCrcSuccessful: 1 }] })),
    ExecutePlan: (call) => call.end(),
  };
  const server = new Server();
  for (const [method, { request, response }] of Object.entries(METHODS)) {
    const handle = (call, reply) => {
      const note = (request) => calls.push({ method, request, authorization: call.metadata.get('authorization')[0] });
      if (call.request) note(call.request);
      else call.on('data', note);
      (handlers[method] ?? usual[method] ?? (() => reply(null, {})))(call, reply);
    };
    const kind = { AddArtifacts: 'clientStream', ExecutePlan: 'serverStream' }[method] ?? 'unary';
    server.register(
      SERVICE + method,
      handle,
      (message) => encode(response, message),
      (bytes) => decode(request, bytes),
      kind,
    );
  }
  const port = await new Promise((resolve) =>
    server.bindAsync('127.0.0.1:0', ServerCredentials.createInsecure(), (_, bound) => resolve(bound)),
  );
  onTestFinished(() => server.forceShutdown());
  return { calls, spark: `sc://127.0.0.1:${port}/;token=${TOKEN}` };
}

async function sessionAt(spark: string) {
  const session = new Session(parseAddress({ spark }));
  onTestFinished(() => session.close());
  await session.open({}, 100_000);
  return session;
}

const run = (options: object, job: object = new URL('jobs/copy.ts', import.meta.url)) =>
  runJob(engine.use(sparkPlugin()), job, frame({ a: [1] }), { executor: 'spark', connectTimeout: 100_000, ...options });

test('messages have the bytes that protobuf gives them, and unknown fields are passed over', () => {
  const { request } = METHODS.AddArtifacts;
  const message = { sessionId: 'é', chunk: { data: Buffer.of(1), crc: 2 ** 32 - 1 } };
  expect(encode(request, message).toString('hex')).toBe('0a02c3a9' + '2a090a0101' + '10ffffffff0f');
  expect(decode(request, Buffer.from('3a0178' + '0a02c3a9' + '4001' + '2a090a010110ffffffff0f', 'hex'))).toEqual(
    message,
  );
});

test('a file goes up once, in checked chunks, named by its hash', async () => {
  const { calls, spark } = await mockSpark();
  const session = await sessionAt(spark);
  const bytes = randomBytes(2_500_000);
  const name = `${createHash('sha256').update(bytes).digest('hex')}.mjs`;
  expect(await session.upload([bytes], '.mjs')).toBe(`folder/${name}`);
  await session.upload([bytes], '.mjs');
  const [{ beginChunk }, ...rest] = calls.slice(1).map(({ request }) => request);
  expect(beginChunk).toMatchObject({ name: `files/${name}`, totalBytes: bytes.length, numChunks: 3 });
  const chunks = [beginChunk.initialChunk, ...rest.map(({ chunk }) => chunk)];
  expect(Buffer.concat(chunks.map(({ data }) => data)).equals(bytes)).toBe(true);
  expect(chunks.map(({ crc }) => crc)).toEqual(chunks.map(({ data }) => crc32(data)));
  await session.upload([Buffer.of(1)], '.step');
  expect(calls.at(-1)!.request.batch.artifacts).toHaveLength(1);
});

test('a damaged upload is an error', async () => {
  const { spark } = await mockSpark({
    AddArtifacts: (call, reply) => call.on('end', () => reply(null, { artifacts: [{}] })),
  });
  expect((await failure((await sessionAt(spark)).upload([Buffer.of(1)], ''))).message).toMatch(/damaged/);
});

test('an error that the status cuts short is fetched whole', async () => {
  const message = `[USER_RAISED_EXCEPTION] ${failureLine(new RangeError(randomBytes(4000).toString('hex'))).split('\t')[3]}`;
  const metadata = new Metadata();
  metadata.set(
    'grpc-status-details-bin',
    encode(STATUS, { details: [{ value: { metadata: [{ key: 'errorId', value: '7' }] } }] }),
  );
  const { spark } = await mockSpark({
    ExecutePlan: (call) => call.emit('error', { code: status.INTERNAL, details: message.slice(0, 2000), metadata }),
    FetchErrorDetails: ({ request }, reply) => reply(null, { errors: request.errorId === '7' ? [{ message }] : [] }),
  });
  expect((await failure((await sessionAt(spark)).run(sqlPlan('SELECT 1')))).name).toBe('RangeError');
});

test.each([
  [status.UNAUTHENTICATED, 'SPARK_REFUSED'],
  [status.UNAVAILABLE, 'SPARK_UNREACHABLE'],
  [status.INTERNAL, 'SPARK_FAILED'],
])('the status %i is %s, and a server that repeats the token does not get it shown', async (code, expected) => {
  const { spark } = await mockSpark({ Config: (_, reply) => reply({ code, details: `not ${TOKEN}` }) });
  const error = await failure(sessionAt(spark));
  expect(error).toMatchObject({ code: expected, message: expect.stringContaining('not ***') });
  expect(inspect(error, { depth: null, showHidden: true })).not.toContain(TOKEN);
});

test('an abort cancels the query and releases the session, and every call has the token', async () => {
  const stop = new AbortController();
  let cancelled: Promise<unknown>;
  const { calls, spark } = await mockSpark({
    ExecutePlan(call) {
      cancelled = once(call, 'cancelled');
      stop.abort('enough');
    },
  });
  expect(await failure(run({ spark, signal: stop.signal }))).toBe('enough');
  await cancelled!;
  expect(calls.slice(-3).map(({ method }) => method)).toEqual(['ExecutePlan', 'Interrupt', 'ReleaseSession']);
  expect(new Set(calls.map(({ authorization }) => authorization))).toEqual(new Set([`Bearer ${TOKEN}`]));
});

test('a closed port and a silent one are unreachable, and nothing is written', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'spark-'));
  const silent = createServer((socket) => socket.resume().on('error', () => undefined)).listen(0, '127.0.0.1');
  onTestFinished(() => void (silent.close(), rmSync(folder, { recursive: true })));
  await once(silent, 'listening');
  for (const port of [await freePort(), (silent.address() as AddressInfo).port]) {
    const error = await failure(
      run({ spark: `sc://127.0.0.1:${port}`, connectTimeout: 200, out: join(folder, 'a.csv') }),
    );
    expect(error).toMatchObject({ code: 'SPARK_UNREACHABLE', message: expect.stringContaining(`127.0.0.1:${port}`) });
  }
  expect(readdirSync(folder)).toEqual([]);
});

test('a closure, or params that cannot travel, are refused before any call', async () => {
  const { calls, spark } = await mockSpark();
  expect((await failure(run({ spark }, { mapper: (batch) => batch }))).code).toBe('BAD_JOB');
  expect((await failure(run({ spark, params: { f() {} } }))).code).toBe('NOT_CLONEABLE');
  expect(calls).toEqual([]);
});
