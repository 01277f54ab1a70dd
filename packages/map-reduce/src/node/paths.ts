import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { BlockframeError, escapeControls } from '@blockframe/core/kit';

/**
 * The files that paths and globs name: in the order given, each glob's matches sorted, and none twice.
 * @example await expandPaths(['logs/*.csv'])
 */
export async function expandPaths(patterns: readonly string[]): Promise<string[]> {
  const { glob, isDynamicPattern } = await import('tinyglobby');
  const files = new Map<string, string>();
  for (const pattern of patterns) {
    const plain = existsSync(pattern) || !isDynamicPattern(pattern);
    const matches = plain ? [pattern] : (await glob(pattern, { absolute: true, expandDirectories: false })).sort();
    if (matches.length === 0) {
      throw new BlockframeError('FILE_NOT_FOUND', escapeControls(`No file matches ${pattern}. Check the pattern.`), {
        file: pattern,
      });
    }
    for (const file of matches) if (!files.has(resolve(file))) files.set(resolve(file), file);
  }
  return [...files.values()];
}
