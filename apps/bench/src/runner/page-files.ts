// Stands in, in a page, for what the workloads import from Node. Files are held in memory, so no disk is timed.
import { prepare as prepareInput, read } from 'blockframe';

const files = new Map<string, Uint8Array<ArrayBuffer>>();

/** A page cannot wait for a file in a synchronous call, so it fetches the file and starts the workload again. */
export class NotFetched extends Error {
  async fetch(): Promise<void> {
    const response = await fetch(`/file?${new URLSearchParams({ path: this.message })}`);
    if (!response.ok) throw new Error(`The driver has no ${this.message}.`);
    files.set(this.message, new Uint8Array(await response.arrayBuffer()));
  }
}

function bytesAt(path: string): Uint8Array<ArrayBuffer> {
  if (!files.has(path)) throw new NotFetched(path);
  return files.get(path)!;
}

export const readFileSync = (path: string, encoding?: string): string | Uint8Array =>
  encoding ? new TextDecoder().decode(bytesAt(path)) : bytesAt(path);

export function writeFileSync(path: string, data: string | Uint8Array<ArrayBuffer>): void {
  files.set(path, typeof data === 'string' ? new TextEncoder().encode(data) : data);
}

/** Node runs each workload first, and has then made its files. */
export const existsSync = (): boolean => true;
export const mkdirSync = (): void => undefined;

export const fileURLToPath = (url: URL | string): string => decodeURIComponent(new URL(url).pathname);

export const resolve = (...parts: string[]): string =>
  fileURLToPath(parts.reduce((base, part) => new URL(encodeURI(part), `${base}/`).href, 'file://'));

const blobs = new WeakMap<Uint8Array, File>();

/** What a page's user would have picked from the disk. */
function fileAt(path: string): File {
  const bytes = bytesAt(path);
  if (!blobs.has(bytes)) blobs.set(bytes, new File([bytes], path));
  return blobs.get(bytes)!;
}

export const readFile = (path: string, options?: Parameters<typeof read>[1]): unknown => read(fileAt(path), options);

export const prepare = (path: string, options?: object): unknown => prepareInput(fileAt(path), options);
