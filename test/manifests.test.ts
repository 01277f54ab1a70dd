import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { standaloneFields } from '../scripts/root-manifest.mjs';
import { manifestOf, root, workspaces } from './packaging/workspaces.ts';

it("keeps the root's package.json in step with the bundle's (node scripts/sync-root.mjs)", () => {
  const manifest = manifestOf(root);
  expect(manifest).toEqual({ ...manifest, ...standaloneFields() });
});

it('asks for one range of each library, in every package', () => {
  const wanted = workspaces.flatMap(({ manifest }) => Object.entries(manifest.dependencies ?? {}));
  const ranges = new Map(wanted);
  expect(wanted.filter(([name, range]) => ranges.get(name) !== range)).toEqual([]);
});

it('names no registry in the lock file', () => {
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  expect(Object.keys(packages).filter((path) => packages[path].resolved?.includes('://'))).toEqual([]);
});

it("gives each package with kernels a `wasm` script, which is all that the bundle's build runs of it", () => {
  const withKernels = workspaces.filter(({ folder }) => existsSync(join(folder, 'assembly')));
  expect(withKernels.filter(({ manifest }) => !manifest.scripts.wasm).map(({ name }) => name)).toEqual([]);
});
