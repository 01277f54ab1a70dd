// Packs every package once, for all the tests.
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { run } from './run.ts';
import { root, workspaces } from './workspaces.ts';

/** A node_modules folder above a project would supply the dependencies that a package forgot. */
const isIsolated = (folder: string): boolean =>
  !existsSync(join(folder, 'node_modules')) && (dirname(folder) === folder || isIsolated(dirname(folder)));

export default async function pack({ provide }) {
  const parent = [tmpdir(), '/var/tmp'].find((folder) => existsSync(folder) && isIsolated(folder));
  if (!parent) throw new Error('Set TMPDIR to a folder that has no node_modules in it or above it.');
  const scratch = realpathSync(mkdtempSync(join(parent, 'blockframe-packages-')));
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
