import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Options } from '@blockframe/core';
import { BlockframeError, escapeControls } from '@blockframe/core/kit';
import { formatOf } from '@blockframe/io';
import { hasScheme } from '@blockframe/io/node';
import type { Cluster } from '../cluster.ts';
import { literalPath } from '../sql.ts';
import type { InputFile } from '../steps.ts';

/** A file that has changed since it was listed gets another. */
export const FILE_ID = 'xxhash64(_metadata.file_path, _metadata.file_size, _metadata.file_modification_time)';

/** Spark lists each pattern with a query of its own, so several go at once. */
const LISTS_AT_ONCE = 16;

/** A path as the cluster is to see it. */
export const clusterPath = (path: string): string => (hasScheme(path) ? path : resolve(path));

function globOf(pattern: string): string {
  if (hasScheme(pattern)) return pattern;
  return existsSync(pattern) ? literalPath(resolve(pattern)) : resolve(literalPath(process.cwd()), pattern);
}

type Listed = Pick<InputFile, 'path' | 'id' | 'size'>;

/** The files that a glob names on the cluster, by path; undefined if nothing is there. */
export async function listGlob(cluster: Cluster, glob: string): Promise<Listed[] | undefined> {
  try {
    const view = await cluster.view(
      'binaryFile',
      [glob],
      ['path', `string(${FILE_ID}) AS id`, 'double(length) AS size'],
    );
    return (await cluster.selectAll<Listed>(`SELECT * FROM ${view}`)).sort((a, b) => (a.path < b.path ? -1 : 1));
  } catch (error) {
    if ((error as BlockframeError).code === 'FILE_NOT_FOUND') return undefined;
    throw error;
  }
}

/** The files that paths, folders and globs name: in the order given, each one's sorted, and none twice. */
export async function listFiles(cluster: Cluster, patterns: readonly string[], options: Options): Promise<InputFile[]> {
  const list = async (pattern: string): Promise<Listed[]> => {
    const listed = await listGlob(cluster, globOf(pattern));
    if (listed?.length) return listed;
    const message = `The cluster has no file at ${pattern}. Give a path that every worker can read. Spark passes over empty files, and names that start with _ or a dot.`;
    throw new BlockframeError('FILE_NOT_FOUND', escapeControls(message), { file: pattern });
  };
  const files = new Map<string, InputFile>();
  for (let at = 0; at < patterns.length; at += LISTS_AT_ONCE) {
    for (const file of (await Promise.all(patterns.slice(at, at + LISTS_AT_ONCE).map(list))).flat()) {
      const format = (options.format as string | undefined) ?? formatOf(cluster.engine, file.path);
      files.set(file.id, { ...file, format, options });
    }
  }
  return [...files.values()];
}
