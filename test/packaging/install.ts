import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { run } from './run.ts';

export const tarballOf = (name: string): string => inject('tarballs')[name].path;

/** A new project outside the checkout, with `specs` installed and the files of one of our fixture folders. */
export async function install(specs: string[], fixture?: string): Promise<string> {
  const project = mkdtempSync(join(inject('scratch'), 'project-'));
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  await run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...specs);
  if (fixture) cpSync(join(import.meta.dirname, fixture), project, { recursive: true });
  return project;
}
