import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';

const root = fileURLToPath(new URL('../../..', import.meta.url));

/** A folder that holds one file and has the built packages installed, where the page's code and command can run. */
export function projectWith(name: string, content: string | Uint8Array) {
  const folder = mkdtempSync(join(tmpdir(), 'blockframe-demo-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
  writeFileSync(join(folder, name), content);
  const env = { ...process.env, NODE: process.execPath, CLI: join(root, 'packages/blockframe/dist/cli.js') };
  const run = async (program: string, ...words: string[]) =>
    (await promisify(execFile)(program, words, { cwd: folder, env })).stdout;
  return {
    folder,
    runCommand: (command: string) => run('bash', '-c', `blockframe() { "$NODE" "$CLI" "$@"; }\n${command}`),
    runScript: (script: string) => run(process.execPath, '--input-type=module', '--eval', script),
  };
}
