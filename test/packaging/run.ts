import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

// What `npm run` adds would point a nested npm at the checkout, and put the checkout's programs on the path.
const FROM_NPM_RUN = /^(npm_(package_|lifecycle_|config_local_prefix)|INIT_CWD$|NODE_PATH$)/;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !FROM_NPM_RUN.test(name)));
env.PATH = env.PATH!.replace(/[^:]*node_modules\/\.bin:/g, '');

/** What a program prints. If it fails, the error holds both of its streams. */
export async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env, maxBuffer: 1 << 26 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

export const node = (cwd: string, ...args: string[]) => run(cwd, process.execPath, ...args);
