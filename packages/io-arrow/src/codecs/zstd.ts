import { createWasmMemory } from '@blockframe/core/kit';
import { decompress } from 'fzstd';

/** A WebAssembly memory never shrinks, so it is spared anything larger. */
const MOST_WASM_BYTES = 1 << 27;

/** In JavaScript: it is slow, but needs no wait. */
export const plainZstd = (input: Uint8Array, size: number): Uint8Array => decompress(input, new Uint8Array(size));

export async function startZstd(): Promise<typeof plainZstd> {
  // The library loads through `fetch`, and Node's own `fetch` fails outside any promise where WebAssembly cannot start.
  if (!createWasmMemory(1)) return plainZstd;
  try {
    const decoder = new (await import('zstddec')).ZSTDDecoder();
    await decoder.init();
    return (input, size) =>
      input.length + size > MOST_WASM_BYTES ? plainZstd(input, size) : decoder.decode(input, size);
  } catch {
    // A Content-Security-Policy forbids it.
    return plainZstd;
  }
}
