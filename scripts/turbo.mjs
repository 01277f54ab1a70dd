import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('..', import.meta.url);
const modified = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function run(command) {
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1' };
  // Progress goes to stderr, so that the output of `npm start` can be piped.
  const { status } = spawnSync(command, { cwd: fileURLToPath(root), env, shell: true, stdio: [0, 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/** Installs if the lock file is newer than the last install, then runs the tasks whose inputs changed. */
export function turbo(tasks) {
  if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) run('npm install');
  run(`npx turbo run ${tasks} --concurrency=100% --output-logs=errors-only`);
}
