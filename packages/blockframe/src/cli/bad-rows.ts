import { writeAtomically } from '@blockframe/io/node';
import { checkApart, checkDestination } from '../node/files.ts';
import { ScratchFile, scratchFolder } from '../node/spill.ts';
import { printableJson } from './messages.ts';

/**
 * Runs `work` with a handler that collects malformed rows, then writes them to `path` as NDJSON. The file is
 * written even if there are none, so that it never shows those of an earlier run.
 */
export async function withBadRowFile<T>(
  path: string | undefined,
  others: { input: string; output?: string },
  work: (onBadRow: ((bad: object) => void) | undefined) => Promise<T>,
): Promise<T> {
  if (path === undefined) return work(undefined);
  for (const [role, other] of Object.entries(others)) if (other !== undefined) checkApart(path, other, `the ${role}`);
  checkDestination(path);
  const rows = new ScratchFile(scratchFolder(path));
  try {
    const result = await work((bad) => rows.append(Buffer.from(`${printableJson(bad)}\n`)));
    await writeAtomically(path, rows.pieces());
    return result;
  } finally {
    rows.close();
  }
}
