// Packs every package once, for all the tests.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from './run.ts';
import { root, workspaces } from './workspaces.ts';

export default async function pack({ provide }) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'blockframe-packages-')));
  const folders = workspaces.map(({ folder }) => folder);
  const packed = JSON.parse(await run(root, 'npm', 'pack', '--json', '--pack-destination', scratch, ...folders));
  const tarballs = packed.map(({ name, filename, files }) => [
    name,
    { path: join(scratch, filename), files: files.map((file) => file.path) },
  ]);
  provide('scratch', scratch);
  provide('tarballs', Object.fromEntries(tarballs));
  return () => rmSync(scratch, { recursive: true });
}
