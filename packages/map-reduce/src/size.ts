import { BlockframeError, quote } from '@blockframe/core/kit';

/** Bytes, or text such as `256MB` or `1.5 GiB`. */
export type Size = number | string;

/**
 * A size in bytes. Units are powers of 1024.
 * @example parseSize('memoryLimit', '2kb') // 2048
 */
export function parseSize(option: string, size: unknown): number {
  const match = typeof size === 'string' ? /^(\d+(?:\.\d+)?) ?(?:([kmgt])i?)?b?$/i.exec(size.trim()) : null;
  const bytes = match ? Number(match[1]) * 1024 ** ' kmgt'.indexOf(match[2]?.toLowerCase() ?? ' ') : size;
  if (typeof bytes === 'number' && bytes >= 1) return Math.floor(bytes);
  throw new BlockframeError('BAD_OPTION', `${option} must be a size such as "256MB", not ${quote(size)}.`);
}
