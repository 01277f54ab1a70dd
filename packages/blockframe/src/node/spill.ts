import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, realpathSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { BlockframeError, columnBytes, escapeControls } from '@blockframe/core/kit';
import type { Chunk } from '../prepare/chunk.ts';
import { memoryStore } from '../prepare/runtime.ts';
import type { ChunkStore } from '../prepare/runtime.ts';
import { statOf } from './files.ts';

const PIECE_BYTES = 1 << 21;
const HELD_BYTES = 1 << 27;
/** About what the objects around one column's arrays take. */
const COLUMN_OVERHEAD = 1024;

function weigh({ columns, setAside }: Chunk): number {
  const bytes = [...columns.values()].reduce((total, column) => total + columnBytes(column) + COLUMN_OVERHEAD, 0);
  return setAside.reduce((total, { text }) => total + 2 * text.length + 256, bytes);
}

/** Beside the output, which has room for a table; the system's temporary folder may be in memory. */
export function scratchFolder(out: string | undefined): string {
  if (out === undefined) return tmpdir();
  const stats = statOf(out);
  return !stats ? dirname(out) : stats.isFile() ? dirname(realpathSync(out)) : tmpdir();
}

/** A file with no name: it is unlinked at once, so that nothing is left of it however the process ends. */
export class ScratchFile {
  size = 0;
  private readonly folder: string;
  private descriptor: number | undefined;

  constructor(folder: string) {
    this.folder = folder;
  }

  append(bytes: Uint8Array): void {
    try {
      if (this.descriptor === undefined) {
        const path = join(this.folder, `.blockframe-${randomUUID()}.tmp`);
        this.descriptor = openSync(path, 'wx+', 0o600);
        unlinkSync(path);
      }
      writeFileSync(this.descriptor, bytes);
      this.size += bytes.length;
    } catch (cause) {
      const message = `A temporary file in ${this.folder} cannot be written: ${(cause as Error).message}. Make room there.`;
      throw new BlockframeError('FILE_ERROR', escapeControls(message), { cause });
    }
  }

  read(offset: number, size: number): Uint8Array {
    const bytes = new Uint8Array(size);
    for (let at = 0, got = 1; at < size && got > 0; at += got)
      got = readSync(this.descriptor!, bytes, at, size - at, offset + at);
    return bytes;
  }

  *pieces(): Generator<Uint8Array> {
    for (let at = 0; at < this.size; at += PIECE_BYTES) yield this.read(at, Math.min(PIECE_BYTES, this.size - at));
  }

  close(): void {
    this.size = 0;
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}

/** Holds the first chunks in memory, and the rest in a temporary file in `folder`. */
export function spillingStore(folder: string, heldBytes: number = HELD_BYTES): ChunkStore {
  const held = memoryStore();
  const file = new ScratchFile(folder);
  let sizes: number[] = [];
  let weight = 0;
  return {
    add(chunk) {
      weight += weigh(chunk);
      if (weight <= heldBytes) return held.add(chunk);
      const bytes = serialize(chunk);
      file.append(bytes);
      sizes.push(bytes.length);
    },
    *drain() {
      yield* held.drain();
      let offset = 0;
      for (const size of sizes) {
        yield deserialize(file.read(offset, size)) as Chunk;
        offset += size;
      }
    },
    clear() {
      held.clear();
      file.close();
      sizes = [];
      weight = 0;
    },
  };
}
