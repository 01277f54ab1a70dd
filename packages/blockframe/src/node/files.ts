import { realpathSync, statSync } from 'node:fs';
import type { BigIntStats } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { BlockframeError, escapeControls } from '@blockframe/core/kit';

export function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** The same for two paths that lead to one file, whether by a symbolic link, a hard link or another case. */
function identityOf(path: string): string {
  const stats = statOf(path);
  if (stats) return `${stats.dev} ${stats.ino}`;
  const folder = dirname(resolve(path));
  return join(statOf(folder) ? realpathSync(folder) : folder, basename(path));
}

/** Refuses to write `path` if it is the file `other`, which messages call `role`. */
export function checkApart(path: string, other: string, role: string): void {
  if (identityOf(path) !== identityOf(other)) return;
  const message = `${escapeControls(path)} is ${role}, which writing it would destroy. Choose another name.`;
  throw new BlockframeError('SAME_FILE', message, { file: path });
}

/** Finds out before the work, and not after it, that a file cannot be written there. */
export function checkDestination(path: string): void {
  const problem = statOf(path)?.isDirectory()
    ? 'it is a folder. Name a file'
    : !statOf(dirname(path))?.isDirectory() && 'its folder does not exist. Check the path';
  if (problem)
    throw new BlockframeError('FILE_ERROR', `${escapeControls(path)}: The file cannot be written: ${problem}.`, {
      file: path,
    });
}
