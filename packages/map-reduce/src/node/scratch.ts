import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { BlockframeError, escapeControls } from '@blockframe/core/kit';
import { onExit } from 'signal-exit';
import type { PackedFrame } from '../shuffle/pack.ts';
import type { SpillStore } from '../shuffle/sort.ts';

const FULL: Readonly<Record<string, string>> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'a file reached the size limit',
};

function onDisk<T>(parent: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    const { code = '', syscall, message } = cause as NodeJS.ErrnoException;
    if (!syscall) throw cause;
    const wayOut = `${code in FULL ? 'Free some space, or choose' : 'Choose'} another folder with tempDir.`;
    const text = escapeControls(`Temporary files cannot be kept in ${parent}: ${FULL[code] ?? message}. ${wayOut}`);
    throw new BlockframeError(code in FULL ? 'DISK_FULL' : 'FILE_ERROR', text, { file: parent, cause });
  }
}

/** Writes a new file in a scratch folder, and returns its path. */
export function writeScratch(folder: string, content: Uint8Array | string, extension: string = ''): string {
  const path = join(folder, randomUUID() + extension);
  onDisk(dirname(folder), () => writeFileSync(path, content, { flag: 'wx' }));
  return path;
}

/**
 * A spill store with one file for each block.
 * @example sortBlocks(blocks, plan, { budget, store: diskStore(scratch.path) })
 */
export function diskStore(folder: string): SpillStore {
  return {
    write: (block) => writeScratch(folder, serialize(block)),
    read: (path) => onDisk(dirname(folder), () => deserialize(readFileSync(path)) as PackedFrame),
    remove: (path) => rmSync(path, { force: true }),
  };
}

/**
 * A private temporary folder, which goes on `remove()`, or when the process exits or gets a signal such as Ctrl-C.
 * @example const scratch = scratchFolder(); try { await work(scratch.path); } finally { scratch.remove(); }
 */
export function scratchFolder(parent: string = tmpdir()): { readonly path: string; remove(): void } {
  const path = onDisk(parent, () => mkdtempSync(join(resolve(parent), 'blockframe-')));
  const erase = (): void => {
    let doomed = `${path}-done`;
    try {
      // Under its new name, a thread that is still running can add nothing to it.
      renameSync(path, doomed);
    } catch {
      doomed = path;
    }
    rmSync(doomed, { recursive: true, force: true, maxRetries: 3 });
  };
  const forget = onExit(erase);
  return {
    path,
    remove() {
      forget();
      erase();
    },
  };
}
