import { readFileSync, rmSync } from 'node:fs';
import { transform } from 'esbuild';
import type { Plugin } from 'esbuild';
import type { Options } from 'tsup';
import { packageBuild } from '../../scripts/package-build.ts';

const LIBRARY = { index: 'src/index.ts', node: 'src/node.ts', kit: 'src/kit.ts' };
/** These are ESM alone. The CommonJS build finds the same worker files beside itself. */
const PROGRAMS = {
  cli: 'src/cli.ts',
  'prepare-worker': 'src/prepare-worker.ts',
  'spark-worker': '../map-reduce-spark/src/spark-worker.ts',
};

/** Parsing is most of the time that an import takes, and acorn would be a fifth of the text. */
const minifyAcorn: Plugin = {
  name: 'minify-acorn',
  setup: (build) =>
    build.onLoad({ filter: /acorn\.mjs$/ }, async ({ path }) => ({
      contents: (await transform(readFileSync(path, 'utf8'), { minify: true })).code,
    })),
};

// The root's `paths` inline the other packages from their sources, so that this build stands alone.
// Core is a dependency only for its types.
const shared: Options = {
  tsconfig: '../../tsconfig.json',
  noExternal: [/^@blockframe\//],
  splitting: true,
  clean: false,
  esbuildPlugins: [minifyAcorn],
};

// The builds write to one folder at once, so none may clean it.
rmSync('dist', { recursive: true, force: true });

export default [
  // Apart, since sharing chunks with the programs would double the files that an import loads.
  packageBuild(LIBRARY, { ...shared, format: 'esm' }),
  packageBuild(PROGRAMS, { ...shared, format: 'esm' }),
  packageBuild(LIBRARY, {
    ...shared,
    format: 'cjs',
    // This has Rollup make the CommonJS. It keeps import(), which a job module needs, and provides import.meta.url.
    treeshake: true,
    plugins: [
      {
        // Test runners that have no import() can still load our own chunks.
        name: 'require-chunks',
        renderChunk: (code) => ({
          code: code.replace(/\bimport\(("\.\/[^"]+")\)/g, 'Promise.resolve().then(() => require($1))'),
        }),
      },
    ],
  }),
];
