// Runs the tests on Node 24, from conda-forge.
import { spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { condaEnvironment } from './python-env.mjs';

const prefix = condaEnvironment('node24', ['nodejs=24']);
if (!prefix) throw new Error('This needs micromamba. Or run `npm test` with a Node 24 of your own.');

const env = { ...process.env, PATH: `${prefix}/bin${delimiter}${process.env.PATH}` };
const args = ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)];
process.exit(spawnSync(`${prefix}/bin/node`, args, { env, stdio: 'inherit' }).status ?? 1);
