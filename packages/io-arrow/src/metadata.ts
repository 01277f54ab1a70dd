import { BlockframeError } from '@blockframe/core/kit';
import type { Field, Layout } from './layout.ts';

export const METADATA_KEY = 'blockframe';
export const FORMAT_VERSION = 1;

/** Stands where other tools put their own name or nothing, and so shows that none has rewritten the file. */
export const WRITER = 'blockframe';

export type Metadata = ReadonlyMap<string, string>;

export const encodeLayout = (layout: Layout): string => JSON.stringify({ version: FORMAT_VERSION, ...layout });

/** The JSON under a key; undefined if there is none, or it is not JSON. */
export function jsonAt<T>(metadata: Metadata, key: string): Partial<T> | undefined {
  try {
    return (JSON.parse(metadata.get(key) ?? 'null') as Partial<T> | null) ?? undefined;
  } catch {
    return undefined;
  }
}

export function decodeLayout(metadata: Metadata, subject: string): Layout | undefined {
  const saved = jsonAt<Layout & { version: number }>(metadata, METADATA_KEY);
  if (saved?.version !== undefined && saved.version > FORMAT_VERSION) {
    const message = `${subject} is in version ${Number(saved.version)} of blockframe's file format, and this release reads up to version ${FORMAT_VERSION}. Upgrade blockframe.`;
    throw new BlockframeError('NEWER_FORMAT', message);
  }
  const listed = Array.isArray(saved?.columns) && saved.columns.every((field?: Field) => field?.name !== undefined);
  return listed && saved?.labels ? (saved as Layout) : undefined;
}
