import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Timing } from './timing.ts';
import type { Inputs, PythonCall } from './workload.ts';

/** One Python process, which sits idle while we are timed. */
export class PythonPeers {
  private readonly child;
  private readonly replies: AsyncIterator<string>;

  constructor(python: string, script: string) {
    this.child = spawn(python, [script], { stdio: ['pipe', 'pipe', 'inherit'] });
    this.replies = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
  }

  private async ask<Reply>(request: object): Promise<Reply> {
    this.child.stdin.write(`${JSON.stringify(request)}\n`);
    const { value, done } = await this.replies.next();
    if (done) throw new Error('Python stopped.');
    const reply = JSON.parse(value) as Reply & { error?: string };
    if (reply.error) throw new Error(reply.error);
    return reply;
  }

  async load(inputs: Inputs): Promise<void> {
    const folder = mkdtempSync(join(tmpdir(), 'blockframe-bench-'));
    const files = Object.entries(inputs).map(([name, value]) => {
      const typed = ArrayBuffer.isView(value);
      writeFileSync(join(folder, name), typed ? (value as Uint8Array) : JSON.stringify(value));
      return {
        name,
        path: join(folder, name),
        dtype: typed && value.constructor.name.replace(/^Big|Array$/g, '').toLowerCase(),
      };
    });
    await this.ask({ load: files }).finally(() => rmSync(folder, { recursive: true }));
  }

  time(call: PythonCall, seconds: number): Promise<Timing> {
    const [setup, expression] = typeof call === 'string' ? ['', call] : call;
    return this.ask({ setup, expression, seconds });
  }

  close(): void {
    this.child.stdin.end();
  }
}
