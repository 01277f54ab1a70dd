import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { EventEmitter } from 'node:events';
import { crc32 } from 'node:zlib';
import { BlockframeError } from '@blockframe/core/kit';
import { Client, credentials, Metadata, status } from '@grpc/grpc-js';
import type { ClientReadableStream, ServiceError } from '@grpc/grpc-js';
import type { Address } from './address.ts';
import { errorIdOf, failureOf } from './failure.ts';
import { INTERRUPT_ALL, METHODS, pairsOf, SERVICE } from './messages.ts';
import type { Method, Plan, Request, Response } from './messages.ts';
import { decode, encode } from './protobuf.ts';
import type { Shape } from './protobuf.ts';

const CHUNK_BYTES = 1 << 20;
/** The wait for each call that tidies up or explains an error. */
const COURTESY_MS = 10_000;
/** A gRPC server hangs up on a client that pings more often than every five minutes. */
const KEEPALIVE_MS = 360_000;

type Codec<M extends Method> = [string, (request: Request<M>) => Buffer, (bytes: Buffer) => Response<M>];

/** One session on a Spark Connect server. An aborted signal cancels its calls, all but those of `close`. */
export class Session {
  private readonly address: Address;
  private readonly signal: AbortSignal | undefined;
  private readonly client: Client;
  private readonly id = randomUUID();
  private readonly uploaded = new Set<string>();
  private readonly lastPlans: Plan[] = [];
  private serverId: string | undefined;

  constructor(address: Address, signal?: AbortSignal) {
    const { target, tls, ca, isLocal } = address;
    this.address = address;
    this.signal = signal;
    const security = tls ? credentials.createSsl(ca ? Buffer.from(ca) : null) : credentials.createInsecure();
    this.client = new Client(`dns:${target}`, security, {
      'grpc.max_receive_message_length': -1,
      'grpc.keepalive_time_ms': KEEPALIVE_MS,
      'grpc.keepalive_timeout_ms': KEEPALIVE_MS,
      'grpc.service_config_disable_resolution': 1,
      'grpc.use_local_subchannel_pool': 1,
      'grpc.enable_http_proxy': +!isLocal,
    });
  }

  /** Starts the session with these Spark settings, within `timeout` milliseconds. */
  async open(settings: Record<string, unknown>, timeout: number): Promise<void> {
    await this.configure(settings, timeout);
    if (this.serverId) return;
    throw new BlockframeError('SPARK_FAILED', `The Spark at ${this.address.target} is too old. Use Spark 4 or later.`);
  }

  async configure(settings: Record<string, unknown>, timeout: number = Infinity): Promise<void> {
    const request = { operation: { set: { pairs: pairsOf(settings) } } };
    const { serverSideSessionId } = await this.call('Config', request, timeout, this.signal).catch(this.fail);
    this.serverId ??= serverSideSessionId;
  }

  /** Sends a file to every worker, named by its hash. Returns its path from a script's working folder. */
  async upload(pieces: readonly Uint8Array[], extension: string): Promise<string> {
    const hash = pieces.reduce((sum, piece) => sum.update(piece), createHash('sha256'));
    const name = hash.digest('hex') + extension;
    if (!this.uploaded.has(name)) {
      const { artifacts = [] } = await this.send(`files/${name}`, pieces).catch(this.fail);
      if (!artifacts[0]?.isCrcSuccessful) {
        throw new BlockframeError(
          'SPARK_FAILED',
          `An upload to ${this.address.target} was damaged. Run the job again.`,
        );
      }
      this.uploaded.add(name);
    }
    return `${this.serverId}/${name}`;
  }

  async *execute(plan: Plan): AsyncGenerator<Response<'ExecutePlan'>> {
    try {
      yield* this.stream(plan, Infinity, this.signal);
    } catch (error) {
      await this.fail(error);
    }
  }

  /** Executes a plan that has no rows to give. */
  async run(plan: Plan): Promise<void> {
    for await (const response of this.execute(plan)) void response;
  }

  /** Has `close` run a plan, to undo what releasing the session does not. */
  runAtClose(plan: Plan): void {
    this.lastPlans.push(plan);
  }

  /** Stops what still runs and releases the session. A server that misses this lets the session expire. */
  async close(): Promise<void> {
    const ignore = (): void => undefined;
    if (this.serverId) {
      await this.call('Interrupt', { interruptType: INTERRUPT_ALL }, COURTESY_MS).catch(ignore);
      for (const plan of this.lastPlans) await once(this.stream(plan, COURTESY_MS).resume(), 'end').catch(ignore);
      await this.call('ReleaseSession', {}, COURTESY_MS).catch(ignore);
    }
    this.client.close();
  }

  private codec<M extends Method>(method: M): Codec<M> {
    const { request, response }: Record<string, Shape> = METHODS[method];
    const caller = { sessionId: this.id, userContext: { userId: this.address.user } };
    return [
      SERVICE + method,
      (message) => encode(request, { ...caller, ...message } as object),
      (bytes) => decode(response, bytes) as Response<M>,
    ];
  }

  private headers(): Metadata {
    const { token, headers } = this.address;
    const metadata = new Metadata();
    for (const [name, value] of Object.entries(headers)) metadata.set(name, value);
    if (token) metadata.set('authorization', `Bearer ${token}`);
    return metadata;
  }

  private call<M extends Method>(
    method: M,
    request: Request<M>,
    timeout: number,
    signal?: AbortSignal,
  ): Promise<Response<M>> {
    return new Promise((resolve, reject) => {
      const done = (error: Error | null, response?: Response<M>): void => (error ? reject(error) : resolve(response!));
      const options = { deadline: Date.now() + timeout };
      cancelOn(signal, this.client.makeUnaryRequest(...this.codec(method), request, this.headers(), options, done));
    });
  }

  private stream(plan: Plan, timeout: number, signal?: AbortSignal): ClientReadableStream<Response<'ExecutePlan'>> {
    // With the id that we saw, a server that has restarted refuses the plan, and does not run it without our files.
    const request = { plan, clientObservedServerSideSessionId: this.serverId };
    const options = { deadline: Date.now() + timeout };
    return cancelOn(
      signal,
      this.client.makeServerStreamRequest(...this.codec('ExecutePlan'), request, this.headers(), options),
    );
  }

  private send(name: string, pieces: readonly Uint8Array[]): Promise<Response<'AddArtifacts'>> {
    const chunks = pieces.flatMap((piece) =>
      Array.from({ length: Math.ceil(piece.length / CHUNK_BYTES) }, (_, i) =>
        piece.subarray(i * CHUNK_BYTES, (i + 1) * CHUNK_BYTES),
      ),
    );
    const totalBytes = chunks.reduce((bytes, { length }) => bytes + length, 0);
    return new Promise((resolve, reject) => {
      const done = (error: Error | null, response?: object): void => (error ? reject(error) : resolve(response!));
      const call = this.client.makeClientStreamRequest(...this.codec('AddArtifacts'), this.headers(), done);
      cancelOn(this.signal, call);
      chunks.forEach((data, i) => {
        const chunk = { data, crc: crc32(data) };
        // Spark never finishes a chunked upload that has only its first chunk.
        if (chunks.length === 1) call.write({ batch: { artifacts: [{ name, data: chunk }] } });
        else if (i === 0)
          call.write({ beginChunk: { name, totalBytes, numChunks: chunks.length, initialChunk: chunk } });
        else call.write({ chunk });
      });
      call.end();
    });
  }

  private readonly fail = async (error: unknown): Promise<never> => {
    this.signal?.throwIfAborted();
    const { code = status.UNKNOWN, details = String(error) } = error as Partial<ServiceError>;
    const errorId = errorIdOf(error as ServiceError);
    const whole = errorId && (await this.call('FetchErrorDetails', { errorId }, COURTESY_MS).catch(() => undefined));
    throw failureOf(this.address, code, (whole && whole.errors?.[0]?.message) || details);
  };
}

function cancelOn<Call extends EventEmitter & { cancel(): void }>(signal: AbortSignal | undefined, call: Call): Call {
  const cancel = (): void => call.cancel();
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  return call.on('status', () => signal?.removeEventListener('abort', cancel));
}
