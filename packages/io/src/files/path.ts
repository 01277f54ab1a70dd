import { fileURLToPath } from 'node:url';
import { BlockframeError, quote } from '@blockframe/core/kit';

/**
 * The path that a caller's string or `file:` URL stands for. Anything else is refused, under the name `what`.
 * @example pathOf(new URL('file:///data/events.csv')) // '/data/events.csv'
 */
export function pathOf(path: unknown, what: string = 'A file'): string {
  if (typeof path === 'string' && path !== '' && !path.includes('\0')) return path;
  if ((path as URL | undefined)?.protocol === 'file:') return fileURLToPath(path as URL);
  throw new BlockframeError('BAD_INPUT', `${what} is named by a path or a file: URL, not ${quote(path)}.`);
}

/**
 * Whether a path starts with a URL's scheme. A drive letter is none.
 * @example hasScheme('hdfs://cluster/events') // true
 */
export const hasScheme = (path: string): boolean => /^[a-z][a-z\d+.-]+:\//i.test(path);
