import { fileURLToPath } from 'node:url';
import type { Options } from 'tsup';
import { licenceNotices } from './licence-notices.ts';

const inRoot = (file: string): string => fileURLToPath(new URL(`../${file}`, import.meta.url));

/**
 * esbuild has a module import chunks that it takes nothing from, for the order of their side effects. Ours have none,
 * and say so, which makes a user's esbuild warn of each such import.
 */
const dropBareImports: NonNullable<Options['plugins']>[number] = {
  name: 'drop-bare-imports',
  renderChunk: (code) => ({ code: code.replace(/^import "(\.\.?\/)+chunk-\w+\.js";\n/gm, '') }),
};

/** The tsup settings that every package shares: ESM and CJS. The declarations come from build-declarations.mjs. */
export function packageBuild(entry: Options['entry'], overrides: Options = {}): Options {
  return {
    entry,
    format: ['esm', 'cjs'],
    clean: true,
    target: 'es2022',
    // Without the root's `paths`, so that a sibling package stays a dependency and is not inlined.
    tsconfig: inRoot('tsconfig.base.json'),
    removeNodeProtocol: false,
    ...overrides,
    plugins: [dropBareImports, ...(overrides.plugins ?? [])],
    esbuildPlugins: [licenceNotices(inRoot('LICENSE')), ...(overrides.esbuildPlugins ?? [])],
  };
}
