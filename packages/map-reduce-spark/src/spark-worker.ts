// The script that Spark runs for each task. It is bundled with the job, and is given the path of its step.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { createEngine } from '@blockframe/core';
import type { EngineCore } from '@blockframe/core';
import { loadIpcCodec } from '@blockframe/io-arrow';
import { importJob } from '@blockframe/map-reduce/node';
import { bySource, failureLine, HEARTBEAT, lineOf, readRuns, unpackValue } from './rows.ts';
import type { Step } from './steps.ts';
import { runStep } from './worker/tasks.ts';

const ROWS_DESCRIPTOR = 3;
const HEARTBEAT_MS = 1000;
/** Large enough to fill a pipe that no one reads within a few beats. */
const HEARTBEAT_BYTES = 1 << 14;
const MOST_UNREAD_BEATS = 60;

/** Spark leaves the script of a cancelled task running, with its pipe open. This ends it. */
function beat(output: Socket): NodeJS.Timeout {
  const line = lineOf({ part: HEARTBEAT, piece: 0, seq: 0, payload: new Uint8Array(HEARTBEAT_BYTES) });
  let unread = 0;
  return setInterval(() => {
    if (unread++ === 0) output.write(line, () => (unread = 0));
    if (unread > MOST_UNREAD_BEATS) process.exit(1);
  }, HEARTBEAT_MS).unref();
}

export async function serveTask(
  file: string,
  loadJob: () => Promise<unknown>,
  hostEngine: EngineCore = createEngine(),
): Promise<never> {
  let finished = false;
  // Spark takes the status 0 to mean that it has every row, so a job's own process.exit(0) must not give it.
  process.on('exit', () => void (process.exitCode = finished ? 0 : process.exitCode || 1));
  const output = new Socket({ fd: ROWS_DESCRIPTOR, readable: false }).on('error', () => process.exit(1));
  const heartbeat = beat(output);
  const input = process.stdin.setEncoding('latin1');
  const unclosed = (): AsyncIterable<string> => input.iterator({ destroyOnReturn: false });
  const chunks = unclosed() as AsyncGenerator<string>;
  try {
    const job = await importJob(file, loadJob);
    const worker = { job, engine: job.engine ?? hostEngine, ipc: await loadIpcCodec() };
    const step = unpackValue<Step>(readFileSync(process.argv[2]));
    for await (const row of runStep(worker, step, bySource(readRuns(chunks)))) {
      if (!output.write(lineOf(row))) await once(output, 'drain');
    }
  } catch (error) {
    // Were Spark still writing, it might report the broken pipe and not the cause.
    await chunks.return(undefined);
    for await (const unread of unclosed()) void unread;
    output.write(failureLine(error));
  }
  clearInterval(heartbeat);
  await new Promise<void>((resolve) => output.end(resolve));
  finished = true;
  return process.exit();
}
