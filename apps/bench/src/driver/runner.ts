import { resolve } from 'node:path';
import type { BuildOptions } from 'esbuild';
import type { Calls, Description, Reply, Request } from '../protocol.ts';
import { BENCH, ROOT } from './paths.ts';

/** A process or page that has loaded one topic. */
export interface Connection {
  send(request: Request): Promise<Reply>;
  /** With `force`, even in the middle of a call. */
  close(force: boolean): Promise<void>;
}

export interface Runtime {
  /** Such as `Node 24`. */
  name: string;
  connect(topic: string): Promise<Connection>;
  close(): Promise<void>;
}

/** What esbuild needs to bundle a topic with the module of src/runner that serves it. */
export const bundling = (topic: string, server: string, source: boolean): BuildOptions => ({
  stdin: {
    contents: `import { workloads } from './workloads/${topic}.ts';
      import { serve } from './runner/${server}.ts';
      serve(workloads);`,
    resolveDir: resolve(BENCH, 'src'),
  },
  tsconfig: resolve(ROOT, source ? 'tsconfig.json' : 'tsconfig.base.json'),
  bundle: true,
  format: 'esm',
  target: 'es2022',
});

/** Rejects when `work` is not done in time. */
export function within<Value>(seconds: number | undefined, work: Promise<Value>): Promise<Value> {
  if (!seconds) return work;
  return new Promise((done, fail) => {
    const timer = setTimeout(() => fail(new Error(`It took more than ${seconds} s.`)), 1000 * seconds);
    work.then(done, fail).finally(() => clearTimeout(timer));
  });
}

export interface RunnerSettings {
  shared: boolean;
  /** The most seconds that one request may take. */
  limit?: number;
}

/** One topic in one runtime. It starts on the first request, and again after a crash or a call that took too long. */
export class Runner {
  private connection?: Connection;
  private described: Description[] = [];

  constructor(
    readonly runtime: Runtime,
    private readonly topic: string,
    private readonly settings: RunnerSettings,
  ) {}

  async workloads(): Promise<Description[]> {
    if (!this.connection) {
      this.connection = await this.runtime.connect(this.topic);
      this.described = await this.ask('start', this.settings);
    }
    return this.described;
  }

  async ask<Call extends keyof Calls>(
    call: Call,
    request: Parameters<Calls[Call]>[0],
  ): Promise<Awaited<ReturnType<Calls[Call]>>> {
    await this.workloads();
    const reply = await within(this.settings.limit, this.connection!.send({ call, request })).catch(async (error) => {
      await this.close(true);
      throw error;
    });
    if (reply.error) throw new Error(reply.error.replace(/^Error: /, ''));
    return reply.value as Awaited<ReturnType<Calls[Call]>>;
  }

  async close(force: boolean = false): Promise<void> {
    await this.connection?.close(force);
    this.connection = undefined;
  }
}
