/** Starts an instance over `memory`; the module imports nothing else. */
export type WasmStarter<Exports> = (memory: WebAssembly.Memory) => Exports;

export const WASM_PAGE = 65536;

/** Compiles an embedded module, or returns undefined where WebAssembly or its SIMD is missing or forbidden. */
export function compileWasm<Exports>(base64: string): WasmStarter<Exports> | undefined {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  try {
    const module = new WebAssembly.Module(bytes);
    return (memory) => new WebAssembly.Instance(module, { env: { memory } }).exports as Exports;
  } catch {
    return undefined;
  }
}

/** A memory of at least `bytes`, or undefined when the process can reserve no more of them. */
export function createWasmMemory(bytes: number): WebAssembly.Memory | undefined {
  try {
    return new WebAssembly.Memory({ initial: Math.ceil(bytes / WASM_PAGE) });
  } catch {
    return undefined;
  }
}
