import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { InputFile, Reply, Request } from '../protocol.ts';
import { identityOf } from '../recent.ts';
import type { Workload } from '../workload.ts';
import { callsOn } from './calls.ts';

/** Linux lets a process reset its high-water mark. */
function watchResident(): () => number {
  if (process.platform !== 'linux') return () => 0;
  const highWater = (): number => 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1]);
  writeFileSync('/proc/self/clear_refs', '5');
  const before = highWater();
  return () => highWater() - before;
}

function allocated(): number {
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** Resident memory misses what reuses freed pages, and the heap's count misses what was collected during the call. */
function watchMemory(): () => number {
  const before = allocated();
  const resident = watchResident();
  return () => Math.max(resident(), allocated() - before);
}

const KEPT_FILES = 24;
const files: string[] = [];

/** An array that was saved before keeps its path, by which Python knows that it has loaded it. */
function save(name: string, value: unknown, folder: string): InputFile {
  const typed = ArrayBuffer.isView(value);
  const path = join(folder, `${process.pid}-${identityOf(Object(value))}`);
  if (existsSync(path)) files.splice(files.indexOf(path), 1);
  else writeFileSync(path, typed ? (value as Uint8Array) : JSON.stringify(value));
  if (files.push(path) > KEPT_FILES) rmSync(files.shift()!);
  return { name, path, dtype: typed ? value.constructor.name.replace(/^Big|Array$/g, '').toLowerCase() : undefined };
}

export function serve(workloads: readonly Workload[]): void {
  const calls = callsOn(workloads, { watchMemory, save });
  process.on('message', async ({ call, request }: Request) => {
    let reply: Reply;
    try {
      reply = { value: await calls[call](request as never) };
    } catch (error) {
      reply = { error: (error as Error).stack ?? String(error) };
    }
    process.send!(reply);
  });
}
