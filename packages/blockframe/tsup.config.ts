import { rmSync } from 'node:fs';
import { packageBuild } from '../../scripts/package-build.ts';

const LIBRARY = ['src/index.ts', 'src/node.ts'];

// The two builds write to one folder at once, so neither may clean it.
rmSync('dist', { recursive: true, force: true });

// Both start the one worker file, which is ESM.
export default [
  packageBuild([...LIBRARY, 'src/cli.ts', 'src/prepare-worker.ts'], {
    format: 'esm',
    dts: { entry: LIBRARY },
    clean: false,
  }),
  packageBuild(LIBRARY, { format: 'cjs', shims: true, clean: false }),
];
