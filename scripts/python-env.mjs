import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const PEERS = [
  'python=3.12',
  'pandas>=3',
  'bottleneck',
  'polars',
  'python-duckdb',
  'pyarrow',
  'orjson',
  'category_encoders',
];

/** The folder of a conda-forge environment, made on first use. Undefined where there is no micromamba. */
export function condaEnvironment(name, packages) {
  const prefix = fileURLToPath(new URL(`../.cache/${name}`, import.meta.url));
  const marker = `${prefix}/.complete`;
  if (existsSync(marker)) return prefix;
  if (spawnSync('micromamba', ['--version']).error) return undefined;
  console.error(`Installing ${packages.join(', ')} from conda-forge...`);
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', ...packages];
  if (spawnSync('micromamba', args, { stdio: [0, 2, 2] }).status !== 0) throw new Error(`Could not create ${prefix}.`);
  writeFileSync(marker, '');
  return prefix;
}

/** A Python with the peer libraries: BLOCKFRAME_PYTHON if that is set, else one from conda-forge. */
export function peersPython() {
  if (process.env.BLOCKFRAME_PYTHON) return process.env.BLOCKFRAME_PYTHON;
  const prefix = condaEnvironment('python', PEERS);
  return prefix && `${prefix}/bin/python`;
}
