import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inject } from 'vitest';
import { checkBundle } from './bundle-checks.ts';
import { run } from './run.ts';
import { root } from './workspaces.ts';

/** A repository of the working tree, so that changes are tested before they are committed. */
async function repositoryUrl(): Promise<string> {
  const repository = join(inject('scratch'), 'repository');
  const files = (await run(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0');
  for (const file of files) if (file && existsSync(join(root, file))) cpSync(join(root, file), join(repository, file));
  const author = '-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false';
  for (const line of ['init', 'add .', `${author} commit -m snapshot`])
    await run(repository, 'git', ...line.split(' '));
  return `git+${pathToFileURL(repository)}`;
}

checkBundle(async () => [await repositoryUrl()], ['bundle']);
