import { compileWasm, createWasmMemory } from '@blockframe/core/kit';
import { wasmBase64 } from '../generated/lz4.ts';

/** See assembly/lz4.ts. */
interface Kernel {
  expand(at: number, end: number, first: number, to: number, limit: number): number;
}

/** The largest block of an LZ4 frame. Parquet's pages are usually 1 MiB. */
const MOST_BYTES = 1 << 22;
/** How far back a match can reach. */
const REACH = 1 << 16;
const SLACK = 64;
const OUTPUT = MOST_BYTES + SLACK + REACH;

function start(): { kernel: Kernel; bytes: Uint8Array } | null {
  const memory = createWasmMemory(OUTPUT + MOST_BYTES + SLACK);
  const kernel = memory && compileWasm<Kernel>(wasmBase64)?.(memory);
  return kernel ? { kernel, bytes: new Uint8Array(memory.buffer) } : null;
}

let started: ReturnType<typeof start> | undefined;

/** Expands a block into `output` at `to`, and returns where it ends; or undefined, to leave it to the plain loop. */
export function expandByKernel(block: Uint8Array, output: Uint8Array, to: number): number | undefined {
  if (started === undefined) started = start();
  if (!started || block.length > MOST_BYTES) return undefined;
  const { kernel, bytes } = started;
  const earlier = output.subarray(Math.max(to - REACH, 0), to);
  bytes.set(block);
  bytes.set(earlier, OUTPUT - earlier.length);
  const limit = OUTPUT + Math.min(output.length - to, MOST_BYTES);
  const end = kernel.expand(0, block.length, OUTPUT - earlier.length, OUTPUT, limit);
  if (end === 0) return undefined;
  output.set(bytes.subarray(OUTPUT, end), to);
  return to + end - OUTPUT;
}
