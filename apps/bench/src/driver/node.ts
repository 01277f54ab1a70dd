import { execFileSync, fork } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import type { Reply } from '../protocol.ts';
import { CACHE } from './paths.ts';
import { bundling } from './runner.ts';
import type { Runtime } from './runner.ts';

let serial = 0;

/** Runs each topic in a process of the given Node binary, so that none warms up another. */
export function nodeRuntime(execPath: string, source: boolean): Runtime {
  const version = execFileSync(execPath, ['--version'], { encoding: 'utf8' });
  return {
    name: `Node ${parseInt(version.slice(1))}`,
    async connect(topic) {
      const file = resolve(CACHE, `${topic}-${process.pid}-${serial++}.mjs`);
      const options = bundling(topic, 'in-node', source);
      const { outputFiles } = await build({ ...options, platform: 'node', packages: 'external', write: false });
      writeFileSync(file, outputFiles[0].contents);
      const child = fork(file, { execPath, execArgv: ['--expose-gc', ...process.execArgv] });
      // By its first word it has loaded the file.
      child.once('message', () => rmSync(file));
      const ended = new Promise((done) => child.once('exit', (code, signal) => done(signal ?? code)));
      return {
        send: (request) =>
          new Promise((done, fail) => {
            child.once('message', (reply) => done(reply as Reply));
            child.send(request, (error) => error && fail(error));
            void ended.then((cause) => fail(new Error(`Node stopped with ${cause}.`)));
          }),
        async close(force) {
          if (force) child.kill('SIGKILL');
          else if (child.connected) child.disconnect();
          await ended;
          rmSync(file, { force: true });
        },
      };
    },
    close: async () => undefined,
  };
}
