import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Description, Effort, InputFile, Timing } from '../protocol.ts';
import type { PythonCall } from '../workload.ts';
import { BENCH } from './paths.ts';
import { within } from './runner.ts';
import type { RunnerSettings } from './runner.ts';

/** One Python process, which sits idle while we are timed. It starts on the first request, and again after a crash. */
export class Python {
  /** Where inputs are handed over. */
  readonly folder = mkdtempSync(join(tmpdir(), 'blockframe-bench-'));
  private process?: { child: ChildProcess; replies: AsyncIterator<string> };

  constructor(
    private readonly interpreter: string,
    private readonly settings: RunnerSettings,
  ) {}

  private start(): NonNullable<Python['process']> {
    const child = spawn(this.interpreter, [join(BENCH, 'peers.py')], { stdio: ['pipe', 'pipe', 'inherit'] });
    return { child, replies: createInterface({ input: child.stdout })[Symbol.asyncIterator]() };
  }

  async time(call: PythonCall, files: InputFile[], compare: Description['compare'], effort: Effort): Promise<Timing> {
    const [setup, expression] = typeof call === 'string' ? ['', call] : call;
    const { child, replies } = (this.process ??= this.start());
    const { shared, limit } = this.settings;
    child.stdin!.write(`${JSON.stringify({ files, setup, expression, compare, effort, shared })}\n`);
    let reply: Timing & { error?: string };
    try {
      const { value, done } = await within(limit, replies.next());
      if (done) throw new Error('Python stopped.');
      reply = JSON.parse(value);
    } catch (error) {
      this.stop();
      throw error;
    }
    if (reply.error) throw new Error(reply.error);
    return reply;
  }

  private stop(): void {
    this.process?.child.kill('SIGKILL');
    this.process = undefined;
  }

  close(): void {
    this.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
