import { fileURLToPath } from 'node:url';
import { BlockframeError, quote } from '@blockframe/core/kit';

export function pathOf(path: string | URL): string {
  if (typeof path === 'string' && path !== '' && !path.includes('\0')) return path;
  if ((path as URL | undefined)?.protocol === 'file:') return fileURLToPath(path);
  throw new BlockframeError('BAD_INPUT', `A file is named by a path or a file: URL, not ${quote(path)}.`);
}
