import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '../..');
export const manifestOf = (folder: string) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

export const workspaces = readdirSync(join(root, 'packages')).map((id) => {
  const folder = join(root, 'packages', id);
  const manifest = manifestOf(folder);
  return { id, folder, manifest, name: manifest.name as string };
});

/** A package and the workspaces that it depends on, however indirectly. */
export function withDependencies(name: string): string[] {
  const { dependencies = {} } = workspaces.find((workspace) => workspace.name === name)!.manifest;
  const ours = Object.keys(dependencies).filter((dependency) => dependency.startsWith('@blockframe/'));
  return [...new Set([name, ...ours.flatMap(withDependencies)])];
}
